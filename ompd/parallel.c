/* Parallel handles.  */

#include "space.h"

static ompd_rc_t
new_parallel_handle (space_t *space, const struct region_facts *facts,
                     struct trail trail, ompd_parallel_handle_t **result)
{
  TRY (follow (&trail, facts->self.address));
  ompd_parallel_handle_t handle
      = { { ompd_scope_parallel, space, trail }, *facts };
  return duplicate (&handle, sizeof handle, result);
}

static ompd_rc_t
open_region (space_t *space, const struct team_record *team,
             ompd_parallel_handle_t **result)
{
  struct region_facts facts;
  TRY (identify_region (space, team, &facts));
  return new_parallel_handle (space, &facts, (struct trail){ 0 }, result);
}

ompd_rc_t
reread_member (const ompd_parallel_handle_t *handle, int64_t num,
               struct team_record *team, struct member_record *member)
{
  TRY (reread_team (handle->base.space, handle->facts.self, team));
  REQUIRE (num >= 0 && (uint64_t)num < team->size, ompd_rc_bad_input);
  return load_member (handle->base.space, team, num, member);
}

ompd_rc_t
ompd_get_curr_parallel_handle (ompd_thread_handle_t *thread,
                               ompd_parallel_handle_t **parallel)
{
  CHECK_CALL (thread, parallel);
  space_t *space = thread->base.space;
  struct thread_record record;
  struct team_record team;
  struct task_facts task;
  TRY (reread_thread (thread, &record));
  if (record.announced_team)
    TRY (load_team (space, record.announced_team, &team));
  else
    {
      REQUIRE (record.task, ompd_rc_unavailable);
      TRY (identify_task (space, record.task, &task, &team));
    }
  return open_region (space, &team, parallel);
}

ompd_rc_t
ompd_get_enclosing_parallel_handle (ompd_parallel_handle_t *parallel,
                                    ompd_parallel_handle_t **enclosing)
{
  CHECK_CALL (parallel, enclosing);
  REQUIRE (parallel->facts.enclosing.address, ompd_rc_unavailable);
  space_t *space = parallel->base.space;
  struct region_facts facts;
  TRY (recall_region (space, parallel->facts.enclosing, &facts));
  return new_parallel_handle (space, &facts, parallel->base.trail, enclosing);
}

ompd_rc_t
ompd_get_task_parallel_handle (ompd_task_handle_t *task,
                               ompd_parallel_handle_t **parallel)
{
  CHECK_CALL (task, parallel);
  struct view view;
  TRY (review_task (task, &view));
  return open_region (task->base.space, &view.team, parallel);
}

ompd_rc_t
ompd_parallel_handle_compare (ompd_parallel_handle_t *first,
                              ompd_parallel_handle_t *second, int *cmp_value)
{
  CHECK_CALL (first && second, cmp_value);
  return compare_handles (&first->base, first->facts.self, &second->base,
                          second->facts.self, cmp_value);
}

ompd_rc_t
ompd_rel_parallel_handle (ompd_parallel_handle_t *parallel)
{
  return release_handle (parallel);
}

ompd_rc_t
gompd_parallel_id (ompd_parallel_handle_t *parallel, gompd_id_t *id)
{
  CHECK_CALL (parallel, id);
  struct team_record team;
  TRY (reread_team (parallel->base.space, parallel->facts.self, &team));
  *id = team.address;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_parallel_handle (ompd_address_space_handle_t *space, gompd_id_t id,
                       ompd_parallel_handle_t **parallel)
{
  CHECK_CALL (space, id && parallel);
  struct team_record team;
  TRY (load_team (space, id, &team));
  return open_region (space, &team, parallel);
}
