/* Tracing the threads of a program, to catch it before it dies of a crash.

   Only a tracer sees a fatal signal while the process is still whole, whatever
   handlers, stacks and limits that has.  A traced thread stops when it starts
   another, executes a program or gets a signal, and we let it go on at once.

   We only peek at the stop for a signal.  If we are killed, the kernel
   then lets the thread go on with its signal.  */

#include "cli/watch/tracing.h"

#include <errno.h>
#include <error.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/watch/program.h"
#include "cli/watch/repair.h"
#include "process/clock.h"
#include "process/proc.h"

#define FOLLOW                                                                \
  (PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK             \
   | PTRACE_O_TRACEEXEC)

/* The budget.  The stops of one thread or process, or those for one signal,
   take the program some tens of microseconds.  Each such thing is paid for
   with this much time in which there is no other, and we may run up a debt.
   Beyond that, we let go of each thread that stops, and take it again later. A
   thread is paid for only if it has ended and another starts, so teams of any
   size are traced.  */
#define PRICE_SECONDS 0.02
#define MAX_DEBT_SECONDS 2.0

/* Long enough for "gompd stack" to attach, even on a loaded machine.  */
#define RELEASE_SECONDS 2

static bool
can_afford_tracing (const struct tracing *tracing)
{
  double time = now ();
  return tracing->mode != TRACE_NEVER && time > tracing->paused_until
         && (tracing->mode == TRACE_ALWAYS
             || tracing->paid_until < time + MAX_DEBT_SECONDS);
}

static void
pay (struct tracing *tracing, size_t count)
{
  double time = now ();
  if (tracing->paid_until < time)
    tracing->paid_until = time;
  while (count-- && tracing->paid_until < time + MAX_DEBT_SECONDS)
    tracing->paid_until += PRICE_SECONDS;
}

/* A restarted call waits for its whole timeout again.  So that it ends some
   time, we leave the thread alone until it has been seen to run on.  */

static void
note_restart (struct tracing *tracing, pid_t lwp, uint64_t switches)
{
  tracing->restarted[tracing->restarted_count++ % MAX_RESTARTED]
      = (struct restarted){ lwp, switches };
}

static bool
is_in_restarted_call (struct tracing *tracing, pid_t lwp)
{
  struct lwp_status status;
  for (size_t i = 0; i < MAX_RESTARTED; i++)
    if (tracing->restarted[i].lwp == lwp)
      {
        /* Going back to sleep was one switch.  */
        if (read_lwp_status (lwp, &status) && status.state == 'S'
            && status.switches <= tracing->restarted[i].switches + 1)
          return true;
        tracing->restarted[i].lwp = 0;
      }
  return false;
}

int
trace_process (struct tracing *tracing, pid_t pid)
{
  if (!can_afford_tracing (tracing))
    {
      tracing->has_gaps = tracing->mode != TRACE_NEVER;
      return 0;
    }
  if (classify_program (pid) != PROGRAM_ORDINARY)
    return 0;
  struct arena arena = { 0 };
  struct pids lwps = list_lwps (&arena, pid);
  int refusal = 0;
  for (size_t i = 0; i < lwps.count; i++)
    if (!is_in_restarted_call (tracing, lwps.items[i])
        && ptrace (PTRACE_SEIZE, lwps.items[i], NULL, FOLLOW) != 0
        && lwps.items[i] == pid)
      refusal = errno;
  arena_clear (&arena);
  return refusal;
}

int
trace_child (struct tracing *tracing)
{
  return tracing->mode == TRACE_NEVER
                 || ptrace (PTRACE_SEIZE, tracing->root, NULL, FOLLOW) == 0
             ? 0
             : errno;
}

void
release_process (struct tracing *tracing, pid_t pid)
{
  struct arena arena = { 0 };
  struct pids lwps = list_lwps (&arena, pid);
  tracing->paused_until = now () + RELEASE_SECONDS;
  for (size_t i = 0; i < lwps.count; i++)
    ptrace (PTRACE_INTERRUPT, lwps.items[i], NULL, NULL);
  arena_clear (&arena);
}

