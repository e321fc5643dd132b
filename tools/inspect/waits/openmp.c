/* OpenMP as a source of waits.  */

#include "inspect/waits/openmp.h"

static const char *
name_lock (struct inspect_target *target, const struct wait *wait)
{
  return SAY (target, "lock %s", data_at (target, wait->object));
}

static const char *
name_nest_lock (struct inspect_target *target, const struct wait *wait)
{
  return SAY (target, "nest %s", name_lock (target, wait));
}

static const char *
name_critical (struct inspect_target *target, const struct wait *wait)
{
  static const char prefix[] = ".gomp_critical_user_";
  const char *name = data_at (target, wait->object);
  return SAY (target, "critical(%s)",
              starts_with (name, prefix) ? name + strlen (prefix) : name);
}

static const char *
name_unnamed_critical (struct inspect_target *target, const struct wait *wait)
{
  (void)target, (void)wait;
  return "the unnamed critical";
}

static const char *
name_atomic (struct inspect_target *target, const struct wait *wait)
{
  (void)target, (void)wait;
  return "the mutex of atomics";
}

#define MUTEX(namer)                                                          \
  .name_object = namer, .held_by = "held by", .is_lock = true

/* OpenMP lets only its owner unset a lock, but libgomp never checks.  */
static const struct wait_kind kinds[] = {
  [gompd_wait_none] = { "runtime", "in the runtime" },
  [gompd_wait_barrier] = { "barrier", "at a barrier" },
  [gompd_wait_workshare_barrier]
  = { "workshare_barrier", "at a worksharing construct's barrier" },
  [gompd_wait_copyprivate] = { "copyprivate", "at a copyprivate barrier" },
  [gompd_wait_closing_barrier]
  = { "closing_barrier", "at the region's closing barrier" },
  [gompd_wait_taskwait] = { "taskwait", "in taskwait" },
  [gompd_wait_taskgroup] = { "taskgroup", "at the end of a taskgroup" },
  [gompd_wait_dependences] = { "dependence", "on a dependence" },
  [gompd_wait_event] = { "event", "on an undeferred task's event" },
  [gompd_wait_lock]
  = { "lock", "for a lock", MUTEX (name_lock), .may_be_semaphore = true },
  [gompd_wait_nest_lock]
  = { "nest_lock", "for a nest lock", MUTEX (name_nest_lock),
      .may_be_semaphore = true },
  [gompd_wait_critical]
  = { "critical", "for a critical", MUTEX (name_unnamed_critical) },
  [gompd_wait_named_critical]
  = { "critical", "for a critical", MUTEX (name_critical) },
  [gompd_wait_atomic] = { "atomic", "for an atomic", MUTEX (name_atomic) },
  [gompd_wait_ordered] = { "ordered", "for its ordered turn" },
  [gompd_wait_doacross] = { "doacross", "on a doacross dependence" },
  [gompd_wait_workers] = { "workers", "for its workers to assemble" },
};

const struct wait_kind *
openmp_wait_kind (gompd_wait_kind_t kind)
{
  return &kinds[kind < LENGTH (kinds) ? kind : gompd_wait_none];
}

void
set_openmp_holder (struct runtime *runtime, const gompd_mutex_info_t *mutex,
                   struct wait *wait)
{
  switch (mutex->status)
    {
    case gompd_mutex_free:
      break;
    case gompd_mutex_held:
      wait->holder = thread_of (runtime, mutex->holder);
      wait->holder_status = wait->holder ? HOLDER_KNOWN : HOLDER_NOT_RECORDED;
      break;
    case gompd_mutex_abandoned:
      wait->holder_status = HOLDER_ENDED;
      break;
    case gompd_mutex_invalid:
      wait->holder_status = HOLDER_INVALID;
      break;
    default:
      wait->holder_status = HOLDER_NOT_RECORDED;
    }
}

bool
find_openmp_wait (struct inspect_target *target, struct thread *thread,
                  struct wait *wait)
{
  (void)target;
  if (!waits_in_openmp (thread))
    return is_idle (thread);
  const struct omp_thread *omp = thread->omp;
  wait->kind = openmp_wait_kind (omp->wait.kind);
  wait->object = omp->wait.object;
  wait->held_up = omp->wait.held_up;
  if (wait->held_up && wait->kind->is_lock)
    set_openmp_holder (omp->runtime, &omp->wait.mutex, wait);
  return true;
}
