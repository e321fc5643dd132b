/* The view of locks, OpenMP's and others, with their holders and waiters.  */

#include <inttypes.h>

#include "inspect/findings/findings.h"
#include "inspect/stacks/location.h"
#include "inspect/views/activity.h"
#include "inspect/views/views.h"
#include "inspect/waits/openmp.h"

/* The group of those who want WAIT's lock.  Its data is one of their waits. */
static struct group *
lock_group (struct inspect_target *target, struct groups *locks,
            struct wait *wait)
{
  struct group *group = group_for (&target->state.arena, locks, &wait->object,
                                   sizeof wait->object);
  if (!group->data)
    group->data = wait;
  return group;
}

/* Add one of RUNTIME's own mutexes, if it is held.  */
static void
add_own_mutex (struct groups *locks, struct runtime *runtime,
               gompd_wait_kind_t kind, uint64_t address)
{
  struct inspect_target *target = runtime->target;
  gompd_mutex_info_t info;
  if (!address
      || !succeeded (runtime,
                     gompd_get_mutex_info (runtime->space, address, &info),
                     "a lock")
      || info.status == gompd_mutex_free)
    return;
  struct wait *wait = NEW (&target->state.arena, struct wait);
  *wait = (struct wait){ .kind = openmp_wait_kind (kind), .object = address };
  set_openmp_holder (runtime, &info, wait);
  lock_group (target, locks, wait);
}

static const char *
holder_cell (struct inspect_target *target, const struct wait *wait)
{
  switch (wait->holder_status)
    {
    case HOLDER_KNOWN:
      return thread_name (target, wait->holder, true);
    case HOLDER_LIKELY:
      return SAY (target, "likely %s",
                  thread_name (target, wait->holder, true));
    case HOLDER_ENDED:
      return "a thread that has ended";
    case HOLDER_ELSEWHERE:
      return "another process";
    case HOLDER_INVALID:
      return "nobody: never initialized";
    default:
      return "not recorded";
    }
}

int
print_locks (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  diagnose (target);
  struct groups locks = { 0 };
  bool unrecorded = false;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->blocked
        && (thread->wait->kind->is_lock || thread->wait->kind->held_by))
      {
        struct group *group = lock_group (target, &locks, thread->wait);
        PUSH (&target->state.arena, group->members, thread);
        unrecorded |= misses_openmp_holder (thread);
      }
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      add_own_mutex (&locks, runtime, gompd_wait_critical,
                     runtime->info.critical_mutex);
      add_own_mutex (&locks, runtime, gompd_wait_atomic,
                     runtime->info.atomic_mutex);
    }

  struct table table = { 0 };
  ADD_ROW (&target->state.arena, table, "Lock", "Held by", "Wanted by",
           "Holder is in");
  FOR_EACH (struct group, group, locks.all)
    {
      const struct wait *wait = group->data;
      const char *name = object_name (target, wait);
      ADD_ROW (
          &target->state.arena, table,
          name ? name
               : SAY (target, "%s 0x%" PRIx64, wait->kind->name, wait->object),
          holder_cell (target, wait),
          group->members.count ? thread_names (target, &group->members) : "-",
          wait->holder ? where (target, wait->holder) : "");
    }
  if (table.count > 1)
    print_table (out, &table, "");
  else
    fputs ("No thread waits for a lock or a critical.\n", out);
  if (unrecorded)
    fputs (HOLDERS_NOT_RECORDED "\n", out);
  return 0;
}
