/* Stopping the threads of a live process, to read it.

   We attach with PTRACE_SEIZE, which sends no signal, and only ever peek at
   the threads' stops, so that a signal on its way to one stays with it.  */

#include "process/tracer.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/clock.h"
#include "process/proc.h"

#define POLL_SECONDS 50e-6
#define BRIEF_SECONDS 1e-3
/* When to give up on threads that do not stop, counted from the last that did:
   early if the kernel has them in a wait that nothing interrupts.  */
#define UNINTERRUPTIBLE_SECONDS 1
#define PATIENCE_SECONDS 20

struct tracer
{
  struct process *process;
  const struct stop_request *request;
  struct map seen;    /* The LWPs that we have come across.  */
  struct pids seized; /* Those that have not stopped yet.  */
  struct refusal refusal;
};

static void
seize (struct tracer *tracer, pid_t lwp)
{
  int cause = ptrace (PTRACE_SEIZE, lwp, NULL, NULL) == 0 ? 0 : errno;
  /* This also works if we were its tracer before.  */
  if (ptrace (PTRACE_INTERRUPT, lwp, NULL, NULL) == 0 || !cause)
    PUSH (&tracer->process->scratch, tracer->seized, lwp);
  else if (cause != ESRCH && !has_ended (lwp))
    tracer->refusal = (struct refusal){ cause, lwp };
}

/* Ask the threads that are new to us to stop.  Return whether there were any.
 */
static bool
seize_new_threads (struct tracer *tracer)
{
  const struct stop_request *request = tracer->request;
  struct process *process = tracer->process;
  struct pids lwps = list_lwps (&process->scratch, process->pid);
  bool found = false;
  for (size_t i = 0; i < lwps.count && !tracer->refusal.cause; i++)
    {
      pid_t lwp = lwps.items[i];
      if (map_get (&tracer->seen, lwp))
        continue;
      map_put (&process->scratch, &tracer->seen, lwp, tracer);
      if (!request->may_stop || request->may_stop (request->data, lwp))
        {
          seize (tracer, lwp);
          found = true;
        }
      else if (!has_ended (lwp))
        add_os_thread (process, lwp);
    }
  return found;
}

/* Return whether LWP is no longer our tracee, or has ended.  The first thread
   carries the exit status of the process, so it is never reaped here.  The
   others must be, or an exec would wait for ever.  */
static bool
reap (pid_t pid, pid_t lwp)
{
  siginfo_t info = { 0 };
  int options = WEXITED | WNOHANG | __WALL;
  if (waitid (P_PID, lwp, &info, options | WNOWAIT) != 0)
    return true;
  /* A tracer hears of stops even without asking.  */
  if (!info.si_pid || info.si_code == CLD_TRAPPED)
    return false;
  if (lwp != pid)
    waitid (P_PID, lwp, &info, options);
  return true;
}

/* Only a thread that has stopped gives its registers.  */
static bool
add_if_stopped (struct process *process, pid_t lwp)
{
  char bytes[MAX_REGISTERS * sizeof (uint64_t)];
  struct iovec registers = { bytes, sizeof bytes };
  if (ptrace (PTRACE_GETREGSET, lwp, NT_PRSTATUS, &registers) != 0)
    return false;
  struct os_thread *thread = add_os_thread (process, lwp);
  decode_registers (process, thread, bytes, registers.iov_len);
  uintptr_t set = process->cpu ? process->cpu->thread_pointer_set : 0;
  registers.iov_len = sizeof bytes;
  if (set && ptrace (PTRACE_GETREGSET, lwp, set, &registers) == 0)
    decode_thread_pointer (process, thread, bytes, registers.iov_len);
  return true;
}

static void
add_unstoppable_thread (struct process *process, pid_t lwp, char state)
{
  /* Once out of the kernel, it will stop before it can change anything.  */
  add_os_thread (process, lwp)->ids.running = state != 'D';
  WARN (process, "LWP %d %s, so its stack is unknown.", lwp,
        state == 'D' ? "is in an uninterruptible wait in the kernel"
                     : "does not stop");
}

/* Deal with LWP, for which we have waited QUIET seconds without any news, or
   return false to wait longer.  */
