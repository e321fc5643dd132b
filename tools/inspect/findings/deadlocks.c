/* Threads that will never go on, and how sure that is.  */

#include "inspect/findings/deadlocks.h"

#include <signal.h>

#include "inspect/model/facts.h"
#include "inspect/model/registers.h"
#include "inspect/views/activity.h"
#include "inspect/waits/openmp.h"

#define SIGNAL_BIT(number) (UINT64_C (1) << ((number)-1))

/* The signals by which timers and other programs make a process go on.  The C
   library keeps the first two real-time signals, 32 and 33, for itself.  */
#define WORK_SIGNALS                                                          \
  (SIGNAL_BIT (SIGALRM) | SIGNAL_BIT (SIGVTALRM) | SIGNAL_BIT (SIGUSR1)       \
   | SIGNAL_BIT (SIGUSR2) | SIGNAL_BIT (SIGIO) | -SIGNAL_BIT (34))
/* Those that a server may sleep for, on a semaphore that its handler posts. */
#define CONTROL_SIGNALS                                                       \
  (SIGNAL_BIT (SIGHUP) | SIGNAL_BIT (SIGINT) | SIGNAL_BIT (SIGTERM)           \
   | SIGNAL_BIT (SIGCHLD))

static bool
is_stuck (const struct graph *graph, const struct thread *thread)
{
  return !graph->nodes[thread->node].possible;
}

static bool
is_awaited (const struct graph *graph, const struct thread *thread)
{
  return graph->nodes[thread->node].first_in;
}

/* Whether all of THREADS wait at the barriers of one region.  */
static bool
at_different_barriers (const struct list *threads)
{
  const struct thread *first = threads->items[0];
  FOR_EACH (struct thread, thread, *threads)
    if (!waits_in_openmp (thread) || !is_barrier_wait (thread->omp->wait.kind)
        || thread->omp->region != first->omp->region)
      return false;
  return threads->count > 1;
}

static bool
is_in_a_team (const struct thread *thread)
{
  return thread->omp && thread->omp->in_team
         && (!thread->omp->region || thread->omp->region->info.size > 1);
}

/* Return whether THREAD, which will never go on, is a cause of that.  If so,
   set *CAUSE, and *KEY to what it shares with the rest of the cause.  */
static bool
causes_deadlock (const struct graph *graph, const struct thread *thread,
                 enum cause *cause, uint64_t *key)
{
  const struct wait *wait = thread->wait;
  *key = graph->nodes[thread->node].cycle;
  if (thread->gone)
    {
      *cause = CAUSE_ENDED_THREAD;
      return is_awaited (graph, thread) || is_in_a_team (thread);
    }
  if (!thread->blocked)
    return false;
  if (*key)
    *cause = CAUSE_CYCLE;
  else if (wait->holder_status == HOLDER_INVALID)
    *cause = CAUSE_UNINITIALIZED_LOCK;
  else if (wait->holder_status == HOLDER_REFUSED)
    *cause = CAUSE_REFUSED_LOCK;
  else if (wait->holder_status == HOLDER_ENDED)
    *cause = CAUSE_ENDED_HOLDER, *key = wait->object;
  else if (wait->holder && is_idle (wait->holder) && wait->kind->held_by)
    *cause = CAUSE_IDLE_HOLDER, *key = wait->object;
  else
    return false;
  return true;
}

/* Make a finding of the threads that are stuck because nobody is left to wake
   them.  Pools of threads sleep in the same way, so those that hold nobody up
   are named only if there is nothing else to say.  */
static void
find_sleepers (struct inspect_target *target, struct graph *graph)
{
  struct list sleepers = { 0 }, suspects = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->blocked && is_stuck (graph, thread)
        && waits_for_anybody (thread))
      {
        PUSH (&target->scratch, sleepers, thread);
        if (thread->wait->kind->is_lock || is_awaited (graph, thread))
          PUSH (&target->scratch, suspects, thread);
      }
  if (!suspects.count && !target->state.snapshot->findings.count)
    suspects = sleepers;
  if (!suspects.count)
    return;
  struct finding *finding = add_finding (target, CAUSE_ALL_ASLEEP);
  FOR_EACH (struct thread, thread, suspects)
    add_root (target, finding, thread);
  claim_waiters (target, graph, finding);
}

