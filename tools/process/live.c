/* Stopping a live process for as long as it takes to read it.

   We attach with PTRACE_SEIZE, which sends no signal, and only ever peek at
   the threads' stops, so that a signal on its way to one stays with it.  We
   never detach: the tracing is done by a thread of our own, and when that
   ends, the kernel lets every tracee go on as it was, running or stopped.  The
   same happens if we are killed, and also frees threads that never stopped,
   which PTRACE_DETACH could not.  */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/process.h"

#define POLL_MICROSECONDS 50
/* When to give up on threads that do not stop, counted from the last that did:
   early if the kernel has them in a wait that nothing interrupts.  */
#define UNINTERRUPTIBLE_SECONDS 1
#define PATIENCE_SECONDS 20
#define OPEN_ATTEMPTS 20

#define NO_LONGER_THERE "it has ended, or started another program"

struct tracer
{
  struct process *process;
  struct map seen;    /* LWPs that we have tried to seize.  */
  struct list seized; /* Those not yet stopped, as numbers.  */
  bool namespaced;
};

/* Return the value of FIELD in the status file of LWP, or "".  */
static const char *
status_field (struct process *process, pid_t lwp, const char *field)
{
  FILE *file = fopen (FORMAT (process, "/proc/%d/status", lwp), "re");
  const char *value = "";
  char *line = NULL;
  size_t size;
  while (file && !*value && getline (&line, &size, file) > 0)
    if (starts_with (line, field))
      value = FORMAT (process, "%.*s",
                      (int)strcspn (line + strlen (field), "\n"),
                      line + strlen (field));
  free (line);
  if (file)
    fclose (file);
  return value;
}

static bool
has_ended (struct process *process, pid_t lwp)
{
  return strchr ("ZX", *status_field (process, lwp, "State:\t")) != NULL;
}

static bool
explain_refusal (struct process *process, pid_t lwp, int cause)
{
  long tracer = strtol (status_field (process, lwp, "TracerPid:\t"), NULL, 10);
  if (tracer && cause == EPERM)
    return GIVE_UP (process, "it is already being traced by process %ld",
                    tracer);
  if (cause != EPERM && cause != EACCES)
    return GIVE_UP (process, "cannot attach: %s", strerror (cause));
  return GIVE_UP (process,
                  "no permission to trace it (ptrace); run gompd as the same "
                  "user with 'sysctl kernel.yama.ptrace_scope=0', or with "
                  "sudo, or in a container with --cap-add=SYS_PTRACE");
}

static DIR *
open_threads (uint64_t pid)
{
  char path[64];
  snprintf (path, sizeof path, "/proc/%" PRIu64 "/task", pid);
  return opendir (path);
}

/* Return the next LWP in DIRECTORY; or close that and return 0.  */
static pid_t
next_lwp (DIR *directory)
{
  for (struct dirent *entry; directory && (entry = readdir (directory));)
    if (entry->d_name[0] != '.')
      return strtol (entry->d_name, NULL, 10);
  if (directory)
    closedir (directory);
  return 0;
}

/* Ask each thread that is new to us to stop.  Return how many there were.  */
static size_t
seize_new_threads (struct tracer *tracer)
{
  struct process *process = tracer->process;
  DIR *directory = open_threads (process->pid);
  size_t count = 0;
  for (pid_t lwp; (lwp = next_lwp (directory));)
    {
      if (process->error || map_get (&tracer->seen, lwp))
        continue;
      count++;
      map_put (&process->arena, &tracer->seen, lwp, tracer);
      if (ptrace (PTRACE_SEIZE, lwp, NULL, NULL) == 0)
        {
          ptrace (PTRACE_INTERRUPT, lwp, NULL, NULL);
          PUSH (&process->arena, tracer->seized, (void *)(intptr_t)lwp);
          continue;
        }
      int cause = errno;
      if (cause != ESRCH && !has_ended (process, lwp))
        explain_refusal (process, lwp, cause);
    }
  return count;
}

enum tracee_state
{
  RUNNING,
  STOPPED,
  GONE
};

static enum tracee_state
peek_at (pid_t lwp)
{
  siginfo_t info = { 0 };
  int options = WEXITED | WNOHANG | __WALL;
  if (waitid (P_PID, lwp, &info, options | WSTOPPED | WNOWAIT) != 0)
    return GONE;
  if (!info.si_pid)
    return RUNNING;
  if (info.si_code == CLD_TRAPPED || info.si_code == CLD_STOPPED)
    return STOPPED;
  waitid (P_PID, lwp, &info, options);
  return GONE;
}

