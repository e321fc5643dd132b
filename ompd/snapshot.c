/* Searches through all threads, tasks or members, and remembering them while
   the target stays stopped.  Outside a snapshot they last for one routine.  */

#include "space.h"

void
forget_searches (space_t *space)
{
  struct snapshot *snapshot = &space->snapshot;
  map_clear (&snapshot->holders);
  map_clear (&snapshot->unfinished);
  map_clear (&snapshot->laggards);
  snapshot->has_holders = snapshot->has_unfinished = false;
}

ompd_rc_t
end_searches (space_t *space, ompd_rc_t rc)
{
  /* A search that failed has left a partial result.  */
  if (!space->snapshot.active || rc != ompd_rc_ok)
    forget_searches (space);
  return rc;
}

ompd_rc_t
gompd_begin_snapshot (ompd_address_space_handle_t *space)
{
  TRY (gompd_end_snapshot (space));
  space->snapshot.active = true;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_end_snapshot (ompd_address_space_handle_t *space)
{
  CHECK_CALL (space, true);
  space->snapshot.active = false;
  forget_searches (space);
  return ompd_rc_ok;
}

static ompd_rc_t
note_holder (space_t *space, const struct thread_record *thread, void *unused)
{
  (void)unused;
  return map_add (&space->snapshot.holders, thread->holder_id,
                  thread->address);
}

ompd_rc_t
find_holder (space_t *space, uint64_t holder_id, gompd_id_t *thread)
{
  if (!space->snapshot.has_holders)
    TRY (walk_threads (space, note_holder, NULL));
  space->snapshot.has_holders = true;
  map_find (&space->snapshot.holders, holder_id, thread);
  return ompd_rc_ok;
}

static ompd_rc_t
note_task (const gompd_task_info_t *task, void *data)
{
  space_t *space = data;
  struct map *unfinished = &space->snapshot.unfinished;
  if (task->status == gompd_task_finished)
    return ompd_rc_ok;

  TRY (map_add (unfinished, task->parent, task->id));
  TRY (map_add (unfinished, task->parallel, task->id));
  gompd_id_t known;
  struct taskgroup_record group = { .outer = task->taskgroup };
  while (group.outer && !map_find (unfinished, group.outer, &known))
    {
      TRY (map_add (unfinished, group.outer, task->id));
      TRY (read_taskgroup (&space->target, group.outer, &group));
    }
  return ompd_rc_ok;
}

ompd_rc_t
find_unfinished (space_t *space, ompd_addr_t owner, gompd_id_t *task)
{
  if (!space->snapshot.has_unfinished)
    TRY (gompd_for_each_task (space, note_task, space));
  space->snapshot.has_unfinished = true;
  map_find (&space->snapshot.unfinished, owner, task);
  return ompd_rc_ok;
}

struct search
{
  ompd_rc_t (*test) (space_t *, const struct view *, const void *, bool *);
  const void *data;
  gompd_id_t thread;
};

static ompd_rc_t
test_member (space_t *space, const struct view *member, void *data)
{
  struct search *search = data;
  bool accepted = false;
  if (member->member.thread)
    TRY (search->test (space, member, search->data, &accepted));
  if (!accepted)
    return ompd_rc_ok;
  search->thread = member->member.thread;
  return ompd_rc_incomplete;
}

ompd_rc_t
find_laggard (space_t *space, const struct team_record *team, ompd_addr_t key,
              ompd_rc_t (*test) (space_t *, const struct view *, const void *,
                                 bool *),
              const void *data, gompd_id_t *thread)
{
  if (map_find (&space->snapshot.laggards, key, thread))
    return ompd_rc_ok;
  struct search search = { test, data, 0 };
  ompd_rc_t rc = walk_members (space, team, test_member, &search);
  if (rc != ompd_rc_incomplete)
    TRY (rc);
  *thread = search.thread;
  return map_add (&space->snapshot.laggards, key, search.thread);
}
