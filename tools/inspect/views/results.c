/* The diagnosis as data, for the gompd command.  */

#include "inspect/report.h"
#include "inspect/stacks/location.h"
#include "inspect/views/activity.h"
#include "inspect/views/findings.h"
#include "inspect/views/stacks.h"

/* Enough to get out of the C library, and out of most others.  */
#define FRAMES_TO_PLACE 64

static const struct inspect_progress *
read_progress (struct inspect_target *target)
{
  struct inspect_progress *sum
      = NEW (&target->state.arena, struct inspect_progress);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      gompd_progress_t progress;
      if (gompd_get_progress (runtime->space, &progress) != ompd_rc_ok)
        return NULL;
      sum->regions += progress.regions;
      sum->barriers += progress.barriers;
      sum->tasks += progress.tasks;
      sum->chunks += progress.chunks;
    }
  return target->symbols.runtimes.count ? sum : NULL;
}

void
inspect_capture (struct inspect_target *target, bool with_stacks)
{
  begin_call (target);
  loaded_files (target);
  struct snapshot *snapshot = take_snapshot (target);
  snapshot->progress = read_progress (target);
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!is_idle (thread) || thread->ids.signal)
      load_frames (target, thread, with_stacks ? MAX_FRAMES : FRAMES_TO_PLACE);
  diagnose (target);
}

bool
inspect_progress (struct inspect_target *target,
                  struct inspect_progress *result)
{
  const struct inspect_progress *progress = take_snapshot (target)->progress;
  if (progress)
    *result = *progress;
  return progress;
}

int
inspect_verdict (struct inspect_target *target)
{
  int verdict = 0;
  FOR_EACH (struct finding, finding, *diagnose (target))
    verdict |= heading_of (finding).verdict;
  return verdict;
}

static struct inspect_lwps
lwps_of (struct inspect_target *target, const struct list *threads)
{
  struct inspect_lwps lwps = { 0 };
  FOR_EACH (struct thread, thread, *threads)
    PUSH (&target->state.arena, lwps, thread->ids.lwp);
  return lwps;
}

bool
inspect_finding (struct inspect_target *target, size_t index,
                 struct inspect_finding *result)
{
  const struct list *findings = diagnose (target);
  if (index >= findings->count)
    return false;
  const struct finding *finding = findings->items[index];
  *result = (struct inspect_finding){
    .kind = kind_name (finding->kind),
    .cause = cause_row (finding->cause)->name,
    .advice = finding->advice,
    .message = finding_message (target, finding),
    .threads = lwps_of (target, &finding->threads),
    .waiters = lwps_of (target, &finding->waiters),
    .details = finding_details (target, finding, false),
  };
  return true;
}

static const struct inspect_lwps *
awaited_lwps (struct inspect_target *target, const struct thread *thread)
{
  static const struct inspect_lwps nobody;
  if (!thread->blocked)
    return &nobody;
  struct blockers *blockers = thread->blockers;
  if (!blockers->lwps)
    {
      blockers->lwps = NEW (&target->state.arena, struct inspect_lwps);
      *blockers->lwps = lwps_of (target, &blockers->threads);
    }
  return blockers->lwps;
}

bool
inspect_activity (struct inspect_target *target, size_t index,
                  struct inspect_activity *result)
{
  diagnose (target);
  if (index >= target->state.threads.count)
    return false;
  struct thread *thread = target->state.threads.items[index];
  *result = (struct inspect_activity){
    .id = thread->ids.id,
    .lwp = thread->ids.lwp,
    .name = thread_name (target, thread, false),
    .state = state_name (thread),
    .idle = is_idle (thread),
    .path = nest_path (target, thread),
    .summary = activity_summary (target, thread),
    .details = activity_details (target, thread),
    .where = where (target, thread),
    .call = library_call (target, thread),
    .blocked = thread->blocked,
    .waits_for = awaited_lwps (target, thread),
  };
  const struct wait *wait = thread->wait;
  result->child = wait->child;
  result->asleep = wait->held_up || (wait->kind && wait->kind->activity);
  if (wait->kind && (thread->blocked || wait->child))
    {
      result->wait_kind = wait->kind->name;
      result->wait_object = object_name (target, wait);
      result->wait_address = wait->object;
    }
  const struct region *region = thread->omp ? thread->omp->region : NULL;
  if (region)
    {
      result->in_team = true;
      result->thread_num = thread->omp->info.thread_num;
      result->level = region->info.level;
      result->team_size = region->info.size;
      result->region = region->info.level ? region_name (region) : NULL;
    }
  return true;
}

const struct inspect_stack *
inspect_stack (struct inspect_target *target, size_t index)
{
  return reported_stack (target, target->state.threads.items[index]);
}
