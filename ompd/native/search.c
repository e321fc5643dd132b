/* Searches through all threads, tasks or members, and remembering them while
   the target stays stopped.  Outside a snapshot they last for one routine.  */

#include "search.h"
#include "registry.h"
#include "tasks.h"

void
forget_searches (space_t *space)
{
  struct searches *searches = &space->native->searches;
  map_clear (&searches->holders);
  map_clear (&searches->unfinished);
  map_clear (&searches->awaited_members);
  searches->has_holders = searches->has_unfinished = false;
}

ompd_rc_t
end_searches (space_t *space, ompd_rc_t rc)
{
  /* A search that failed has left a partial result.  */
  if (!space->in_snapshot || rc != ompd_rc_ok)
    forget_searches (space);
  return rc;
}

static ompd_rc_t
note_holder (space_t *space, const struct thread_record *thread, void *unused)
{
  (void)unused;
  return map_add (&space->native->searches.holders, thread->holder_id,
                  thread->address);
}

ompd_rc_t
find_holder (space_t *space, uint64_t holder_id, gompd_id_t *thread)
{
  if (!space->native->searches.has_holders)
    TRY (walk_threads (space, note_holder, NULL));
  space->native->searches.has_holders = true;
  map_find (&space->native->searches.holders, holder_id, thread);
  return ompd_rc_ok;
}

static ompd_rc_t
note_task (const gompd_task_info_t *task, void *data)
{
  space_t *space = data;
  struct map *unfinished = &space->native->searches.unfinished;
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
  if (!space->native->searches.has_unfinished)
    TRY (native_for_each_task (space, note_task, space));
  space->native->searches.has_unfinished = true;
  map_find (&space->native->searches.unfinished, owner, task);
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
find_awaited_member (space_t *space, const struct team_record *team,
                     ompd_addr_t key,
                     ompd_rc_t (*test) (space_t *, const struct view *,
                                        const void *, bool *),
                     const void *data, gompd_id_t *thread)
{
  if (map_find (&space->native->searches.awaited_members, key, thread))
    return ompd_rc_ok;
  struct search search = { test, data, 0 };
  ompd_rc_t rc = walk_members (space, team, test_member, &search);
  if (rc != ompd_rc_incomplete)
    TRY (rc);
  *thread = search.thread;
  return map_add (&space->native->searches.awaited_members, key,
                  search.thread);
}