/* Whether the THREADS that are gone were parked in a pool of GCC's libgomp
   when the process was forked.  */
static bool
were_lost_in_fork (struct inspect_target *target, const struct list *threads)
{
  FOR_EACH (struct thread, thread, *threads)
    if (!thread->omp->runtime->stock
        || thread->omp->info.state != ompt_state_idle)
      return false;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->listed && thread->omp && thread->omp->info.is_worker
        && thread->omp->region
               == ((struct thread *)threads->items[0])->omp->region)
      return false;
  return true;
}

/* Give FINDING a more telling cause, or advice, by all of its roots.  */
static void
refine (struct inspect_target *target, struct finding *finding)
{
  if (finding->cause == CAUSE_CYCLE
      && at_different_barriers (&finding->threads))
    finding->cause = CAUSE_BARRIER_MISMATCH;
  else if (finding->cause == CAUSE_ENDED_THREAD
           && were_lost_in_fork (target, &finding->threads))
    {
      finding->cause = CAUSE_LOST_IN_FORK;
      finding->advice
          = "GCC's libgomp does not survive fork.  Start the child afresh (in "
            "Python, with multiprocessing's 'spawn' or 'forkserver' method), "
            "or fork before the first parallel region, or set "
            "OMP_NUM_THREADS=1, or use 'gompd run', whose runtime does.";
    }
  else if (finding->cause == CAUSE_ENDED_HOLDER
           && is_held_from_before_fork (target, first_root (finding)->wait))
    finding->advice
        = "After fork, only the calling thread exists in the "
          "child.  Take the lock around it with pthread_atfork, or "
          "start the child afresh.";
}

void
find_deadlocks (struct inspect_target *target, struct graph *graph)
{
  struct groups causes = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      enum cause cause;
      uint64_t key[2];
      if (!is_stuck (graph, thread)
          || !causes_deadlock (graph, thread, &cause, &key[0]))
        continue;
      key[1] = cause;
      struct group *group
          = group_for (&target->state.arena, &causes, key, sizeof key);
      if (!group->data)
        group->data = add_finding (target, cause);
      add_root (target, group->data, thread);
    }
  FOR_EACH (struct group, group, causes.all)
    {
      struct finding *finding = group->data;
      refine (target, finding);
      claim_waiters (target, graph, finding);
    }
  find_sleepers (target, graph);
}

static bool
catches (struct inspect_target *target, uint64_t signals)
{
  return caught_signals (target) & signals;
}

/* Whether any of the program's code may run again.  */
static bool
something_can_act (struct inspect_target *target)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      bool goes_on
          = thread->blocked
                ? thread->wait->open_ended
                : !is_idle (thread) && !thread->gone
                      && system_call_of (target, thread)->kind != CALL_PAUSE;
      if (goes_on && !is_mpi_helper (target, thread))
        return true;
    }
  FOR_EACH (struct thread, thread, target->state.threads)
    if (waits_in_openmp (thread) && may_stir (target, thread))
      return true;
  return catches (target, WORK_SIGNALS);
}

/* Whether FINDING's threads wait for several locks in a cycle.  A program that
   uses a lock as a semaphore does not look like that.  */
static bool
is_lock_order_inversion (const struct finding *finding)
{
  uint64_t lock = 0;
  FOR_EACH (struct thread, thread, finding->threads)
    if (thread->blocked && thread->wait->kind->is_lock)
      {
        if (lock && lock != thread->wait->object)
          return finding->cause == CAUSE_CYCLE;
        lock = thread->wait->object;
      }
  return false;
}

/* What could end THREAD's wait in FINDING after all, given that some code may
   still run; or null.  */
static const char *
doubt_about (const struct thread *thread, bool is_inversion)
{
  const struct wait *wait = thread->wait;
  if (!thread->blocked)
    return NULL;
  if (wait->holder_status == HOLDER_LIKELY)
    return "another thread is the holder, which is not recorded";
  if (!wait->kind->may_be_semaphore || is_inversion)
    return NULL;
  return "another thread or a signal handler releases a lock that it does not "
         "hold";
}

