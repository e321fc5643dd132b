/* Making, comparing and releasing handles.  */

#include "handle.h"

ompd_rc_t
new_thread_handle (space_t *space, const struct thread_facts *facts,
                   ompd_thread_handle_t **result)
{
  ompd_thread_handle_t handle
      = { { ompd_scope_thread, space, { 0 } }, *facts };
  return duplicate (&handle, sizeof handle, result);
}

static struct cycle_check
chain_of (const struct handle *previous)
{
  return previous ? previous->chain : (struct cycle_check){ 0 };
}

ompd_rc_t
new_parallel_handle (space_t *space, const struct region_facts *facts,
                     const struct handle *previous,
                     ompd_parallel_handle_t **result)
{
  ompd_parallel_handle_t handle
      = { { ompd_scope_parallel, space, chain_of (previous) }, *facts };
  TRY (follow (&handle.base.chain, facts->self.address));
  return duplicate (&handle, sizeof handle, result);
}

ompd_rc_t
new_task_handle (space_t *space, const struct task_facts *facts,
                 const struct handle *previous, ompd_task_handle_t **result)
{
  ompd_task_handle_t handle
      = { { ompd_scope_task, space, chain_of (previous) }, *facts };
  TRY (follow (&handle.base.chain, facts->self.address));
  return duplicate (&handle, sizeof handle, result);
}

static int
order (uint64_t first, uint64_t second)
{
  return (first > second) - (first < second);
}

ompd_rc_t
compare_handles (const struct handle *first_handle, struct identity first,
                 const struct handle *second_handle, struct identity second,
                 int *result)
{
  *result = order ((uintptr_t)first_handle->space,
                   (uintptr_t)second_handle->space);
  if (*result == 0)
    *result = order (first.address, second.address);
  if (*result == 0)
    *result = order (first.generation, second.generation);
  return ompd_rc_ok;
}

ompd_rc_t
release_handle (void *handle)
{
  CHECK_CALL (handle, true);
  return callback_result (tool.free_memory (handle), ompd_rc_callback_error);
}
