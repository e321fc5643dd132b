/* A live process, which is opened once and read any number of times.  */

#include "process/live.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "process/callbacks.h"
#include "process/clock.h"
#include "process/files/modules.h"
#include "process/proc.h"
#include "process/unwind.h"

#define OPEN_ATTEMPTS 20
/* How long to wait for another gompd to let go of a process.  */
#define RELEASE_SECONDS 5
#define RETRY_SECONDS 0.01

#define NO_LONGER_THERE "it has ended, or started another program"

static bool
explain_refusal (struct process *process, pid_t lwp, int cause)
{
  struct lwp_status status;
  read_lwp_status (lwp, &status);
  if (status.tracer && cause == EPERM)
    return GIVE_UP (process, "it is already being traced by process %d",
                    status.tracer);
  if (cause != EPERM && cause != EACCES)
    return GIVE_UP (process, "cannot attach: %s", strerror (cause));
  return GIVE_UP (process,
                  "no permission to trace it (ptrace); start the program with "
                  "'gompd watch' or 'gompd run --allow-attach', or else run "
                  "gompd as the same user with 'sysctl "
                  "kernel.yama.ptrace_scope=0', or with sudo, or in a "
                  "container with --cap-add=SYS_PTRACE");
}

/* Set PID, and LIVE_LWP: /proc shows no memory of a thread that is ending.  */
static bool
find_process (struct process *process, pid_t pid)
{
  struct lwp_status status;
  if (!read_lwp_status (pid, &status))
    return GIVE_UP (process, "no such process");
  if (status.process == getpid ())
    return GIVE_UP (process, "that is gompd itself");
  process->pid = process->live_lwp = status.process;
  process->parent = status.parent;
  process->has_own_pids = status.inner_lwp;
  if (pid == status.process && status.has_memory)
    return true;
  struct pids lwps = list_lwps (&process->scratch, process->pid);
  for (size_t i = 0; i < lwps.count; i++)
    if (read_lwp_status (lwps.items[i], &status) && status.has_memory)
      {
        process->live_lwp = lwps.items[i];
        return true;
      }
  return GIVE_UP (process, has_ended (process->pid) ? "it has ended (a zombie)"
                                                    : "it is not a program");
}

/* Threads may end or change ids under us, which looks like any other failure,
   but does not last.  */
static bool
open_memory (struct process *process, pid_t pid)
{
  for (int attempt = 0; attempt < OPEN_ATTEMPTS; attempt++)
    {
      process->error = NULL;
      if (!find_process (process, pid))
        continue;
      const char *path = FORMAT (process, "/proc/%d/mem", process->live_lwp);
      process->memory_fd = open (path, O_RDONLY | O_CLOEXEC);
      if (process->memory_fd >= 0)
        return true;
      explain_refusal (process, process->live_lwp, errno);
    }
  return false;
}

/* Call VISIT, if not null, for each mapping of a file.  Return a hash of those
   that can be executed, which changes when a library comes or goes.  */
static uint64_t
scan_mappings (struct process *process,
               void (*visit) (struct process *, const char *path,
                              uint64_t start, uint64_t end, uint64_t offset))
{
  FILE *maps
      = fopen (FORMAT (process, "/proc/%d/maps", process->live_lwp), "re");
  if (!maps)
    return 0;
  uint64_t hash = 0;
  char *line = NULL;
  for (size_t size; getline (&line, &size, maps) > 0;)
    {
      uint64_t start, end, offset, inode;
      char permissions[5], *path = strpbrk (line, "/[");
      if (!path || (*path == '[' && !starts_with (path, VDSO_NAME))
          || sscanf (line,
                     "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64,
                     &start, &end, permissions, &offset, &inode)
                 != 5)
        continue;
      if (strchr (permissions, 'x'))
        hash = (hash * 31 + start) * 31 + inode;
      path[strcspn (path, "\n")] = '\0';
      if (visit)
        visit (process, path, start, end, offset);
    }
  free (line);
  fclose (maps);
  return hash;
}