/* Whether a signal handler might end a sleep of all threads.  None leaves a
   critical, and only a semaphore or an event waits for CONTROL_SIGNALS.  */
static bool
handler_may_wake (struct inspect_target *target, const struct finding *finding)
{
  uint64_t signals
      = finding->cause == CAUSE_EVENT ? WORK_SIGNALS | CONTROL_SIGNALS : 0;
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      const struct wait_kind *kind = thread->wait->kind;
      if (!thread->blocked || !waits_for_anybody (thread))
        continue;
      if (kind->may_be_semaphore || !kind->is_lock)
        signals |= WORK_SIGNALS;
      if (kind->may_be_semaphore && !kind->is_lock)
        signals |= CONTROL_SIGNALS;
    }
  return signals && catches (target, signals);
}

static bool
all_are_asleep (struct inspect_target *target)
{
  const struct state *state = &target->state;
  /* These are the likeliest to be awake, and their registers are at hand.  */
  FOR_EACH (struct thread, thread, state->threads)
    if (!thread->blocked && !thread->omp && !is_asleep (target, thread))
      return false;
  FOR_EACH (struct thread, thread, state->threads)
    if (!is_at_rest (target, thread))
      return false;
  return state->threads.count && !state->damage && !state->snapshot->moving;
}

/* The graph credits an event with being fulfilled, and gives no edge to a wait
   that the runtime cannot explain.  Neither helps if all threads sleep.  */
static void
weigh_universal_sleep (struct inspect_target *target)
{
  struct list *findings = &target->state.snapshot->findings;
  FOR_EACH (struct finding, finding, *findings)
    if (finding->kind != KIND_WAITING)
      return;
  if (!all_are_asleep (target))
    return;
  struct finding *event = findings->count ? findings->items[0] : NULL;
  if (event && event->cause == CAUSE_EVENT)
    {
      if (!handler_may_wake (target, event))
        event->kind = KIND_DEADLOCK;
      return;
    }
  findings->count = 0;
  struct finding *finding = add_finding (target, CAUSE_ALL_ASLEEP);
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      thread->finding = NULL;
      thread->is_root = false;
      if (!is_idle (thread) && !thread->gone)
        add_root (target, finding, thread);
    }
  if (!finding->threads.count)
    findings->count = 0;
}

static void
call_likely (struct finding *finding, const char *unless)
{
  finding->kind = KIND_LIKELY_DEADLOCK;
  finding->unless = unless;
}

void
weigh_deadlocks (struct inspect_target *target, struct graph *graph)
{
  weigh_universal_sleep (target);
  const struct list *findings = &target->state.snapshot->findings;
  struct list doubted = { 0 };
  FOR_EACH (struct finding, finding, *findings)
    if (finding->cause == CAUSE_ALL_ASLEEP)
      {
        if (handler_may_wake (target, finding))
          call_likely (finding, "a signal handler does so");
      }
    else if (finding->kind == KIND_DEADLOCK && first_root (finding)->gone
             && !finding->waiters.count)
      call_likely (finding, "the rest of the team ends the program first");
    else if (finding->kind == KIND_DEADLOCK)
      {
        bool is_inversion = is_lock_order_inversion (finding);
        FOR_EACH (struct thread, thread, finding->threads)
          if (doubt_about (thread, is_inversion))
            PUSH (&target->scratch, doubted, thread);
      }
  if (!doubted.count || !something_can_act (target))
    return;

  /* A deadlock stands if a cycle is left in it without the doubted waits.  */
  FOR_EACH (struct thread, thread, doubted)
    graph->nodes[thread->node].missing = 0;
  graph_propagate (graph);
  graph_find_cycles (graph);
  struct map weighed = { 0 };
  FOR_EACH (struct thread, thread, doubted)
    {
      struct finding *finding = thread->finding;
      if (map_get (&weighed, (uintptr_t)finding))
        continue;
      map_put (&target->scratch, &weighed, (uintptr_t)finding, finding);
      bool stands = false;
      FOR_EACH (struct thread, root, finding->threads)
        stands |= graph->nodes[root->node].cycle != 0;
      if (!stands)
        call_likely (finding, doubt_about (thread, false));
    }
}

