/* The states of threads.  */

#include "space.h"

#define STATE(name)                                                           \
  {                                                                           \
    ompt_state_##name, "ompt_state_" #name                                    \
  }
static const struct
{
  ompt_state_t value;
  const char *name;
} states[] = {
  STATE (work_serial),
  STATE (work_parallel),
  STATE (wait_barrier),
  STATE (wait_barrier_implicit_parallel),
  STATE (wait_barrier_implicit_workshare),
  STATE (wait_barrier_implementation),
  STATE (wait_taskwait),
  STATE (wait_taskgroup),
  STATE (wait_lock),
  STATE (wait_critical),
  STATE (wait_atomic),
  STATE (wait_ordered),
  STATE (idle),
  STATE (overhead),
};

static const ompt_state_t wait_states[] = {
  /* GCC makes the same call for a barrier directive and for the end of a
     single or a static loop, so the kind is not known.  */
  [GOMP_WAIT_BARRIER] = ompt_state_wait_barrier,
  [GOMP_WAIT_WORKSHARE_BARRIER] = ompt_state_wait_barrier_implicit_workshare,
  [GOMP_WAIT_COPYPRIVATE] = ompt_state_wait_barrier_implementation,
  [GOMP_WAIT_JOIN] = ompt_state_wait_barrier_implicit_parallel,
  [GOMP_WAIT_TASKWAIT] = ompt_state_wait_taskwait,
  [GOMP_WAIT_TASKGROUP] = ompt_state_wait_taskgroup,
  [GOMP_WAIT_DEPENDENCES] = ompt_state_wait_taskwait,
  [GOMP_WAIT_EVENT] = ompt_state_wait_taskwait,
  [GOMP_WAIT_LOCK] = ompt_state_wait_lock,
  [GOMP_WAIT_NEST_LOCK] = ompt_state_wait_lock,
  [GOMP_WAIT_CRITICAL] = ompt_state_wait_critical,
  [GOMP_WAIT_NAMED_CRITICAL] = ompt_state_wait_critical,
  [GOMP_WAIT_ATOMIC] = ompt_state_wait_atomic,
  [GOMP_WAIT_ORDERED] = ompt_state_wait_ordered,
  [GOMP_WAIT_DOACROSS] = ompt_state_wait_ordered,
  [GOMP_WAIT_START] = ompt_state_wait_barrier_implementation,
};

ompd_rc_t
find_state (space_t *space, const struct thread_record *thread,
            gompd_thread_info_t *info)
{
  struct glimpse top;
  ompd_rc_t rc = glimpse_current_task (space, thread, &top);
  if (rc == ompd_rc_unavailable)
    {
      info->state = thread->is_worker ? ompt_state_idle : ompt_state_overhead;
      return ompd_rc_ok;
    }
  TRY (rc);

  info->task = top.task.address;
  info->parallel = top.seat.team;
  info->thread_num = top.seat.num;
  if (top.task.wait != GOMP_WAIT_NONE)
    {
      info->state = wait_states[top.task.wait];
      info->wait_id = top.task.wait_object;
    }
  else if (top.task.enter_frame || !top.set_up)
    info->state = ompt_state_overhead;
  else
    info->state
        = top.in_parallel ? ompt_state_work_parallel : ompt_state_work_serial;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_state (ompd_thread_handle_t *thread, ompd_word_t *state,
                ompd_wait_id_t *wait_id)
{
  CHECK_CALL (thread, state);
  struct thread_record record;
  gompd_thread_info_t info = { 0 };
  TRY (reread_thread (thread, &record));
  TRY (find_state (thread->base.space, &record, &info));
  *state = info.state;
  if (wait_id)
    *wait_id = info.wait_id;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_enumerate_states (ompd_address_space_handle_t *handle,
                       ompd_word_t current_state, ompd_word_t *next_state,
                       const char **next_state_name, ompd_word_t *more_enums)
{
  CHECK_CALL (handle, next_state && next_state_name && more_enums);
  ompd_word_t previous = ompt_state_undefined;
  for (size_t i = 0; i < COUNT_OF (states); previous = states[i++].value)
    if (previous == current_state)
      {
        TRY (duplicate_string (states[i].name, next_state_name));
        *next_state = states[i].value;
        *more_enums = i + 1 < COUNT_OF (states);
        return ompd_rc_ok;
      }
  return ompd_rc_bad_input;
}