static bool
settle (struct process *process, pid_t lwp, double quiet)
{
  if (add_if_stopped (process, lwp) || reap (process->pid, lwp))
    return true;
  if (quiet < UNINTERRUPTIBLE_SECONDS)
    return false;

  struct lwp_status status;
  read_lwp_status (lwp, &status);
  /* A first thread that ends before the others is not reported by waitid.  */
  if (status.state == 'Z')
    return true;
  if (status.state != 'D' && quiet < PATIENCE_SECONDS)
    return false;
  add_unstoppable_thread (process, lwp, status.state);
  return true;
}

static void
await_stops (struct tracer *tracer)
{
  struct pids *seized = &tracer->seized;
  for (double progress = now (); seized->count;)
    {
      double quiet = now () - progress;
      size_t left = 0;
      /* They stop in about the order in which they were asked to, so while
         there is news, it is a waste to look past the first that has not.  */
      for (size_t i = 0; i < seized->count; i++)
        if ((left && quiet < BRIEF_SECONDS)
            || !settle (tracer->process, seized->items[i], quiet))
          seized->items[left++] = seized->items[i];
      if (left < seized->count)
        progress = now ();
      else
        sleep_for (POLL_SECONDS + quiet / 10);
      seized->count = left;
    }
}

/* This is quicker than listing them once more.  */
static bool
has_all_threads (const struct process *process)
{
  struct lwp_status status;
  return process->threads.count && read_lwp_status (process->pid, &status)
         && status.threads == process->threads.count;
}

struct reaper
{
  pid_t pid;
  sem_t done;
};

/* An exec waits for us to reap the threads that it kills, and meanwhile holds
   up PTRACE_SEIZE.  So another thread than the tracer looks out for those.  */
static void *
run_reaper (void *data)
{
  struct reaper *reaper = data;
  while (
      sem_timedwait (&reaper->done, &(struct timespec){ time (NULL) + 2, 0 })
      != 0)
    {
      struct arena arena = { 0 };
      struct pids lwps = list_lwps (&arena, reaper->pid);
      for (size_t i = 0; i < lwps.count; i++)
        reap (reaper->pid, lwps.items[i]);
      arena_clear (&arena);
    }
  return NULL;
}

struct refusal
stop_threads (struct process *process, const struct stop_request *request)
{
  struct reaper reaper = { .pid = process->pid };
  sem_init (&reaper.done, 0, 0);
  pthread_t thread;
  int failure = pthread_create (&thread, NULL, run_reaper, &reaper);
  if (failure)
    return (struct refusal){ failure, 0 };

  /* Only a running thread can start another.  */
  struct tracer tracer = { .process = process, .request = request };
  while (!has_all_threads (process) && seize_new_threads (&tracer)
         && !tracer.refusal.cause)
    await_stops (&tracer);
  sem_post (&reaper.done);
  pthread_join (thread, NULL);
  sem_destroy (&reaper.done);
  FOR_EACH (struct os_thread, stopped, process->threads)
    if (stopped->ids.lwp == (uint64_t)request->signalled)
      stopped->signal = request->signal;
  return tracer.refusal;
}

struct visit
{
  struct process *process;
  void (*read) (struct process *);
  pid_t tracer;
  struct refusal refusal;
};

static void *
run_visit (void *data)
{
  struct visit *visit = data;
  visit->tracer = syscall (SYS_gettid);
  visit->refusal = stop_threads (visit->process, &(struct stop_request){ 0 });
  if (!visit->refusal.cause)
    visit->read (visit->process);
  return NULL;
}

/* We never detach.  The tracing is done by a thread of our own, and when that
   ends, the kernel lets every tracee go on as it was, running or stopped.  The
   same happens if we are killed, and also frees threads that never stopped,
   which PTRACE_DETACH could not.  */
struct refusal
while_stopped (struct process *process, void (*read) (struct process *))
{
  /* Being suspended now would leave the process stopped.  */
  sigset_t suspension, before;
  sigemptyset (&suspension);
  sigaddset (&suspension, SIGTSTP);
  pthread_sigmask (SIG_BLOCK, &suspension, &before);
  struct visit visit = { .process = process, .read = read };
  pthread_t thread;
  int failure = pthread_create (&thread, NULL, run_visit, &visit);
  if (!failure)
    {
      pthread_join (thread, NULL);
      /* The kernel ends a join before it releases the tracees, and until then
         it would refuse the next tracer.  */
      while (syscall (SYS_tgkill, getpid (), visit.tracer, 0) == 0)
        sleep_for (POLL_SECONDS);
    }
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return failure ? (struct refusal){ failure, 0 } : visit.refusal;
}
