/* From a team to its members, some of which may not exist yet, or no more.  */

#include "members.h"

/* In glibc's descriptor of a thread, the start routine lies within this many
   words on each CPU, and the end beyond.  */
#define START_ROUTINE_WORDS 216

/* Whether libgomp has started THREAD.  glibc's descriptor has the thread's
   start routine, at an offset that it does not publish.  */
static ompd_rc_t
was_started_by_runtime (space_t *space, const struct thread *thread,
                        bool *result)
{
  const struct target *target = &space->target;
  *result = false;
  for (int i = 0; i < START_ROUTINE_WORDS && !*result; i++)
    {
      uint64_t word;
      TRY (read_pointer_item (target, thread->native.pthread, i, &word));
      *result = image_contains (&space->stock->build.image, word);
    }
  return ompd_rc_ok;
}

/* In a forked child, glibc gives the stacks of the lost threads to new ones,
   and with them their records.  Tell whether OTHER, which is no member of
   REGION but has the record of its worker NUM, is such a thread.  */
static ompd_rc_t
has_displaced_worker (space_t *space, const struct region *region,
                      uint64_t num, const struct thread *other, bool *result)
{
  *result = is_misdirected (other) && other->record.team == region->id
            && other->record.num == num;
  if (*result || !region->primary)
    return ompd_rc_ok;

  /* It may have started after the region, and cleared the record.  But the
     team's link is junk until the primary has got past the dock, and a worker
     that is hidden has a clear record too.  */
  struct thread *primary;
  bool is_worker = true;
  TRY (load_thread (space, region->primary, &primary));
  ompd_addr_t word = primary->position.watch.address;
  if (word
      && word != primary->record.pool + OFFSET_OF (&space->target, pool, dock))
    TRY (was_started_by_runtime (space, other, &is_worker));
  *result = !is_worker;
  return ompd_rc_ok;
}

/* If OTHER has displaced worker NUM of REGION, set *RESULT to a thread that
   stands for the lost one.  Its id is that of OTHER plus three.  */
static ompd_rc_t
find_displaced_worker (space_t *space, const struct region *region,
                       uint64_t num, const struct thread *other,
                       struct thread **result)
{
  struct map *threads = &space->stock->model.threads;
  gompd_id_t id = other->record.address + 3;
  bool is_displaced;
  TRY (has_displaced_worker (space, region, num, other, &is_displaced));
  if (!is_displaced || (*result = kept (threads, id)))
    return ompd_rc_ok;
  TRY (keep (space, sizeof **result, result));
  **result = (struct thread){ .record.address = id,
                              .home_team = region->id,
                              .home_num = num,
                              .is_idle = true };
  return map_add (threads, id, (uintptr_t)*result);
}

ompd_rc_t
load_stock_member (space_t *space, const struct region *region, uint64_t num,
                   struct thread **result)
{
  gompd_id_t id = region->primary;
  if (num != 0)
    TRY (read_worker_id (&space->target, &region->team, num, &id));
  struct thread *thread;
  ompd_rc_t rc = load_thread (space, id, &thread);
  *result = NULL;
  if (is_bad_data (rc))
    return ompd_rc_ok;
  TRY (rc);
  if (num == 0 ? thread->record.level >= region->level
               : thread->record.pool && thread->home_team == region->id
                     && thread->home_num == num)
    *result = thread;
  else if (num != 0 && region->level == 1 && thread->native.pthread)
    return find_displaced_worker (space, region, num, thread, result);
  return ompd_rc_ok;
}

ompd_rc_t
load_members (space_t *space, struct region *region)
{
  struct thread **members;
  if (region->members)
    return ompd_rc_ok;
  TRY (keep (space, region->size * sizeof *members, &members));
  for (uint32_t num = 0; num < region->size; num++)
    {
      TRY (load_stock_member (space, region, num, &members[num]));
      TRY (note_implicit_task (space, region, num));
    }
  region->members = members;
  return ompd_rc_ok;
}