static void
find_program (struct process *process)
{
  char path[PATH_MAX] = "";
  if (readlink (FORMAT (process, "/proc/%d/exe", process->live_lwp), path,
                sizeof path - 1)
      < 0)
    return;
  path[length_without_deleted (path)] = '\0';
  FOR_EACH (struct module, module, process->modules)
    if (strcmp (module->path, path) == 0)
      {
        module->is_program = true;
        process->name = module->path;
      }
}

bool
open_live_process (struct process *process, pid_t pid)
{
  process->pid = pid;
  if (!open_memory (process, pid))
    return false;
  char host[HOST_NAME_MAX + 1] = "";
  if (gethostname (host, sizeof host - 1) == 0)
    process->host = escape (&process->arena, host);

  process->code_hash = scan_mappings (process, add_mapping);
  find_program (process);
  report_modules (process, true);
  GElf_Ehdr header;
  GElf_Addr bias;
  Elf *elf = NULL;
  FOR_EACH (struct module, module, process->modules)
    if (!elf)
      elf = dwfl_module_getelf (module->dwfl, &bias);
  if (!gelf_getehdr (elf, &header))
    return GIVE_UP (process, NO_LONGER_THERE);
  identify_cpu (process, &header);
  start_unwinder (process, elf);
  open_target (process);
  return true;
}

/* Whether the process has the memory that we opened: exec replaces it.  */
static bool
is_same_program (struct process *process)
{
  const struct module *first = process->modules.items[0];
  char byte;
  return read_process (process, first->start, &byte, 1);
}

/* Begin a reading, and open the process anew if its code has changed.  The
   first reading comes right after the opening, and saves itself that look.  */
static bool
refresh (struct process *process)
{
  pid_t pid = process->pid;
  begin_reading (process);
  if (process->target
      && (!process->readings++
          || (is_same_program (process)
              && scan_mappings (process, NULL) == process->code_hash)))
    return true;
  close_process (process);
  process->readings++;
  return open_live_process (process, pid);
}

static void
capture_threads (struct process *process)
{
  struct lwp_status status;
  FOR_EACH (struct os_thread, thread, process->threads)
    if (process->has_own_pids && read_lwp_status (thread->ids.lwp, &status))
      thread->ids.inner_lwp = status.inner_lwp;
  if (process->threads.count && is_same_program (process))
    capture (process);
}

static bool
finish_reading (struct process *process, struct refusal refusal)
{
  /* A thread that an exec has killed refuses as if we had no permission.  */
  if (!is_same_program (process) || !(refusal.cause || process->threads.count))
    return GIVE_UP (process, NO_LONGER_THERE);
  if (refusal.cause)
    return explain_refusal (process, refusal.lwp, refusal.cause);
  explain_lack_of_runtime (process);
  return true;
}

/* If a "gompd watch" traces LWP, ask that to let go of the process, unless we
   have ASKED already.  Return whether another try might succeed.  */
static bool
ask_for_release (struct process *process, pid_t lwp, bool asked)
{
  struct lwp_status thread, tracer;
  if (!read_lwp_status (lwp, &thread) || !thread.tracer)
    return asked;
  /* Any other gompd would die of the signal, but is soon done anyway.  */
  if (!read_lwp_status (thread.tracer, &tracer)
      || strcmp (tracer.name, "gompd") != 0)
    return false;
  if (tracer.blocked_signals >> (RELEASE_SIGNAL - 1) & 1 && !asked)
    sigqueue (tracer.process, RELEASE_SIGNAL,
              (union sigval){ .sival_int = process->pid });
  return true;
}

bool
read_stopped (struct process *process)
{
  double deadline = now () + RELEASE_SECONDS;
  for (bool asked = false; refresh (process); asked = true)
    {
      double start = now ();
      struct refusal refusal = while_stopped (process, capture_threads);
      process->stopped_seconds = now () - start;
      if (refusal.cause != EPERM || now () > deadline
          || !ask_for_release (process, refusal.lwp, asked))
        return finish_reading (process, refusal);
      sleep_for (RETRY_SECONDS);
    }
  return false;
}

bool
read_traced (struct process *process, const struct stop_request *request)
{
  if (!refresh (process))
    return false;
  struct refusal refusal = stop_threads (process, request);
  if (!refusal.cause)
    capture_threads (process);
  return finish_reading (process, refusal);
}
