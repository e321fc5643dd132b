/* Threads that wait, but not provably for good.  */

#include "inspect/findings/waiting.h"

#include <inttypes.h>

#include "inspect/stacks/libraries.h"
#include "inspect/stacks/location.h"
#include "inspect/views/activity.h"

static bool
waits_for_threads (const struct thread *thread)
{
  return thread->blocked && thread->blockers->threads.count;
}

static bool
waits_for_event (const struct thread *thread)
{
  return thread->blocked && thread->blockers->events.count
         && thread->blockers->all_blocked;
}

static bool
waits_for_unknown_holder (const struct thread *thread)
{
  return thread->blocked && thread->wait->kind->is_lock
         && thread->wait->holder_status != HOLDER_NONE
         && !thread->wait->holder;
}

static bool
waits_for_child (const struct thread *thread)
{
  return thread->wait->child;
}

/* Make one finding of all unaccounted threads that pass TEST, if any.  */
static void
gather (struct inspect_target *target, struct graph *graph, enum cause cause,
        bool (*test) (const struct thread *))
{
  struct finding *finding = NULL;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!thread->finding && test (thread))
      {
        if (!finding)
          finding = add_finding (target, cause);
        add_root (target, finding, thread);
      }
  if (finding)
    claim_waiters (target, graph, finding);
}

/* Find the threads at which chains of waits end.  */
static void
find_busy_threads (struct inspect_target *target, struct graph *graph)
{
  struct finding *finding = NULL;
  struct map seen = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      if (!thread->blocked || !graph->nodes[thread->node].possible
          || thread->finding || map_get (&seen, (uintptr_t)thread->blockers))
        continue;
      map_put (&target->scratch, &seen, (uintptr_t)thread->blockers, thread);
      FOR_EACH (struct thread, awaited, thread->blockers->threads)
        if (!awaited->finding && graph->nodes[awaited->node].possible
            && (!awaited->blocked
                || (waits_for_anybody (awaited)
                    && !waits_for_unknown_holder (awaited))))
          {
            if (!finding)
              finding = add_finding (target, CAUSE_BUSY_THREAD);
            add_root (target, finding, awaited);
          }
    }
  if (!finding)
    return;
  sort_threads (&finding->threads);
  claim_waiters (target, graph, finding);
}

/* The threads that are left wait for each other, or for a deadlocked one. That
   is worth saying if there is a reason why it proves nothing.  */
static bool
has_open_cycle (struct inspect_target *target)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!thread->finding && waits_for_threads (thread)
        && (thread->wait->open_ended || target->state.snapshot->moving))
      return true;
  return false;
}

void
find_waiting (struct inspect_target *target, struct graph *graph)
{
  gather (target, graph, CAUSE_EVENT, waits_for_event);
  find_busy_threads (target, graph);
  gather (target, graph, CAUSE_UNKNOWN_HOLDER, waits_for_unknown_holder);
  gather (target, graph, CAUSE_CHILD_PROCESS, waits_for_child);
  if (has_open_cycle (target))
    gather (target, graph, CAUSE_OPEN_CYCLE, waits_for_threads);
}

/* "iteration 617", by the loop's variable; or null.  LOOPS caches the loops,
   as reading one may take the whole team.  */
static const char *
iteration_of (const struct omp_thread *omp, struct map *loops)
{
  struct runtime *runtime = omp->runtime;
  struct inspect_target *target = runtime->target;
  if (!omp->task || !is_implicit (omp->task)
      || omp->info.thread_num >= omp->region->members.count)
    return NULL;
  const gompd_member_info_t *member
      = &omp->region->members.items[omp->info.thread_num];
  if (!member->loop || member->first >= member->last
      || member->arrival != gompd_arrival_none)
    return NULL;
  gompd_loop_info_t *loop = map_get (loops, member->loop);
  if (!loop)
    {
      loop = NEW (&target->state.arena, gompd_loop_info_t);
      if (gompd_get_loop_info (runtime->space, omp->region->info.id,
                               member->thread_num, loop)
          != ompd_rc_ok)
        return NULL;
      map_put (&target->state.arena, loops, member->loop, loop);
    }
  if (loop->schedule == gompd_schedule_sections)
    return SAY (target, "section %" PRIu64, member->first + 1);
  int64_t first = loop->start + member->first * loop->step;
  int64_t last = loop->start + (member->last - 1) * loop->step;
  return first == last
             ? SAY (target, "iteration %" PRId64, first)
             : SAY (target, "one of the iterations %" PRId64 " to %" PRId64,
                    first, last);
}

