/* Where the regions and tasks of GCC's own libgomp are.  */

#include "inspect/stacks/regions.h"

#include "inspect/stacks/fold.h"
#include "inspect/stacks/segments.h"
#include "inspect/stock/stock.h"

/* How many frames a wait in the runtime takes at most, with the C library's
   and the caller's.  */
#define WAIT_FRAMES 8

#define MAX_ANCESTORS 64

/* How many workers to look at for a region's body, before giving up.  */
#define MAX_WORKERS_TRIED 4

/* The segments among the first LIMIT frames of THREAD, which is OMP.  A target
   region hides all outer teams from the runtime, so they end there.  */
static struct segments
segments_of (const struct omp_thread *omp, struct thread *thread, int limit)
{
  struct segments segments = { 0 };
  load_frames (omp->runtime->target, thread, limit);
  const struct inspect_frame *frames = thread->frames.items;
  size_t count = thread->frames.count < (size_t)limit ? thread->frames.count
                                                      : (size_t)limit;
  for (size_t i = 0; i < count;)
    i = is_runtime_code (omp->runtime, frame_address (&frames[i]))
            ? add_segments (&segments, omp->runtime, omp, frames, count, i)
            : i + 1;
  for (size_t i = 0; i < segments.count; i++)
    if (segments.items[i].kind == SEGMENT_TARGET)
      segments.count = i;
  return segments;
}

/* The region whose implicit task TASK is, if a directive made it.  */
static struct region *
region_begun_by (const struct task *task)
{
  struct region *region = is_implicit (task)
                              ? get_region (task->runtime, task->info.parallel)
                              : NULL;
  return region && region->info.level ? region : NULL;
}

/* Note that TASK has called the runtime from the frame after SEGMENT.  */
static void
note_call (struct task *task, const struct thread *thread,
           const struct segment *segment)
{
  if (segment->wait != gompd_wait_none)
    task->wait = (int8_t)segment->wait;
  if (segment->end == thread->frames.count
      || segment->wait == gompd_wait_closing_barrier)
    return;
  const struct inspect_frame *caller = &thread->frames.items[segment->end];
  task->info.enter_frame = caller->sp - 1;
  task->info.enter_site = caller->pc;
}

/* Note that SEGMENT runs TASK.  */
static void
note_task (struct task *task, const struct thread *thread,
           const struct segment *segment)
{
  const struct inspect_frame *frames = thread->frames.items;
  task->info.exit_frame = frames[segment->first].sp;
  if (!task->info.function)
    task->info.function = segment->function;
  struct region *region = region_begun_by (task);
  if (region && !region->info.function)
    region->info.function = segment->function;
  if (region && !task->info.thread_num && segment->end < thread->frames.count)
    {
      region->info.site = region->info.resume_pc = frames[segment->end].pc;
      region->info.resume_sp = frames[segment->end].sp;
    }
}

/* How many more regions the SEGMENTS show than there are under TOP. */
static ptrdiff_t
surplus_regions (const struct segments *segments, struct task *top)
{
  struct list tasks = task_stack (top, false);
  ptrdiff_t surplus = 0;
  for (size_t i = 0; i < segments->count; i++)
    surplus += segments->items[i].kind == SEGMENT_PARALLEL;
  FOR_EACH (struct task, task, tasks)
    surplus -= region_begun_by (task) != NULL;
  return surplus;
}

/* Whether only PARENT can be meant by a frame of the body FUNCTION, because
   none of its ancestors has the same.  */
static bool
is_only_ancestor_with (struct task *parent, uint64_t function)
{
  if (!function || parent->info.function != function)
    return false;
  struct task *ancestor = parent;
  for (int i = 0; i < MAX_ANCESTORS; i++)
    {
      ancestor = get_task (parent->runtime, ancestor->info.parent);
      if (!ancestor || is_implicit (ancestor))
        return true;
      if (ancestor->info.function == function)
        break;
    }
  return false;
}

/* The runtime does not record which task was set aside for TASK, so it may
   have named one further down.  Correct that where the stack shows that it was
   the parent.  SEGMENT runs TASK, and OUTER, which may be null, is the next.
 */
static void
find_scheduler (struct task *task, const struct segment *segment,
                const struct segment *outer)
{
  struct task *parent = get_task (task->runtime, task->info.parent);
  if (!parent || is_implicit (parent) || parent == task_below (task) || !outer
      || outer->kind != SEGMENT_TASK
      || !(segment->wait == gompd_wait_taskwait
           || (task->info.flags & gompd_task_undeferred)
           || is_only_ancestor_with (parent, outer->function)))
    return;
  if (!parent->info.scheduler)
    parent->info.scheduler = task->info.scheduler;
  parent->info.thread = task->info.thread;
  parent->info.thread_num = task->info.thread_num;
  parent->on_stack = true;
  task->info.scheduler = parent->info.id;
}

