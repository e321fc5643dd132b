/* Usage: stepper SEED PROGRAM [ARGUMENT...]

   Runs the threads of PROGRAM, which is steps.c, one instruction at a time in
   a random order, and checks libgompd's answers after each one in the program
   or the runtime.  For x86-64.  */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "stepper.h"
#include "stepping.h"

struct stepped_thread threads[16];
size_t thread_count;
ompd_address_space_handle_t *space;

static uint64_t program_start, program_end, runtime_start;
static struct
{
  uint64_t address;
  char *name;
} events[16];
static size_t event_count;

bool
is_program_code (uint64_t address)
{
  return address >= program_start && address < program_end;
}

static bool
is_runtime_code (uint64_t address)
{
  return address >= runtime_start && address < target.descriptor;
}

static void
read_introduction (FILE *output)
{
  char line[256], *rest;
  while (!runtime_start)
    {
      CHECK (fgets (line, sizeof line, output));
      line[strcspn (line, "\n")] = '\0';
      if (learn (line))
        continue;
      uint64_t address = strtoull (strchr (line, ' '), &rest, 0);
      if (strncmp (line, "event ", 6) == 0)
        {
          events[event_count].address = address;
          events[event_count++].name = strdup (rest + 1);
          continue;
        }
      program_start = address;
      program_end = strtoull (rest, &rest, 0);
      runtime_start = strtoull (rest, NULL, 0);
    }
}

/* Note where THREAD is.  Return whether it wanted to sleep.  */
static bool
locate (struct stepped_thread *thread)
{
  struct user_regs_struct regs;
  CHECK (ptrace (PTRACE_GETREGS, thread->lwp, 0, &regs) == 0);
  thread->pc = regs.rip;
  thread->sp = regs.rsp;
  return skip_futex_wait (thread->lwp, regs);
}

static void
add_thread (pid_t lwp)
{
  int status;
  CHECK (waitpid (lwp, &status, __WALL) == lwp && WIFSTOPPED (status));
  CHECK (thread_count < COUNT_OF (threads));
  threads[thread_count] = (struct stepped_thread){ .lwp = lwp };
  locate (&threads[thread_count++]);
}

/* Run one instruction.  Return false if that ends THREAD.  */
static bool
step (struct stepped_thread *thread)
{
  int status;
  unsigned long message;
  CHECK (ptrace (PTRACE_SINGLESTEP, thread->lwp, 0, 0) == 0);
  CHECK (waitpid (thread->lwp, &status, __WALL) == thread->lwp);
  CHECK (WIFSTOPPED (status) && WSTOPSIG (status) == SIGTRAP);
  if (status >> 16)
    CHECK (ptrace (PTRACE_GETEVENTMSG, thread->lwp, 0, &message) == 0);
  if (status >> 16 == PTRACE_EVENT_CLONE)
    add_thread ((pid_t)message);
  if (status >> 16 != PTRACE_EVENT_EXIT)
    return true;

  CHECK (message == 0 && ptrace (PTRACE_CONT, thread->lwp, 0, 0) == 0);
  if (thread->lwp == target.pid)
    thread_count = 0;
  else
    {
      CHECK (waitpid (thread->lwp, &status, __WALL) == thread->lwp);
      *thread = threads[--thread_count];
    }
  return false;
}

/* Let THREAD run up to LENGTH instructions, and return how many were checked.
 */
static long
run (struct stepped_thread *thread, long length)
{
  long checked = 0;
  while (checked < length)
    {
      uint64_t from = thread->pc;
      if (!step (thread))
        break;
      bool sleeps = locate (thread);
      target.block_count = 0;
      for (size_t i = 0; i < event_count; i++)
        if (thread->pc == events[i].address)
          print_event (thread, events[i].name);
      if (is_program_code (from) || is_runtime_code (from))
        {
          check_invariants ();
          checked++;
        }
      if (sleeps)
        break;
    }
  return checked;
}

int
main (int argc, char **argv)
{
  CHECK (argc > 2);
  srandom (strtoul (argv[1], NULL, 0));
  setvbuf (stdout, NULL, _IOLBF, 0);
  FILE *input, *output;
  start_target (argv + 2, &input, &output);
  read_introduction (output);
  CHECK (ptrace (PTRACE_SEIZE, target.pid, 0,
                 PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL)
         == 0);
  CHECK (ptrace (PTRACE_INTERRUPT, target.pid, 0, 0) == 0);
  add_thread (target.pid);
  fputc ('\n', input);
  fflush (input);

  target.keep_blocks = true;
  OK (ompd_initialize (201811, &callbacks));
  OK (ompd_process_initialize (&target, &space));
  long checked = 0;
  while (thread_count)
    checked += run (&threads[random () % thread_count], 1L << random () % 9);

  long stale = release_kept_handles ();
  OK (ompd_rel_address_space_handle (space));
  CHECK (counters.blocks == 0);
  printf ("checked %ld instructions; %ld handles went stale\n", checked,
          stale);
  return 0;
}
