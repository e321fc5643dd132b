/* What live processes and cores have in common.  */

#include "process/process.h"

#include <stdlib.h>
#include <unistd.h>

#include "inspect/waits/findings.h"

#define MAX_VARIABLES 10000

void
init_process (struct process *process, const char *sysroot,
              const char *program)
{
  *process = (struct process){ .name = "?",
                               .rank = -1,
                               .sysroot = sysroot,
                               .program = program,
                               .memory_fd = -1 };
  elf_version (EV_CURRENT);
}

void
close_process (struct process *process)
{
  if (process->target)
    inspect_close (process->target);
  dwfl_end (process->dwfl);
  if (process->core)
    close_core (process->core);
  arena_clear (&process->arena);
}

void
identify_cpu (struct process *process, const GElf_Ehdr *header)
{
  process->machine = header->e_machine;
  process->word_size = header->e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
  process->big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
}

struct os_thread *
add_os_thread (struct process *process, uint64_t lwp)
{
  struct os_thread *thread = NEW (&process->arena, struct os_thread);

  thread->ids.lwp = lwp;
  PUSH (&process->arena, process->threads, thread);
  return thread;
}

bool
read_process (struct process *process, uint64_t address, void *buffer,
              size_t size)
{
  return process->core ? read_core (process, address, buffer, size, true)
                       : pread (process->memory_fd, buffer, size, address)
                             == (ssize_t)size;
}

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
describe_data (void *context, uint64_t address)
{
  struct process *process = context;
  GElf_Off offset;
  GElf_Sym symbol;
  /* The end of a module's .bss is in no mapping of its file.  */
  const struct module *below = NULL;
  FOR_EACH (struct module, module, process->modules)
    if (module->start <= address)
      below = module;
  const char *name = below
                         ? dwfl_module_addrinfo (below->dwfl, address, &offset,
                                                 &symbol, NULL, NULL, NULL)
                         : NULL;
  if (name && offset < symbol.st_size)
    inspect_reply_data (process->target, name, offset);
}

static int
compare_lwps (const void *a, const void *b)
{
  return COMPARE ((*(struct os_thread *const *)a)->ids.lwp,
                  (*(struct os_thread *const *)b)->ids.lwp);
}

/* A thread's id is its index.  */
static void
list_threads (void *context)
{
  struct process *process = context;
  uint64_t id = 0;
  list_sort (&process->threads, compare_lwps);
  FOR_EACH (struct os_thread, thread, process->threads)
    {
      thread->ids.id = id++;
      inspect_reply_thread (process->target, &thread->ids, NULL);
    }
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
  };
  process->target
      = inspect_open (&callbacks, process, process->pid, process->name,
                      process->word_size, process->big_endian);
  int status = inspect_status (process->target);
  if (status == INSPECT_NO_RUNTIME && process->unusable_modules)
    WARN (process, "No OpenMP runtime is among the files that can be used.");
  else if (status != INSPECT_READY)
    WARN (process, "%s", inspect_error (process->target));
  inspect_forget_state (process->target);

  FOR_EACH (struct module, module, process->modules)
    if (!process->environ_address)
      find_in_module (module, "environ", &process->environ_address);
}

/* Take the rank, and for a core the host, from the process's environment.  */
static void
read_labels (struct process *process)
{
  /* Slurm's comes last: mpirun in an allocation inherits a misleading one.  */
  static const char *const rank_variables[] = {
    "OMPI_COMM_WORLD_RANK=", "PMIX_RANK=", "PMI_RANK=", "SLURM_PROCID="
  };
  static const char host_variable[] = "SLURMD_NODENAME=";
  struct inspect_target *target = process->target;
  size_t best = LENGTH (rank_variables);
  uint64_t vector, string;
  if (!read_pointer (target, process->environ_address, &vector))
    return;
  for (int i = 0;
       i < MAX_VARIABLES
       && read_pointer (target, vector + i * process->word_size, &string)
       && string;
       i++)
    {
      char text[96] = "", *end;
      for (size_t n = 0; n + 1 < sizeof text
                         && read_target (target, string + n, &text[n], 1)
                         && text[n];)
        n++;
      if (!process->host && starts_with (text, host_variable))
        process->host = escape (&process->arena, strchr (text, '=') + 1);
      for (size_t choice = 0; choice < best; choice++)
        if (starts_with (text, rank_variables[choice]))
          {
            const char *value = strchr (text, '=') + 1;
            long rank = strtol (value, &end, 10);
            if (end != value && rank >= 0)
              process->rank = rank, best = choice;
          }
    }
}

void
capture (struct process *process)
{
  struct inspect_target *target = process->target;
  inspect_status (target);
  take_snapshot (target);
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!is_idle (thread) || thread->ids.signal)
      load_frames (target, thread, MAX_FRAMES);
  diagnose (target);
  read_labels (process);
  if (target->state.damage)
    WARN (process, "%s", snapshot_caveat (target));
}
