/* The life of a target.  */

#include "inspect/model/target.h"

#include <stdlib.h>
#include <string.h>

struct inspect_target *
inspect_open_process (const struct inspect_callbacks *callbacks, void *context,
                      const struct inspect_process *process)
{
  struct inspect_target *target = must (calloc (1, sizeof *target));
  target->callbacks = *callbacks;
  target->context = context;
  target->pid = process->pid;
  target->name = escape (&target->arena,
                         process->name ? file_name (process->name) : "?");
  target->machine = process->machine;
  target->pointer_size = process->pointer_size == 4 ? 4 : 8;
  target->big_endian = process->big_endian;
  return target;
}

void
inspect_forget_state (struct inspect_target *target)
{
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      if (runtime->in_snapshot)
        gompd_end_snapshot (runtime->space);
      runtime->in_snapshot = runtime->has_threads = runtime->has_waits = false;
      runtime->omp_threads = runtime->regions = runtime->tasks
          = runtime->taskgroups = (struct map){ 0 };
    }
  arena_clear (&target->state.arena);
  target->state = (struct state){ 0 };
  /* The memory may be readable next time.  */
  if (target->symbols.status == INSPECT_UNREADABLE)
    target->symbols.searched = false;
}

void
inspect_forget_symbols (struct inspect_target *target)
{
  inspect_forget_state (target);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    ompd_rel_address_space_handle (runtime->space);
  arena_clear (&target->symbols.arena);
  target->symbols = (struct symbols){ 0 };
  target->error = NULL;
}

void
inspect_close (struct inspect_target *target)
{
  inspect_forget_symbols (target);
  arena_clear (&target->scratch);
  arena_clear (&target->arena);
  free (target);
}

const char *
inspect_error (struct inspect_target *target)
{
  return target->error ? target->error : "";
}

bool
begin_call (struct inspect_target *target)
{
  arena_clear (&target->scratch);
  if (!target->symbols.searched)
    find_runtimes (target);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    if (!runtime->in_snapshot)
      runtime->in_snapshot
          = gompd_begin_snapshot (runtime->space) == ompd_rc_ok;
  bool ready = target->symbols.status == INSPECT_READY;
  target->error = ready ? NULL : target->symbols.complaint;
  return ready;
}

int
inspect_status (struct inspect_target *target)
{
  begin_call (target);
  return target->symbols.status;
}
