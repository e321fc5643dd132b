/* Task handles.  */

#include "space.h"

static ompd_rc_t
new_task_handle (space_t *space, const struct task_facts *facts,
                 struct trail trail, ompd_task_handle_t **result)
{
  TRY (follow (&trail, facts->self.address));
  ompd_task_handle_t handle = { { ompd_scope_task, space, trail }, *facts };
  return duplicate (&handle, sizeof handle, result);
}

static ompd_rc_t
open_task (space_t *space, ompd_addr_t address, struct trail trail,
           ompd_task_handle_t **result)
{
  struct task_facts facts;
  REQUIRE (address, ompd_rc_unavailable);
  TRY (identify_task (space, address, &facts, NULL));
  return new_task_handle (space, &facts, trail, result);
}

static struct identity
implicit_task_region (const struct task_facts *facts)
{
  return (struct identity){ facts->team, facts->self.generation };
}

/* Like review_task, with fewer reads.  What only a task on a stack has is
   zeroed for any other.  */
static ompd_rc_t
reread_task (const ompd_task_handle_t *handle, struct task_record *task)
{
  const struct task_facts *facts = &handle->facts;
  TRY (read_task (&handle->base.space->target, facts->self.address, task));
  bool current = task->generation == facts->self.generation;
  if (!facts->team)
    {
      REQUIRE (current && task->status != GOMP_TASK_FREE
                   && task->status != GOMP_TASK_FINISHED,
               ompd_rc_stale_handle);
      current = task->status == GOMP_TASK_STARTED;
    }
  /* A region cannot end while the body of one of its implicit tasks runs.  */
  else if (!current || !(task->exit_frame || task->enter_frame)
           || task->wait == GOMP_WAIT_JOIN)
    {
      struct team_record team;
      TRY (reread_team (handle->base.space, implicit_task_region (facts),
                        &team));
    }
  if (!current)
    task->exit_frame = task->enter_frame = task->scheduler = 0;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_curr_task_handle (ompd_thread_handle_t *thread,
                           ompd_task_handle_t **task)
{
  CHECK_CALL (thread, task);
  struct thread_record record;
  TRY (reread_thread (thread, &record));
  return open_task (thread->base.space, record.task, (struct trail){ 0 },
                    task);
}

ompd_rc_t
ompd_get_generating_task_handle (ompd_task_handle_t *task,
                                 ompd_task_handle_t **generating)
{
  CHECK_CALL (task, generating);
  space_t *space = task->base.space;
  if (task->facts.team)
    {
      struct region_facts region;
      TRY (
          recall_region (space, implicit_task_region (&task->facts), &region));
      REQUIRE (region.encountering.self.address, ompd_rc_unavailable);
      return new_task_handle (space, &region.encountering, task->base.trail,
                              generating);
    }
  struct task_record record;
  TRY (reread_task (task, &record));
  return open_task (space, record.parent, task->base.trail, generating);
}

ompd_rc_t
ompd_get_scheduling_task_handle (ompd_task_handle_t *task,
                                 ompd_task_handle_t **scheduling)
{
  CHECK_CALL (task, scheduling);
  REQUIRE (!task->facts.team, ompd_rc_unavailable);
  struct task_record record;
  TRY (reread_task (task, &record));
  return open_task (task->base.space, record.scheduler, task->base.trail,
                    scheduling);
}

ompd_rc_t
ompd_get_task_in_parallel (ompd_parallel_handle_t *parallel, int thread_num,
                           ompd_task_handle_t **task)
{
  CHECK_CALL (parallel, task);
  struct team_record team;
  struct member_record member;
  TRY (reread_member (parallel, thread_num, &team, &member));
  struct task_facts facts = implicit_facts (member.task, &team);
  return new_task_handle (parallel->base.space, &facts, (struct trail){ 0 },
                          task);
}

ompd_rc_t
ompd_get_task_function (ompd_task_handle_t *task, ompd_address_t *entry_point)
{
  CHECK_CALL (task, entry_point);
  REQUIRE (task->facts.function, ompd_rc_unavailable);
  *entry_point = (ompd_address_t){ ompd_segment_none, task->facts.function };
  return ompd_rc_ok;
}

static ompd_frame_info_t
frame_info (ompd_addr_t frame)
{
  return (ompd_frame_info_t){ { ompd_segment_none, frame },
                              ompt_frame_runtime | ompt_frame_framepointer };
}

ompd_rc_t
ompd_get_task_frame (ompd_task_handle_t *task, ompd_frame_info_t *exit_frame,
                     ompd_frame_info_t *enter_frame)
{
  CHECK_CALL (task, exit_frame && enter_frame);
  struct task_record record;
  TRY (reread_task (task, &record));
  *exit_frame = frame_info (record.exit_frame);
  *enter_frame = frame_info (record.enter_frame);
  return ompd_rc_ok;
}

ompd_rc_t
ompd_task_handle_compare (ompd_task_handle_t *first,
                          ompd_task_handle_t *second, int *cmp_value)
{
  CHECK_CALL (first && second, cmp_value);
  return compare_handles (&first->base, first->facts.self, &second->base,
                          second->facts.self, cmp_value);
}

ompd_rc_t
ompd_rel_task_handle (ompd_task_handle_t *task)
{
  return release_handle (task);
}

ompd_rc_t
gompd_task_id (ompd_task_handle_t *task, gompd_id_t *id)
{
  CHECK_CALL (task, id);
  struct task_record record;
  TRY (reread_task (task, &record));
  *id = record.address;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_task_handle (ompd_address_space_handle_t *space, gompd_id_t id,
                   ompd_task_handle_t **task)
{
  CHECK_CALL (space, id && task);
  return open_task (space, id, (struct trail){ 0 }, task);
}
