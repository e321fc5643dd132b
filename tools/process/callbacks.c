/* What the inspect library asks of a process.  */

#include "process/callbacks.h"

#include <stdlib.h>

#include "process/files/debuginfo.h"
#include "process/labels.h"
#include "process/proc.h"
#include "process/files/symbols.h"
#include "process/unwind.h"

static int
read_memory (void *context, uint64_t address, void *buffer, uint64_t size)
{
  return read_process (context, address, buffer, size) ? 0 : -1;
}

static void
reply_symbol (void *context, const char *name)
{
  struct process *process = context;
  uint64_t address;
  FOR_EACH (struct module, module, process->modules)
    if (find_in_module (module, name, &address))
      inspect_reply_address (process->target, address);
}

static void
reply_module (void *context, uint64_t address)
{
  struct process *process = context;
  const struct module *module = find_module (process, address);
  if (module)
    inspect_reply_module (process->target, module->path);
}

static void
list_modules (void *context)
{
  struct process *process = context;
  FOR_EACH (struct module, module, process->modules)
    inspect_reply_module_range (process->target, module->path, module->start,
                                module->end);
}

static void
describe_data (void *context, uint64_t address)
{
  struct process *process = context;
  /* The end of a module's .bss is in no mapping of its file.  */
  struct module *below = NULL;
  FOR_EACH (struct module, module, process->modules)
    if (module->start <= address)
      below = module;
  uint64_t offset;
  const char *name = below ? symbol_at (below, address, &offset) : NULL;
  if (name)
    inspect_reply_data (process->target, name, offset);
}

/* Ids are handed out in rising order from the PID on, but wrap around.  */
static int
oldest_first (const void *a, const void *b, void *pid)
{
  uint64_t first = *(const uint64_t *)pid;
  return COMPARE ((*(struct os_thread *const *)a)->ids.lwp - first,
                  (*(struct os_thread *const *)b)->ids.lwp - first);
}

/* A thread's id is its index.  */
static void
list_threads (void *context)
{
  struct process *process = context;
  uint64_t id = 0;
  qsort_r (process->threads.items, process->threads.count, sizeof (void *),
           oldest_first, &process->pid);
  FOR_EACH (struct os_thread, thread, process->threads)
    {
      const struct signal *signal = &thread->signal;
      thread->ids.id = id++;
      inspect_reply_thread (process->target, &thread->ids, NULL);
      if (signal->number)
        inspect_reply_signal (process->target, signal->number, signal->code,
                              signal->sender, signal->address);
    }
  struct lwp_status status;
  if (!process->core && read_lwp_status (process->live_lwp, &status))
    inspect_reply_caught_signals (process->target, status.caught_signals);
  if (process->has_more_threads)
    inspect_reply_more_threads (process->target);
}

static void
list_registers (void *context, uint64_t id, const char *const *names)
{
  struct process *process = context;
  const struct os_thread *thread = process->threads.items[id];
  uint64_t value;
  for (; process->cpu && *names; names++)
    if (get_register (thread, find_register (process->cpu, *names), &value))
      inspect_reply_register (process->target, *names, value);
}

static void
describe_process (void *context)
{
  struct process *process = context;
  struct lwp_status status;
  if (process->core)
    return;
  struct pids children = process->children
      = list_descendants (&process->scratch, process->pid, false);
  for (size_t i = 0; i < children.count; i++)
    if (read_lwp_status (children.items[i], &status))
      inspect_reply_child (process->target, children.items[i],
                           status.inner_lwp, status.name);
}

void
open_target (struct process *process)
{
  static const struct inspect_callbacks callbacks = {
    .read_memory = read_memory,
    .find_symbol = reply_symbol,
    .find_module = reply_module,
    .describe_code = describe_code,
    .describe_data = describe_data,
    .list_threads = list_threads,
    .list_frames = list_frames,
    .list_registers = list_registers,
    .list_modules = list_modules,
    .describe_process = describe_process,
  };
  process->target = inspect_open_process (
      &callbacks, process,
      &(struct inspect_process){ process->pid, process->name, process->machine,
                                 process->word_size, process->big_endian });
  /* Better now than while the process stands still.  */
  inspect_status (process->target);
  inspect_forget_state (process->target);
  read_labels (process);
}

void
explain_lack_of_runtime (struct process *process)
{
  struct inspect_finding finding;
  bool absent = inspect_status (process->target) == INSPECT_NO_RUNTIME;
  if (absent && process->unusable_modules)
    WARN (process, "No OpenMP runtime is among the files that can be used.");
  /* Above the diagnosis of a plain pthread hang, it would read as an error. */
  else if (!(absent && inspect_finding (process->target, 0, &finding))
           && inspect_status (process->target) != INSPECT_READY)
    WARN (process, "%s", inspect_error (process->target));
}
