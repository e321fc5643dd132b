/* Watching a program until it ends, deadlocks or runs out of time.

   One thread does everything, since ptrace ties each tracee to one thread.  So
   whenever we wait, we do it in serve_until, which lets stopped tracees go on
   and passes on signals.  */

#include "cli/watch/watcher.h"

#include <error.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/watch/reports.h"
#include "process/clock.h"
#include "process/live.h"
#include "report/progress.h"

/* A deadlock shows in three looks at most.  */
#define LOOK_SECONDS 1.0
/* Suspects that have not been read by then wait for the next look.  */
#define READING_SECONDS 0.2
/* How soon to look for threads that are not traced, if some were let go.  The
   search gets no more than a small share of the time.  */
#define RETRACE_SECONDS 0.1
#define SEARCH_SHARE 0.002

/* After the timeout, for the judgement of progress.  */
#define SAMPLING_SECONDS 1.0
#define SAMPLE_PAUSE_SECONDS 0.02

/* How long after the program we may get a SIGTERM that is meant for both.  */
#define TERMINATION_SECONDS 0.05
/* MPI launchers kill all ranks when one ends, and the watchers of the others
   need time for their reports.  */
#define RANK_GRACE_SECONDS 3.0
/* From SIGTERM to SIGKILL, and from that to giving up.  */
#define END_SECONDS 2.0
#define END_POLL_SECONDS 0.01

/* A stream of events must not keep us from signals and deadlines.  */
#define MAX_EVENTS_AT_ONCE 4096
/* Test suites crash children on purpose, and each report takes time.  */
#define MAX_CRASH_REPORTS 20
/* An open process costs memory and files, but is quicker to read again.  */
#define MAX_OPEN_PROCESSES 8

static struct timespec
to_timespec (double seconds)
{
  seconds = seconds > 0 ? seconds : 0;
  return (struct timespec){ seconds, (seconds - (time_t)seconds) * 1e9 };
}

/* Reports that take one reading.  */

static void
report_crash (struct watcher *watcher, const struct event *event)
{
  struct watched *member = ensure_member (&watcher->tree, event->pid);
  if (member->has_crashed
      || (event->pid != watcher->tracing.root
          && watcher->crashes++ >= MAX_CRASH_REPORTS))
    return;
  member->has_crashed = true;
  watcher->has_reported |= event->pid == watcher->tracing.root;
  struct report report;
  begin_report (&report, watcher, 1, NULL);
  add_to_report (&report, read_member (watcher, member, &event->cause), NULL);
  end_report (&report);
  close_member (member);
}

/* No process goes on before all have been read, or it might end first.  */
static void
report_termination (struct watcher *watcher)
{
  struct tree *tree = &watcher->tree;
  struct report report;
  watcher->has_reported = true;
  update_tree (tree);
  begin_report (&report, watcher, tree->members.count,
                "Terminated by SIGTERM.");
  FOR_EACH (struct watched, member, tree->members)
    {
      add_to_report (&report, read_member (watcher, member, NULL), NULL);
      close_member (member);
    }
  end_report (&report);
}

/* Events and signals.  */

static void
handle_signal (struct watcher *watcher, const siginfo_t *info)
{
  int signal = info->si_signo;
  if (signal == SIGCHLD)
    return;
  if (signal == RELEASE_SIGNAL && info->si_code == SI_QUEUE)
    {
      release_process (&watcher->tracing, info->si_value.sival_int);
      return;
    }
  if (signal == SIGTERM && !watcher->has_reported)
    report_termination (watcher);

  bool stops = signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
  if (!watcher->child.pid)
    {
      /* The signal is for us alone.  If we stopped, so would the tracees.  */
      if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP
          || signal == SIGQUIT)
        obey_signal (signal);
      return;
    }
  pass_signal_on (&watcher->child, info);
  if (stops || signal == SIGCONT)
    watcher->stop_signal = stops ? signal : 0;
}

/* Wait up to SECONDS for a signal in SET, and handle it.  */
static void
await_signal (struct watcher *watcher, const sigset_t *set, double seconds)
{
  siginfo_t info;
  struct timespec limit = to_timespec (seconds);
  if (sigtimedwait (set, &info, &limit) > 0)
    handle_signal (watcher, &info);
}

/* A scheduler sends SIGTERM to every process, and may reach the program before
   us.  Hold it up briefly then, so that there is something to report on.  */
static void
expect_termination (struct watcher *watcher, const struct event *event)
{
  struct lwp_status sender;
  read_lwp_status (event->cause.signal.sender, &sender);
  bool is_internal = sender.tracer == getpid ()
                     || find_member (&watcher->tree, sender.process);
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, SIGTERM);
  if (!watcher->has_reported)
    await_signal (watcher, &set, is_internal ? 0 : TERMINATION_SECONDS);
}

/* Return whether there was any event.  */
static bool
handle_event (struct watcher *watcher)
{
  struct event event = next_event (&watcher->tracing);
  if (event.kind == EVENT_CRASH)
    report_crash (watcher, &event);
  else if (event.kind == EVENT_TERMINATION)
    expect_termination (watcher, &event);
  else
    return event.kind != EVENT_NONE;
  resume_thread (&watcher->tracing, event.cause.signalled);
  return true;
}

