/* stepper PID DESCRIPTOR SEED STEPS: run the threads of a healthy process one
   instruction at a time, in a random order, and ask why it waits after each.
   Random stops would hardly ever hit the windows that this goes through.
   With a DESCRIPTOR of 0, only the waits outside OpenMP are seen.  */

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inspect/inspect.h"
#include "stepping.h"

#define MAX_THREADS 64

static struct inspect_target *target;
static uint64_t descriptor;
static int memory, thread_count;
static pid_t threads[MAX_THREADS];

static int
read_memory (void *context, uint64_t address, void *buffer, uint64_t size)
{
  (void)context;
  return pread (memory, buffer, size, address) != (ssize_t)size;
}

static void
find_symbol (void *context, const char *name)
{
  (void)context;
  if (descriptor && strcmp (name, "GOMP_library_description") == 0)
    inspect_reply_address (target, descriptor);
}

static void
know_nothing (void *context, uint64_t address)
{
  (void)context, (void)address;
}

static void
list_threads (void *context)
{
  (void)context;
  for (int i = 0; i < thread_count; i++)
    inspect_reply_thread (
        target, &(struct inspect_thread){ .id = i, .lwp = threads[i] }, NULL);
}

static void
list_frames (void *context, uint64_t id, int limit)
{
  (void)context, (void)id, (void)limit;
}

static void
list_registers (void *context, uint64_t id, const char *const *names)
{
  (void)context, (void)names;
  struct user_regs_struct registers;
  CHECK (ptrace (PTRACE_GETREGS, threads[id], NULL, &registers) == 0);
#define REPLY(name) inspect_reply_register (target, #name, registers.name)
  REPLY (rip), REPLY (rax), REPLY (orig_rax), REPLY (fs_base), REPLY (rdi);
  REPLY (rsi), REPLY (rdx), REPLY (r10), REPLY (r8), REPLY (r9);
}

/* Wait for LWP to stop, and for any thread that it has started.  */
static void
await (pid_t lwp)
{
  int status;
  unsigned long child;
  CHECK (waitpid (lwp, &status, __WALL) == lwp && WIFSTOPPED (status));
  if (status >> 16 != PTRACE_EVENT_CLONE)
    return;
  CHECK (ptrace (PTRACE_GETEVENTMSG, lwp, NULL, &child) == 0);
  CHECK (thread_count < MAX_THREADS);
  await (threads[thread_count++] = child);
}

/* Return false if the thread would have slept: it wakes for no reason.  */
static bool
step (pid_t lwp)
{
  struct user_regs_struct registers;
  CHECK (ptrace (PTRACE_GETREGS, lwp, NULL, &registers) == 0);
  if (skip_futex_wait (lwp, registers))
    return false;
  CHECK (ptrace (PTRACE_SINGLESTEP, lwp, NULL, NULL) == 0);
  await (lwp);
  return true;
}

static void
seize (const char *pid)
{
  char path[64];
  snprintf (path, sizeof path, "/proc/%s/mem", pid);
  memory = open (path, O_RDONLY);
  snprintf (path, sizeof path, "/proc/%s/task", pid);
  DIR *directory = opendir (path);
  CHECK (directory && memory >= 0);
  for (struct dirent *entry; (entry = readdir (directory));)
    {
      pid_t lwp = strtol (entry->d_name, NULL, 10);
      if (!lwp)
        continue;
      CHECK (ptrace (PTRACE_SEIZE, lwp, NULL,
                     PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL)
             == 0);
      CHECK (ptrace (PTRACE_INTERRUPT, lwp, NULL, NULL) == 0);
      await (threads[thread_count++] = lwp);
      /* Abandon the system call that it may be in, as if interrupted.  */
      struct user_regs_struct registers;
      CHECK (ptrace (PTRACE_GETREGS, lwp, NULL, &registers) == 0);
      if (registers.orig_rax == SYS_futex)
        registers.rax = 0;
      CHECK (ptrace (PTRACE_SETREGS, lwp, NULL, &registers) == 0);
    }
  closedir (directory);
}

static void
check_view (int view, int thread)
{
  const char *text = inspect_view (
      target, view,
      &(struct inspect_thread){ .id = thread, .lwp = threads[thread] });
  CHECK (text);
  if (strcasestr (text, "deadlock") || strstr (text, "incomplete"))
    {
      puts (text);
      puts (inspect_view (target, INSPECT_VIEW_THREADS, NULL));
      puts (inspect_view (target, INSPECT_VIEW_TASKS, NULL));
      exit (EXIT_FAILURE);
    }
}

int
main (int argc, char **argv)
{
  static const struct inspect_callbacks callbacks
      = { read_memory,  NULL,         find_symbol,
          know_nothing, know_nothing, know_nothing,
          list_threads, list_frames,  .list_registers = list_registers };
  CHECK (argc == 5);
  descriptor = strtoull (argv[2], NULL, 16);
  srandom (strtol (argv[3], NULL, 10));
  seize (argv[1]);
  target = inspect_open_process (
      &callbacks, NULL,
      &(struct inspect_process){ 1, "healthy", EM_X86_64, sizeof (void *),
                                 0 });

  long steps = strtol (argv[4], NULL, 10);
  for (long done = 0; done < steps;)
    {
      int thread = random () % thread_count;
      for (long burst = 1 + random () % (4 << random () % 10);
           burst-- && step (threads[thread]); done++)
        {
          inspect_forget_state (target);
          check_view (INSPECT_VIEW_WHY, thread);
          check_view (INSPECT_VIEW_THREADS + (descriptor ? random () % 4 : 0),
                      thread);
        }
    }
  inspect_close (target);
  printf ("%ld steps of %d threads\n", steps, thread_count);
  return 0;
}