/* Stops.  */

static bool
has_signal (uint64_t set, int signal)
{
  return set >> (signal - 1) & 1;
}

/* Return whether to go on tracing LWP, which has executed a program.  */
static bool
accept_program (pid_t lwp)
{
  enum program_kind kind = classify_program (lwp);
  struct lwp_status status;
  if ((kind == PROGRAM_UNREADABLE
       || (kind == PROGRAM_PRIVILEGED && !repeat_exec (lwp)))
      && read_lwp_status (lwp, &status))
    {
      struct arena arena = { 0 };
      error (0, 0,
             "if %s is setuid, it runs without its privileges; "
             "give --trace=never",
             escape (&arena, status.name));
      arena_clear (&arena);
    }
  return kind == PROGRAM_ORDINARY;
}

/* Return whether to go on tracing LWP, which SIGNAL or we have interrupted. */
static bool
hide_interruption (struct tracing *tracing, pid_t lwp, int signal)
{
  struct lwp_status status;
  if (!restart_interrupted_call (lwp) || !read_lwp_status (lwp, &status)
      || (signal && has_signal (status.caught_signals, signal)))
    return true;
  note_restart (tracing, lwp, status.switches);
  return false;
}

/* Let LWP go on from a stop for EVENT, or if that is 0, for SIGNAL.  */
static void
continue_thread (struct tracing *tracing, pid_t lwp, int event, int signal)
{
  bool is_job_stop = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
  bool was_interrupted
      = !event || (event == PTRACE_EVENT_STOP && !is_job_stop);
  if (lwp == tracing->root)
    tracing->root_is_stopped = is_job_stop;
  signal = event ? 0 : signal;
  bool affordable = can_afford_tracing (tracing);
  bool keep = (!was_interrupted || hide_interruption (tracing, lwp, signal))
              && affordable;
  tracing->has_gaps |= !affordable && tracing->mode != TRACE_NEVER;

  /* Rather than lose the exit status, just cease to follow its children.  */
  bool must_keep = lwp == tracing->root && !tracing->root_is_child
                   && tracing->mode != TRACE_NEVER
                   && now () > tracing->paused_until;
  if (!keep && !must_keep)
    {
      ptrace (PTRACE_DETACH, lwp, NULL, signal);
      return;
    }
  /* A thread that read_traced has seized has no options yet.  */
  if (must_keep || event == PTRACE_EVENT_STOP)
    ptrace (PTRACE_SETOPTIONS, lwp, NULL, affordable ? FOLLOW : 0);
  ptrace (is_job_stop ? PTRACE_LISTEN : PTRACE_CONT, lwp, NULL, signal);
}

/* End the STOP that waitid has described.  Unless the thread's program SUITS
   tracing, let go of it.  */
static void
end_stop (struct tracing *tracing, const siginfo_t *stop, bool suits)
{
  pid_t lwp = stop->si_pid;
  int event = stop->si_status >> 8, signal = stop->si_status & 0xff;
  if (!event)
    pay (tracing, 1);
  else if (event == PTRACE_EVENT_CLONE)
    {
      pay (tracing, tracing->ended_threads);
      tracing->ended_threads = 0;
    }
  else if (event == PTRACE_EVENT_EXEC)
    {
      /* A thread that has executed a program takes the id of the first, and
         the kernel refuses requests for that until the stop is collected.  */
      waitid (P_PID, lwp, &(siginfo_t){ 0 }, WSTOPPED | WNOHANG | __WALL);
      suits = accept_program (lwp);
    }

  if (suits)
    continue_thread (tracing, lwp, event, signal);
  else
    {
      restart_interrupted_call (lwp);
      ptrace (PTRACE_DETACH, lwp, NULL, event ? 0 : signal);
    }
}

static bool
peek (idtype_t type, pid_t id, int options, siginfo_t *info)
{
  info->si_pid = 0;
  return waitid (type, id, info, options | __WALL | WNOHANG | WNOWAIT) == 0
         && info->si_pid;
}