void
note_iterations (struct inspect_target *target)
{
  struct map loops = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->is_root && thread->omp
        && (!thread->blocked || thread->finding->cause == CAUSE_BUSY_THREAD))
      thread->iteration = iteration_of (thread->omp, &loops);
}

const char *
say_event (struct inspect_target *target, const struct finding *finding)
{
  return with_waiters (
      target, finding,
      SAY (target,
           "%s for the event of the detached %s, which nobody has fulfilled",
           threads_wait (target, finding->threads.count),
           task_name (first_root (finding)->blockers->events.items[0])));
}

/* ", inside MPI_Recv".  Which mathematical function a thread happens to be in
   is no news, nor is the call of a wait that has been named.  */
static const char *
inside_call (struct inspect_target *target, struct thread *thread)
{
  const char *call = thread->blocked ? NULL : library_call (target, thread);
  if (!call
      || (thread->frames.count
          && library_at (target, thread->frames.items[0].pc)
                 == LIBRARY_LANGUAGE))
    return "";
  return SAY (target, ", inside %s", call);
}

const char *
say_busy_thread (struct inspect_target *target, const struct finding *finding)
{
  const char *start = threads_wait (target, finding->waiters.count);
  struct thread *first = first_root (finding);
  const char *activity = activity_details (target, first);
  const char *location = in_location (target, first);
  const char *call = inside_call (target, first);
  if (finding->threads.count == 1)
    return SAY (target, "%s for %s, which is %s%s%s%s%s", start,
                thread_name (target, first, first->label), activity, location,
                call, first->iteration ? ", at " : "",
                first->iteration ? first->iteration : "");

  const char *names = thread_names (target, &finding->threads);
  FOR_EACH (struct thread, thread, finding->threads)
    if (strcmp (activity_details (target, thread), activity) != 0
        || strcmp (in_location (target, thread), location) != 0
        || strcmp (inside_call (target, thread), call) != 0)
      return SAY (target, "%s for %s, which can still go on", start, names);
  return SAY (target, "%s for %s, which are %s%s%s", start, names, activity,
              location, call);
}

const char *
say_unknown_holder (struct inspect_target *target,
                    const struct finding *finding)
{
  const struct wait *first = first_root (finding)->wait;
  const char *what = wait_phrase (target, first);
  bool elsewhere = true;
  FOR_EACH (struct thread, thread, finding->threads)
    {
      elsewhere &= thread->wait->holder_status == HOLDER_ELSEWHERE;
      if (thread->wait->object != first->object)
        what = "for locks";
    }
  return with_waiters (target, finding,
                       SAY (target, "%s %s, %s",
                            threads_wait (target, finding->threads.count),
                            what,
                            elsewhere ? "which another process holds"
                                      : "and no holder can be named"));
}

const char *
say_open_cycle (struct inspect_target *target, const struct finding *finding)
{
  const char *whom = finding->threads.count == 1 ? "itself" : "each other";
  FOR_EACH (struct thread, thread, finding->threads)
    if (((struct thread *)thread->blockers->threads.items[0])->finding
        != finding)
      whom = "threads that are waiting too";
  return SAY (target, "%s for %s, but %s",
              threads_wait (target, finding->threads.count), whom,
              target->state.snapshot->moving
                  ? "other threads were not stopped"
                  : "a timeout or another process can end that");
}

const char *
say_child_process (struct inspect_target *target,
                   const struct finding *finding)
{
  struct thread *first = first_root (finding);
  if (finding->threads.count > 1)
    return SAY (target, "%s for child processes",
                threads_wait (target, finding->threads.count));
  return SAY (target, "%s is %s%s", thread_name (target, first, false),
              activity_details (target, first), in_location (target, first));
}
