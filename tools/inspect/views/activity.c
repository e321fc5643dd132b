/* What a thread does, in words.  */

#include "inspect/views/activity.h"

#include <inttypes.h>

#include "inspect/findings/findings.h"
#include "inspect/model/registers.h"
#include "inspect/stacks/fold.h"
#include "inspect/waits/openmp.h"

const char *
object_name (struct inspect_target *target, const struct wait *wait)
{
  return wait->kind->name_object ? wait->kind->name_object (target, wait)
                                 : NULL;
}

const char *
wait_phrase (struct inspect_target *target, const struct wait *wait)
{
  const char *name = object_name (target, wait);
  return name ? SAY (target, "for %s", name) : wait->kind->summary;
}

/* Where a lock without a holder lies, if that is in a frame of THREAD's.  The
   private copy of a lock is a common way to get one that is not initialized.
 */
static const char *
home_of_lock (struct inspect_target *target, const struct thread *thread)
{
  const struct inspect_frame *frames = thread->frames.items;
  uint64_t lock = thread->wait->object;
  bool suspect = thread->wait->holder_status == HOLDER_NOT_RECORDED
                 && thread->finding
                 && thread->finding->cause == CAUSE_ALL_ASLEEP;
  for (size_t i = 0; i + 1 < thread->frames.count; i++)
    if (frames[i].sp <= lock && lock < frames[i + 1].sp
        && !(frames[i].flags & INSPECT_FRAME_SIGNAL))
      {
        const struct location *function
            = real_function (target, frame_address (&frames[i]));
        return is_outlined (function) && thread->omp && thread->omp->task
                   ? SAY (target, ", in its private data for the %s%s",
                          is_implicit (thread->omp->task)
                              ? region_name (thread->omp->region)
                              : task_name (thread->omp->task),
                          suspect ? ", and so perhaps never initialized" : "")
                   : SAY (target, ", a local variable of %s",
                          function->function);
      }
  return "";
}

static const char *
named_holder (struct inspect_target *target, const struct thread *thread)
{
  const struct wait *wait = thread->wait;
  const struct thread *holder = wait->holder;
  const char *likely = wait->holder_status == HOLDER_LIKELY ? "likely " : "";
  if (holder == thread && wait->kind->is_lock)
    return SAY (target, ", which it %sholds itself", likely);
  return SAY (target, ", %s%s %s%s", likely, wait->kind->held_by,
              holder == thread ? "itself"
                               : thread_name (target, holder, holder->label),
              holder->gone       ? ", which is gone"
              : is_idle (holder) ? ", an idle worker"
                                 : "");
}

/* What follows the object of THREAD's wait.  */
static const char *
holder_text (struct inspect_target *target, const struct thread *thread)
{
  const struct wait *wait = thread->wait;
  const char *lwp = wait->holder_lwp
                        ? SAY (target, " (LWP %" PRIu64 ")", wait->holder_lwp)
                        : "";
  if (wait->holder)
    return named_holder (target, thread);
  switch (wait->holder_status)
    {
    case HOLDER_ENDED:
      return SAY (target, ", whose holder%s %s", lwp,
                  is_held_from_before_fork (target, wait)
                      ? "is not in this process"
                      : "has ended");
    case HOLDER_ELSEWHERE:
      return SAY (target, ", whose holder%s is in another process", lwp);
    case HOLDER_INVALID:
      return SAY (target, ", which was never initialized%s",
                  home_of_lock (target, thread));
    case HOLDER_NOT_RECORDED:
      return wait->kind->is_lock ? home_of_lock (target, thread) : "";
    default:
      return "";
    }
}

/* What follows the summary of a wait for threads and tasks.  */
static const char *
blockers_text (struct inspect_target *target, struct blockers *blockers,
               bool barrier)
{
  if (blockers->text)
    return blockers->text;
  const char *text = "";
  /* A barrier's tasks matter only once all threads have arrived.  */
  if (barrier && blockers->threads.count)
    return blockers->text = SAY (target, " for %s",
                                 thread_names (target, &blockers->threads));
  if (blockers->tasks)
    text = SAY (target, " for %zu task%s", blockers->tasks,
                plural (blockers->tasks));
  if (blockers->threads.count)
    text = SAY (target, "%s%s %s", text, *text ? ", held up on" : " for",
                thread_names (target, &blockers->threads));
  if (blockers->events.count)
    text = SAY (target, "%s%s the unfulfilled event of the %s", text,
                blockers->threads.count ? " and" : ", held up by",
                task_name (blockers->events.items[0]));
  if (blockers->events.count > 1)
    text = SAY (target, "%s, and %zu more", text, blockers->events.count - 1);
  return blockers->text = text;
}