static void
resume (struct tracing *tracing, pid_t lwp, bool suits)
{
  siginfo_t stop;
  if (peek (P_PID, lwp, WSTOPPED, &stop) && stop.si_code == CLD_TRAPPED)
    end_stop (tracing, &stop, suits);
}

void
resume_thread (struct tracing *tracing, pid_t lwp)
{
  resume (tracing, lwp, true);
}

void
resume_process (struct tracing *tracing, pid_t pid)
{
  struct arena arena = { 0 };
  struct pids lwps = list_lwps (&arena, pid);
  if (classify_program (pid) != PROGRAM_ORDINARY)
    for (size_t i = 0; i < lwps.count; i++)
      resume (tracing, lwps.items[i], false);
  arena_clear (&arena);
}

/* Say what it means that LWP is about to get the signal NUMBER.  */
static struct event
judge_signal (struct tracing *tracing, pid_t lwp, int number)
{
  struct event event = { .kind = EVENT_ROUTINE };
  siginfo_t info;
  struct lwp_status thread, process;
  /* This first test spares most signals the look into /proc.  */
  if ((number != SIGTERM && !inspect_is_crash (0, number, SI_KERNEL, 0))
      || ptrace (PTRACE_GETSIGINFO, lwp, NULL, &info) != 0
      || !read_lwp_status (lwp, &thread)
      || !read_lwp_status (thread.process, &process))
    return event;

  bool was_sent = info.si_code <= 0;
  event.pid = thread.process;
  event.cause = (struct stop_request){
    .signalled = lwp,
    .signal = { number, info.si_code, was_sent ? info.si_pid : 0,
                was_sent ? 0 : (uintptr_t)info.si_addr }
  };
  if (number == SIGTERM)
    event.kind = EVENT_TERMINATION;
  else if (!inspect_is_crash (process.inner_lwp ? process.inner_lwp
                                                : event.pid,
                              number, info.si_code, event.cause.signal.sender))
    ;
  else if (has_signal (thread.caught_signals | thread.ignored_signals, number))
    tracing->last_fault = event.cause;
  else
    {
      event.kind = EVENT_CRASH;
      /* Fortran's and MPI's handlers print a message and raise the signal
         again, and the kernel does so if the stack has no room for a handler.
         Only the first has the address.  */
      if (tracing->last_fault.signalled == lwp
          && tracing->last_fault.signal.number == number
          && (was_sent || info.si_code == SI_KERNEL))
        event.cause = tracing->last_fault;
    }
  return event;
}

struct event
next_event (struct tracing *tracing)
{
  struct event event = { .kind = EVENT_ROUTINE };
  siginfo_t info;
  if (!peek (P_ALL, 0, WEXITED | WSTOPPED | WCONTINUED, &info))
    return (struct event){ .kind = EVENT_NONE };
  if (info.si_code == CLD_TRAPPED)
    {
      if (info.si_status >> 8 == 0)
        event = judge_signal (tracing, info.si_pid, info.si_status);
      if (event.kind == EVENT_ROUTINE)
        end_stop (tracing, &info, true);
      return event;
    }

  /* Collect the rest.  A process's real parent then hears of its end.  */
  int what = info.si_code == CLD_STOPPED     ? WSTOPPED
             : info.si_code == CLD_CONTINUED ? WCONTINUED
                                             : WEXITED;
  /* The first thread of a process is reported last.  */
  if (what == WEXITED && syscall (SYS_tgkill, info.si_pid, info.si_pid, 0) != 0
      && errno == ESRCH)
    tracing->ended_threads++;
  else if (what == WEXITED)
    {
      pay (tracing, 1);
      tracing->ended_threads = 0;
    }
  siginfo_t collected;
  waitid (P_PID, info.si_pid, &collected, what | __WALL | WNOHANG);
  if (info.si_pid == tracing->root && what == WEXITED)
    tracing->root_end = info;
  if (info.si_pid == tracing->root)
    tracing->root_is_stopped = what == WSTOPPED;
  return event;
}