static void
add_tracee (struct tracer *tracer, pid_t lwp, bool stopped)
{
  struct process *process = tracer->process;
  struct os_thread *thread = add_os_thread (process, lwp);
  struct iovec registers = { thread->registers, sizeof thread->registers };
  if (stopped && ptrace (PTRACE_GETREGSET, lwp, NT_PRSTATUS, &registers) == 0)
    thread->register_bytes = registers.iov_len;
  const char *innermost
      = tracer->namespaced
            ? strrchr (status_field (process, lwp, "NSpid:"), '\t')
            : NULL;
  if (innermost)
    thread->ids.inner_lwp = strtoul (innermost, NULL, 10);
  if (stopped)
    return;
  /* Once out of the kernel, it will stop before it can change anything.  */
  thread->ids.running = *status_field (process, lwp, "State:\t") != 'D';
  WARN (process, "LWP %d %s, so its stack is unknown.", lwp,
        thread->ids.running ? "does not stop"
                            : "is in an uninterruptible wait in the kernel");
}

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void
await_stops (struct tracer *tracer)
{
  struct list *seized = &tracer->seized;
  for (double progress = now (); seized->count;)
    {
      double quiet = now () - progress;
      size_t left = 0;
      for (size_t i = 0; i < seized->count; i++)
        {
          pid_t lwp = (intptr_t)seized->items[i];
          enum tracee_state state = peek_at (lwp);
          char letter = state == RUNNING && quiet > UNINTERRUPTIBLE_SECONDS
                            ? *status_field (tracer->process, lwp, "State:\t")
                            : 'R';
          /* A main thread that ends before the others is not reported.  */
          if (state == GONE || letter == 'Z')
            continue;
          if (state == STOPPED || letter == 'D' || quiet > PATIENCE_SECONDS)
            add_tracee (tracer, lwp, state == STOPPED);
          else
            seized->items[left++] = seized->items[i];
        }
      if (left < seized->count)
        progress = now ();
      else
        usleep (POLL_MICROSECONDS + quiet * 1e5); /* A tenth of the wait.  */
      seized->count = left;
    }
}

/* Whether the process has the memory that we opened: exec replaces it.  */
static bool
is_same_program (struct process *process)
{
  const struct module *first = process->modules.items[0];
  char byte;
  return read_process (process, first->start, &byte, 1);
}

static void *
trace (void *data)
{
  struct tracer *tracer = data;
  struct process *process = tracer->process;
  /* Only a running thread can start another.  */
  while (seize_new_threads (tracer) && !process->error)
    await_stops (tracer);
  if (!process->error && process->threads.count && is_same_program (process))
    capture (process);
  /* A thread that an exec has killed refuses as if we had no permission.  */
  if (!is_same_program (process)
      || !(process->error || process->threads.count))
    process->error = NO_LONGER_THERE;
  return NULL;
}

static bool
run_tracer (struct process *process)
{
  const char *ids = status_field (process, process->live_lwp, "NSpid:\t");
  struct tracer tracer = { process, .namespaced = strchr (ids, '\t') != NULL };
  /* Being suspended now would leave the process stopped.  */
  sigset_t suspension, before;
  sigemptyset (&suspension);
  sigaddset (&suspension, SIGTSTP);
  pthread_sigmask (SIG_BLOCK, &suspension, &before);
  pthread_t thread;
  int failure = pthread_create (&thread, NULL, trace, &tracer);
  while (!failure)
    {
      struct timespec deadline;
      clock_gettime (CLOCK_REALTIME, &deadline);
      deadline.tv_sec++;
      if (pthread_timedjoin_np (thread, NULL, &deadline) == 0)
        break;
      /* An exec waits for us to reap the threads that it kills, and meanwhile
         holds up PTRACE_SEIZE.  */
      DIR *directory = open_threads (process->pid);
      for (pid_t lwp; (lwp = next_lwp (directory));)
        peek_at (lwp);
    }
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return failure ? GIVE_UP (process, "cannot start a thread: %s",
                            strerror (failure))
                 : !process->error;
}

static void
read_mappings (struct process *process, const char *directory)
{
  char program[PATH_MAX] = "", *line = NULL;
  if (readlink (FORMAT (process, "%s/exe", directory), program,
                sizeof program - 1)
      < 0)
    return;
  FILE *maps = fopen (FORMAT (process, "%s/maps", directory), "re");
  size_t size;
  while (maps && getline (&line, &size, maps) > 0)
    {
      uint64_t start, end, offset;
      char *path = strpbrk (line, "/[");
      if (!path || (*path == '[' && !starts_with (path, VDSO_NAME))
          || sscanf (line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64, &start,
                     &end, &offset)
                 != 3)
        continue;
      path[strcspn (path, "\n")] = '\0';
      add_mapping (process, path, start, end, offset);
      struct module *module = find_module (process, start);
      if (module && strcmp (path, program) == 0)
        {
          module->is_program = true;
          process->name = module->path;
        }
    }
  free (line);
  if (maps)
    fclose (maps);
}

/* Set PID, and LIVE_LWP: /proc shows no memory of a thread that is ending.  */
static bool
find_process (struct process *process, pid_t pid)
{
  process->pid = strtoul (status_field (process, pid, "Tgid:\t"), NULL, 10);
  if (!process->pid)
    return GIVE_UP (process, "no such process");
  if (process->pid == (uint64_t)getpid ())
    return GIVE_UP (process, "that is gompd itself");
  process->live_lwp = 0;
  DIR *directory = open_threads (process->pid);
  for (pid_t lwp; (lwp = next_lwp (directory));)
    if (!process->live_lwp && *status_field (process, lwp, "VmSize:"))
      process->live_lwp = lwp;
  return process->live_lwp
         || GIVE_UP (process, has_ended (process, process->pid)
                                  ? "it has ended (a zombie)"
                                  : "it is not a program");
}

/* Set MEMORY_FD too.  Threads may end or change ids under us, which looks like
   any other failure, but does not last.  */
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

static bool
prepare (struct process *process, const char *directory)
{
  read_mappings (process, directory);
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

bool
load_live_process (struct process *process, pid_t pid)
{
  if (!open_memory (process, pid))
    return false;
  char host[HOST_NAME_MAX + 1] = "";
  if (gethostname (host, sizeof host - 1) == 0)
    process->host = escape (&process->arena, host);

  const char *directory = FORMAT (process, "/proc/%d", process->live_lwp);
  bool good = prepare (process, directory) && run_tracer (process);
  close (process->memory_fd);
  process->memory_fd = -1;
  return good;
}
