/* What the kernel knows of the process as a whole.  */

#include "inspect/model/facts.h"

#include "inspect/model/threads.h"

void
inspect_reply_child (struct inspect_target *target, uint64_t pid,
                     uint64_t inner_pid, const char *name)
{
  struct arena *arena = &target->state.arena;
  struct child *child = NEW (arena, struct child);
  *child = (struct child){ pid, inner_pid ? inner_pid : pid,
                           escape (arena, name) };
  PUSH (arena, target->state.facts->children, child);
}

void
inspect_reply_caught_signals (struct inspect_target *target, uint64_t mask)
{
  target->state.caught_signals = mask;
}

uint64_t
caught_signals (struct inspect_target *target)
{
  all_threads (target);
  return target->state.caught_signals;
}

const struct process_facts *
process_facts (struct inspect_target *target)
{
  struct state *state = &target->state;
  if (!state->facts)
    {
      state->facts = NEW (&state->arena, struct process_facts);
      if (target->callbacks.describe_process)
        target->callbacks.describe_process (target->context);
    }
  return state->facts;
}
