/* The states of threads.  */

#include "handle.h"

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

ompd_rc_t
ompd_get_state (ompd_thread_handle_t *thread, ompd_word_t *state,
                ompd_wait_id_t *wait_id)
{
  CHECK_CALL (thread, state);
  ompt_state_t found;
  ompd_wait_id_t object;
  TRY (ASK (thread->base.space, get_state, &thread->facts, &found, &object));
  *state = found;
  if (wait_id)
    *wait_id = object;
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
