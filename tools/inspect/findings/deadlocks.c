/* Threads that will never go on.  */

#include "inspect/findings/deadlocks.h"

#include "inspect/findings/teams.h"
#include "inspect/views/activity.h"
#include "inspect/waits/openmp.h"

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
    {
      finding->cause = CAUSE_BARRIER_MISMATCH;
      finding->facts = read_divergences (first_root (finding)->omp->region);
    }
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
  struct region *region = first_root (finding)->omp->region;
  const char *start = SAY (target, "%s at different barriers of the %s",
                           threads_wait (target, finding->threads.count),
                           region_name (region));
  return SAY (target, "%s%s", with_waiters (target, finding, start),
              say_divergence (region, finding->facts));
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