/* Deal with what has happened; or else wait for more, until DEADLINE.  */
static void
serve (struct watcher *watcher, double deadline)
{
  int left = MAX_EVENTS_AT_ONCE;
  while (left && handle_event (watcher))
    left--;
  /* Our shell waits for us to stop.  */
  if (watcher->stop_signal && watcher->tracing.root_is_stopped)
    {
      obey_signal (watcher->stop_signal);
      watcher->stop_signal = 0;
    }
  /* While sigtimedwait sleeps, /proc does not show RELEASE_SIGNAL as blocked,
     and nobody would dare to send it.  */
  struct timespec limit
      = to_timespec (left == MAX_EVENTS_AT_ONCE ? deadline - now () : 0);
  sigset_t all;
  sigfillset (&all);
  if (ppoll (&(struct pollfd){ .fd = watcher->signal_fd, .events = POLLIN }, 1,
             &limit, NULL)
      > 0)
    await_signal (watcher, &all, 0);
}

static void
serve_until (struct watcher *watcher, double deadline)
{
  do
    serve (watcher, deadline);
  while (now () < deadline);
}

/* The members, in a list that lasts while serve changes the tree.  */
static struct pids
list_members (struct watcher *watcher, struct arena *arena)
{
  struct pids pids = { 0 };
  FOR_EACH (struct watched, member, watcher->tree.members)
    PUSH (arena, pids, member->pid);
  return pids;
}

/* Deadlocks and timeouts.  */

static int
verdict_on (const struct process *process)
{
  return process->error ? 0 : inspect_verdict (process->target);
}

/* Stop all threads only once those that wait have shown a likely deadlock.  */
static bool
has_deadlocked (struct watcher *watcher, struct watched *member)
{
  struct process *process = open_member (member);
  read_traced (process, &(struct stop_request){ .may_stop = seems_to_wait,
                                                .data = &member->suspicion });
  resume_process (&watcher->tracing, member->pid);
  /* Another tracer, say, may be gone by the next look.  */
  if (process->error)
    postpone (&member->suspicion);
  return verdict_on (process) & (INSPECT_DEADLOCK | INSPECT_LIKELY_DEADLOCK)
         && verdict_on (read_member (watcher, member, NULL))
                & INSPECT_DEADLOCK;
}

/* In an MPI job, the other ranks are part of the story.  */
static void
report_deadlock (struct watcher *watcher, struct watched *deadlocked)
{
  struct tree *tree = &watcher->tree;
  bool is_job = deadlocked->process->rank >= 0;
  struct report report;
  begin_report (&report, watcher, is_job ? tree->members.count : 1, NULL);
  add_to_report (&report, deadlocked->process, NULL);
  FOR_EACH (struct watched, member, tree->members)
    if (is_job && member != deadlocked)
      {
        struct process *process = read_member (watcher, member, NULL);
        if (process->rank >= 0)
          add_to_report (&report, process, NULL);
        close_member (member);
      }
  end_report (&report);
}

/* Reading hundreds of processes takes seconds, so the likeliest come first. */
static struct pids
list_suspects (struct watcher *watcher, struct arena *arena)
{
  struct pids likely = { 0 }, others = { 0 };
  FOR_EACH (struct watched, member, watcher->tree.members)
    if (!member->has_crashed && is_suspect (&member->suspicion, member->pid))
      {
        struct pids *list = member->suspicion.all_wait ? &likely : &others;
        PUSH (arena, *list, member->pid);
      }
  for (size_t i = 0; i < others.count; i++)
    PUSH (arena, likely, others.items[i]);
  return likely;
}

/* Report the first deadlock, and return whether there was one.  */
static bool
look_for_deadlock (struct watcher *watcher)
{
  struct arena arena = { 0 };
  struct pids pids = list_suspects (watcher, &arena);
  size_t open = 0;
  FOR_EACH (struct watched, member, watcher->tree.members)
    open += member->process != NULL;
  bool found = false;
  double end = now () + READING_SECONDS;
  for (size_t i = 0; i < pids.count && !found; i++)
    {
      struct watched *member = ensure_member (&watcher->tree, pids.items[i]);
      if (now () > end)
        {
          postpone (&member->suspicion);
          continue;
        }
      bool was_open = member->process;
      found = has_deadlocked (watcher, member);
      if (found)
        report_deadlock (watcher, member);
      else
        {
          if (!was_open && ++open > MAX_OPEN_PROCESSES)
            close_member (member);
          serve (watcher, 0);
        }
    }
  arena_clear (&arena);
  return found;
}

static void
take_sample (struct watcher *watcher, struct pids pids,
             struct progress **progress)
{
  for (size_t i = 0; i < pids.count; i++)
    {
      struct watched *member = ensure_member (&watcher->tree, pids.items[i]);
      struct process *process = read_member (watcher, member, NULL);
      if (!process->error)
        progress_add (progress[i], process);
    }
}

