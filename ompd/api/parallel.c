/* Parallel handles.  */

#include "handle.h"

ompd_rc_t
ompd_get_curr_parallel_handle (ompd_thread_handle_t *thread,
                               ompd_parallel_handle_t **parallel)
{
  CHECK_CALL (thread, parallel);
  struct region_facts facts;
  TRY (ASK (thread->base.space, current_region, &thread->facts, &facts));
  return new_parallel_handle (thread->base.space, &facts, NULL, parallel);
}

ompd_rc_t
ompd_get_enclosing_parallel_handle (ompd_parallel_handle_t *parallel,
                                    ompd_parallel_handle_t **enclosing)
{
  CHECK_CALL (parallel, enclosing);
  REQUIRE (parallel->facts.enclosing.address, ompd_rc_unavailable);
  struct region_facts facts;
  TRY (ASK (parallel->base.space, recall_region, parallel->facts.enclosing,
            &facts));
  return new_parallel_handle (parallel->base.space, &facts, &parallel->base,
                              enclosing);
}

ompd_rc_t
ompd_get_task_parallel_handle (ompd_task_handle_t *task,
                               ompd_parallel_handle_t **parallel)
{
  CHECK_CALL (task, parallel);
  struct region_facts facts;
  TRY (ASK (task->base.space, task_region, &task->facts, &facts));
  return new_parallel_handle (task->base.space, &facts, NULL, parallel);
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
  TRY (ASK (parallel->base.space, check_region, &parallel->facts));
  *id = parallel->facts.self.address;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_parallel_handle (ompd_address_space_handle_t *space, gompd_id_t id,
                       ompd_parallel_handle_t **parallel)
{
  CHECK_CALL (space, id && parallel);
  struct region_facts facts;
  TRY (ASK (space, open_region, id, &facts));
  return new_parallel_handle (space, &facts, NULL, parallel);
}