/* Match SEGMENTS from FIRST on with the tasks of THREAD, from TASK down.  */
static void
match_tasks (struct task *task, const struct thread *thread,
             const struct segments *segments, size_t first)
{
  for (size_t i = first; task && i < segments->count; i++)
    {
      const struct segment *segment = &segments->items[i];
      if (segment->kind == SEGMENT_CALL || segment->kind == SEGMENT_TEAMS)
        continue;
      if (segment->kind == SEGMENT_PARALLEL && !region_begun_by (task))
        {
          struct list rest = task_stack (task, false);
          for (size_t k = 0; k < rest.count && !region_begun_by (task); k++)
            task = rest.items[k];
        }
      /* A task that could not be placed on this thread is passed over.  */
      if (segment->kind == SEGMENT_PARALLEL || !is_implicit (task))
        {
          note_task (task, thread, segment);
          if (!is_implicit (task))
            find_scheduler (task, segment,
                            i + 1 < segments->count ? segment + 1 : NULL);
          task = worker_of (task) ? NULL : task_below (task);
        }
      if (task)
        note_call (task, thread, segment);
    }
}

void
locate_tasks (const struct omp_thread *omp)
{
  struct thread *thread = omp && omp->task && omp->runtime->stock
                              ? thread_of (omp->runtime, omp->info.id)
                              : NULL;
  if (!thread)
    return;
  struct segments segments = segments_of (omp, thread, MAX_FRAMES);
  if (!segments.count)
    return;
  ptrdiff_t surplus = surplus_regions (&segments, omp->task);
  /* After a tail call, only the wait tells a closing barrier from others.  */
  if (surplus < 0 && segments.items->kind == SEGMENT_CALL)
    {
      supply_stock_waits (omp->runtime->target);
      segments = segments_of (omp, thread, MAX_FRAMES);
      surplus = surplus_regions (&segments, omp->task);
    }

  /* The innermost region has its frame a little longer than its team.  With
     any other difference, it is anyone's guess which frame is whose.  */
  size_t first = surplus == 1 && segments.count
                 && segments.items->kind == SEGMENT_PARALLEL
                 && !segments.items->runs_body;
  if (surplus == (ptrdiff_t)first)
    match_tasks (omp->task, thread, &segments, first);
}

uint64_t
locate_call (const struct task *task)
{
  struct runtime *runtime = task->runtime;
  struct omp_thread *omp = runtime->stock && !task->info.enter_site
                               ? get_omp_thread (runtime, task->info.thread)
                               : NULL;
  struct thread *thread
      = omp && omp->task == task
                && omp->wait.kind != gompd_wait_closing_barrier
            ? thread_of (runtime, omp->info.id)
            : NULL;
  if (thread)
    {
      struct segments segments = segments_of (omp, thread, WAIT_FRAMES);
      if (segments.count && segments.items->kind == SEGMENT_CALL)
        note_call (omp->task, thread, segments.items);
    }
  return task->info.enter_site;
}

static void
locate_region (struct region *region)
{
  if (!region->located)
    locate_tasks (
        get_omp_thread (region->runtime, region->info.encountering_thread));
  region->located = true;
}

static void
copy_location (struct task *task, const struct region *region)
{
  if (region->info.function)
    task->info.function = region->info.function;
  task->info.site = region->info.site;
}

void
locate_enclosing_regions (const struct omp_thread *omp)
{
  if (!omp || !omp->runtime->stock)
    return;
  struct list tasks = task_stack (omp->task, true);
  FOR_EACH (struct task, task, tasks)
    {
      struct region *region = region_begun_by (task);
      if (region)
        {
          locate_region (region);
          /* The primary thread may have left the body, and a worker not.  */
          if (!region->info.function && worker_of (task)
              && !task->info.exit_frame)
            locate_tasks (worker_of (task));
          copy_location (task, region);
        }
    }
}

static void
locate_members (struct region *region)
{
  struct runtime *runtime = region->runtime;
  locate_region (region);
  for (size_t i = 1, tried = 0;
       i < region->members.count && !region->info.function
       && tried < MAX_WORKERS_TRIED;
       i++)
    if (region->members.items[i].arrival != gompd_arrival_closing)
      {
        locate_tasks (
            get_omp_thread (runtime, region->members.items[i].thread));
        tried++;
      }
  for (size_t i = 0; i < region->members.count; i++)
    {
      struct task *task = get_task (runtime, region->members.items[i].task);
      if (task)
        copy_location (task, region);
    }
}

void
locate_regions (struct inspect_target *target)
{
  FOR_EACH (struct region, region, target->state.snapshot->regions)
    if (region->runtime->stock && region->info.level)
      locate_members (region);
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->omp && thread->omp->task && !is_implicit (thread->omp->task))
      locate_tasks (thread->omp);
}