const char *
say_cycle (struct inspect_target *target, const struct finding *finding)
{
  size_t count = finding->threads.count;
  return with_waiters (target, finding,
                       SAY (target, "%s for %s", threads_wait (target, count),
                            count == 1 ? "itself" : "each other"));
}

const char *
say_barrier_mismatch (struct inspect_target *target,
                      const struct finding *finding)
{
  return with_waiters (target, finding,
                       SAY (target, "%s at different barriers of the %s",
                            threads_wait (target, finding->threads.count),
                            region_name (first_root (finding)->omp->region)));
}

const char *
say_lost_holder (struct inspect_target *target, const struct finding *finding)
{
  return with_waiters (
      target, finding,
      SAY (target, "%s %s, whose holder %s without releasing it",
           threads_wait (target, finding->threads.count),
           wait_phrase (target, first_root (finding)->wait),
           finding->cause == CAUSE_IDLE_HOLDER ? "has left its region"
           : is_held_from_before_fork (target, first_root (finding)->wait)
               ? "was left behind by fork, or has ended,"
               : "has ended"));
}

const char *
say_uninitialized_lock (struct inspect_target *target,
                        const struct finding *finding)
{
  return with_waiters (target, finding,
                       SAY (target,
                            "%s for a lock that nobody holds: it was never "
                            "initialized, or has been overwritten",
                            threads_wait (target, finding->threads.count)));
}

const char *
say_refused_lock (struct inspect_target *target, const struct finding *finding)
{
  return with_waiters (target, finding,
                       SAY (target,
                            "%s for a mutex with priority inheritance, which "
                            "the kernel has found can never be had",
                            threads_wait (target, finding->threads.count)));
}

const char *
say_lost_in_fork (struct inspect_target *target, const struct finding *finding)
{
  size_t count = finding->threads.count;
  return SAY (target,
              "this is a forked child, and it waits%s for %zu worker%s that "
              "%s lost in the fork; the runtime is %s",
              finding->waiters.count
                  ? in_location (target, finding->waiters.items[0])
                  : "",
              count, plural (count), count == 1 ? "was" : "were",
              file_name (first_root (finding)->omp->runtime->module));
}

const char *
say_ended_thread (struct inspect_target *target, const struct finding *finding)
{
  const struct thread *first = first_root (finding);
  bool one = finding->threads.count == 1;
  /* Our runtime notices a fork.  */
  bool alone
      = target->state.threads_by_id.count == 1 && first->omp->runtime->stock;
  const char *start
      = SAY (target, "%s %s gone, %skilled or ended by pthread_exit",
             one ? thread_name (target, first, true)
                 : thread_names (target, &finding->threads),
             one ? "is" : "are", alone ? "lost in a fork, " : "");
  if (!finding->waiters.count)
    return SAY (target, "%s, so that the region cannot end", start);
  return SAY (target, "%s, and %s for %s", start,
              threads_wait (target, finding->waiters.count),
              one ? "it" : "them");
}

const char *
say_all_asleep (struct inspect_target *target, const struct finding *finding)
{
  const struct thread *first = first_root (finding);
  const char *what = first->blocked ? wait_phrase (target, first->wait) : NULL;
  FOR_EACH (struct thread, thread, finding->threads)
    if (what && (!thread->blocked || thread->wait->kind != first->wait->kind))
      what = NULL;
    else if (what && thread->wait->object != first->wait->object)
      what = first->wait->kind->summary;
  const char *start = with_waiters (
      target, finding,
      SAY (target, "%s%s%s", threads_wait (target, finding->threads.count),
           what ? " " : "", what ? what : ""));
  return SAY (target, "%s, and no thread is left to end %s", start,
              finding->threads.count == 1 ? "that wait" : "those waits");
}
