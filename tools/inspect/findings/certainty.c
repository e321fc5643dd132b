/* How sure a deadlock is.  The wait-for graph takes it that a lock is released
   only by its holder, and knows nothing of signal handlers.  */

#include "inspect/findings/certainty.h"

#include <signal.h>

#include "inspect/model/facts.h"
#include "inspect/model/registers.h"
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
catches (struct inspect_target *target, uint64_t signals)
{
  return caught_signals (target) & signals;
}

/* Whether THREAD, which waits in OpenMP, may still run some of the program's
   code: a signal handler, or a task that it is just taking.  */
static bool
may_stir (struct inspect_target *target, struct thread *thread)
{
  return !is_at_rest (target, thread)
         && ((!thread->wait->kind->is_lock
              && target->state.snapshot->has_loose_task)
             || is_in_signal_handler (target, thread));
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
      if (goes_on && !is_library_thread (target, thread))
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

/* The graph credits an event with being fulfilled, and gives no edge to a wait
   that the runtime cannot explain.  Neither helps if all threads sleep.  */
static void
weigh_universal_sleep (struct inspect_target *target)
{
  struct list *findings = &target->state.snapshot->findings;
  FOR_EACH (struct finding, finding, *findings)
    if (finding->kind != KIND_WAITING)
      return;
  if (target->state.damage || target->state.snapshot->moving
      || !all_are_at_rest (target))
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