static void
report_timeout (struct watcher *watcher)
{
  struct arena arena = { 0 };
  watcher->has_reported = true;
  update_tree (&watcher->tree);
  struct pids pids = list_members (watcher, &arena);
  struct progress **progress
      = NEW_ARRAY (&arena, struct progress *, pids.count);
  for (size_t i = 0; i < pids.count; i++)
    progress[i] = progress_new ();

  take_sample (watcher, pids, progress);
  for (double end = now () + SAMPLING_SECONDS; now () < end;)
    {
      serve_until (watcher, now () + SAMPLE_PAUSE_SECONDS);
      take_sample (watcher, pids, progress);
    }

  struct report report;
  begin_report (
      &report, watcher, pids.count,
      arena_format (&arena, "Timed out after %g s.", watcher->timeout));
  for (size_t i = 0; i < pids.count; i++)
    {
      struct watched *member = ensure_member (&watcher->tree, pids.items[i]);
      add_to_report (&report, member->process, progress[i]);
      progress_free (progress[i]);
    }
  end_report (&report);
  arena_clear (&arena);
}

/* The end.  */

/* Send SIGNAL to every member, also to new ones, until none is left.  */
static void
signal_tree (struct watcher *watcher, int signal)
{
  struct arena arena = { 0 };
  struct map signalled = { 0 };
  struct tree *tree = &watcher->tree;
  for (double end = now () + END_SECONDS; now () < end;)
    {
      update_tree (tree);
      if (!tree->members.count)
        break;
      FOR_EACH (struct watched, member, tree->members)
        if (!map_get (&signalled, member->pid))
          {
            map_put (&arena, &signalled, member->pid, tree);
            /* What it does now is not its fault.  */
            member->has_crashed = true;
            struct lwp_status status;
            read_lwp_status (member->pid, &status);
            kill (member->pid, signal);
            if (status.state == 'T' || status.state == 't')
              kill (member->pid, SIGCONT);
          }
      serve_until (watcher, now () + END_POLL_SECONDS);
    }
  arena_clear (&arena);
}

static int
give_up (struct watcher *watcher, int status)
{
  const struct watched *root
      = find_member (&watcher->tree, watcher->tracing.root);
  bool is_rank = root && root->process && root->process->rank >= 0;
  watcher->has_reported = true;
  serve_until (watcher, is_rank ? now () + RANK_GRACE_SECONDS : 0);
  if (!watcher->keep)
    {
      signal_tree (watcher, SIGTERM);
      signal_tree (watcher, SIGKILL);
      serve (watcher, 0);
    }
  dismiss_witness (&watcher->child);
  return status;
}

static int
end_as_program (struct watcher *watcher)
{
  const siginfo_t *end = &watcher->tracing.root_end;
  int signal = end->si_status;
  dismiss_witness (&watcher->child);
  if (end->si_code == CLD_EXITED)
    return end->si_status;
  bool is_crash = inspect_is_crash (0, signal, SI_KERNEL, 0);
  if (is_crash && !watcher->has_reported)
    error (0, 0, "process %d got a fatal signal (%s), but there is no report",
           end->si_pid, strsignal (signal));
  /* A shell ends its loop or script only if its child has died of Ctrl-C.  */
  if (!is_crash && watcher->child.pid)
    obey_signal (signal);
  return 128 + signal;
}

/* Return when to do this again.  */
static double
trace_tree (struct watcher *watcher)
{
  double start = now ();
  update_tree (&watcher->tree);
  watcher->tracing.has_gaps = false;
  FOR_EACH (struct watched, member, watcher->tree.members)
    trace_process (&watcher->tracing, member->pid);
  double pause = (now () - start) / SEARCH_SHARE;
  return now () + (pause > RETRACE_SECONDS ? pause : RETRACE_SECONDS);
}

static double
earlier (double a, double b)
{
  return a < b ? a : b;
}

int
watch (struct watcher *watcher)
{
  struct tracing *tracing = &watcher->tracing;
  double deadline = watcher->timeout ? now () + watcher->timeout : INFINITY;
  double next_look = watcher->child.pid ? now () + LOOK_SECONDS : 0;
  double next_trace = 0;
  sigset_t all;
  sigfillset (&all);
  watcher->signal_fd = signalfd (-1, &all, SFD_CLOEXEC);
  while (!tracing->root_end.si_pid)
    {
      double time = now ();
      if (time >= deadline)
        {
          report_timeout (watcher);
          return give_up (watcher, EXIT_TIMEOUT);
        }
      if (time >= next_look || (tracing->has_gaps && time >= next_trace))
        next_trace = trace_tree (watcher);
      if (time >= next_look)
        {
          if (look_for_deadlock (watcher))
            return give_up (watcher, EXIT_DEADLOCK);
          next_look = now () + LOOK_SECONDS;
        }
      serve (watcher, earlier (earlier (deadline, next_look),
                               tracing->has_gaps ? next_trace : INFINITY));
      if (!watcher->child.pid && !tracing->root_end.si_pid
          && !find_member (&watcher->tree, tracing->root))
        {
          error (0, 0, "process %d has ended, with an unknown exit status",
                 tracing->root);
          return EXIT_SUCCESS;
        }
    }
  return end_as_program (watcher);
}