/* The details of a wait in OpenMP that is not for a mutex.  */
static const char *
construct_details (struct inspect_target *target, const struct thread *thread)
{
  const gompd_wait_info_t *wait = &thread->omp->wait;
  const struct list *awaited = &thread->blockers->threads;
  const char *summary = thread->wait->kind->summary;
  /* A doacross iteration is counted through the whole nest of loops, which
     matches no variable of the program's.  */
  if (wait->kind == gompd_wait_ordered
      && wait->iteration != GOMPD_UNKNOWN_ITERATION)
    return SAY (target, "%s, after iteration %" PRIu64 "%s%s", summary,
                wait->iteration, awaited->count ? " on " : "",
                awaited->count ? thread_names (target, awaited) : "");
  const struct task *child
      = map_get (&thread->omp->runtime->tasks, wait->task);
  if (wait->kind == gompd_wait_dependences && child && child->dependences)
    summary
        = SAY (target, "on %s", dependence_name (target, child->dependences));
  return SAY (
      target, "%s%s", summary,
      blockers_text (target, thread->blockers, is_barrier_wait (wait->kind)));
}

const char *
wait_details (struct inspect_target *target, const struct thread *thread)
{
  const struct wait *wait = thread->wait;
  if (waits_in_openmp (thread) && !wait->kind->is_lock)
    return construct_details (target, thread);
  const char *timeout = wait->timed ? ", with a timeout" : "";
  if (wait->holder && !wait->kind->held_by)
    return SAY (target, "for %s to end%s",
                thread_name (target, wait->holder, wait->holder->label),
                timeout);
  return SAY (target, "%s%s%s", wait_phrase (target, wait),
              holder_text (target, thread), timeout);
}

/* Whether THREAD is in a call that blocks, but not for another thread.  */
static bool
is_in_blocking_call (const struct thread *thread)
{
  return thread->wait->kind && thread->wait->kind->activity;
}

static const char *
in_a_task (const struct thread *thread)
{
  return thread->omp && thread->omp->task && !is_implicit (thread->omp->task)
             ? " in a task"
             : "";
}

const char *
activity_summary (struct inspect_target *target, const struct thread *thread)
{
  const struct wait *wait = thread->wait;
  const struct omp_thread *omp = thread->omp;
  if (thread->gone)
    return "gone";
  /* Of a thread that is not stopped, all that is known is its last wait.  */
  if (thread->blocked || (thread->ids.running && waits_in_openmp (thread)))
    return intern (target, arena_format (&target->scratch, "waiting %s",
                                         wait->kind->summary));
  if (thread->ids.signal)
    return "stopped by a fatal signal";
  if (is_idle (thread))
    return "idle";
  if (is_in_blocking_call (thread))
    return intern (target,
                   arena_format (&target->scratch, "%s%s",
                                 wait->kind->activity, in_a_task (thread)));
  if (thread->kernel_state == 'D')
    return "in an uninterruptible sleep";
  if (omp && !omp->task)
    return "in an unknown state";
  if (!omp
      && system_call_of (target, (struct thread *)thread)->kind
             == CALL_UNKNOWN)
    return "not using OpenMP";
  /* So is a thread whose wait is over, or that has found a task to run.  */
  return *in_a_task (thread) ? "running a task" : "running";
}

const char *
activity_details (struct inspect_target *target, const struct thread *thread)
{
  if (thread->blocked)
    return SAY (target, "waiting %s", wait_details (target, thread));
  const char *fuller = is_in_blocking_call (thread) && !thread->ids.signal
                           ? object_name (target, thread->wait)
                           : NULL;
  return fuller ? SAY (target, "%s%s", fuller, in_a_task (thread))
                : activity_summary (target, thread);
}
