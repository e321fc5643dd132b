/* Folding the frames of GCC's own libgomp.  */

#include "inspect/stacks/stock-fold.h"

#include "inspect/stacks/directives.h"
#include "inspect/views/words.h"

static const char *const constructs[] = { [SEGMENT_TASK] = "task",
                                          [SEGMENT_PARALLEL] = "parallel",
                                          [SEGMENT_TEAMS] = "teams",
                                          [SEGMENT_TARGET] = "target" };

/* The task that SEGMENT runs, or null if its stack has not been matched with
   the tasks.  A worker's root needs no such match, nor does the top task.  */
static struct task *
task_of (struct stock_cursor *cursor, const struct segment *segment,
         const struct inspect_frame *frames)
{
  for (size_t i = cursor->next; i < cursor->tasks.count; i++)
    {
      struct task *task = cursor->tasks.items[i];
      bool is_top = !i && segment == cursor->segments.items
                    && segment->kind == SEGMENT_TASK && !is_implicit (task);
      if (segment->is_root
              ? worker_of (task) != NULL
              : is_top || task->info.exit_frame == frames[segment->first].sp)
        {
          cursor->next = i + 1;
          return task;
        }
      /* Later tasks are on another stack, or further out on this one.  */
      if (!segment->is_root
          && (worker_of (task)
              || task->info.exit_frame > frames[segment->first].sp))
        break;
    }
  return NULL;
}

/* Extend FOLD, a worker's root, over the C library's frames that start the
   thread, and over those by which GDB gets to a lower stack: a signal
   trampoline and its caller.  Return the number of the next frame.  */
static size_t
pass_thread_start (struct inspect_target *target, struct fold *fold,
                   const struct inspect_frame *frames, size_t count,
                   size_t end)
{
  while (end < count && !(frames[end].flags & INSPECT_FRAME_SIGNAL)
         && is_system_code (target, frame_address (&frames[end])))
    end++;
  if (end + 2 <= count && (frames[end].flags & INSPECT_FRAME_SIGNAL))
    end += 2;
  fold->shown.crosses = end < count;
  return end;
}

static void
name_segment (struct stock_cursor *cursor, struct fold *fold,
              const struct segment *segment, bool is_innermost)
{
  struct inspect_target *target = cursor->runtime->target;
  const struct omp_thread *omp = is_innermost ? cursor->omp : NULL;
  if (segment->kind == SEGMENT_CALL || (segment->is_root && !fold->task))
    {
      name_call (target, fold, segment->routine, omp);
      return;
    }

  if (fold->task && !fold->task->info.function)
    fold->task->info.function = segment->function;
  if (fold->task && is_implicit (fold->task))
    name_construct (target, fold);
  else
    name_directive (
        target, fold,
        starts_with (segment->routine, "GOMP_taskloop")
            ? "taskloop"
            : constructs[segment->kind],
        construct_at (cursor->runtime,
                      fold->task ? fold->task->info.function
                                 : segment->function,
                      segment->kind == SEGMENT_PARALLEL ? segment->site : 0));
  if (segment->wait != gompd_wait_none)
    fold->shown.note = arena_format (&target->scratch, "run %s",
                                     wait_summary (segment->wait));
}

size_t
fold_stock_frames (struct folds *folds, struct stock_cursor *cursor,
                   const struct inspect_frame *frames, size_t count,
                   size_t first)
{
  struct inspect_target *target = cursor->runtime->target;
  size_t known = cursor->segments.count;
  size_t end = add_segments (&cursor->segments, cursor->runtime, cursor->omp,
                             frames, count, first);
  for (size_t i = known; i < cursor->segments.count; i++)
    {
      const struct segment *segment = &cursor->segments.items[i];
      struct fold fold = { .shown.first = segment->first };
      if (segment->kind != SEGMENT_CALL)
        fold.task = task_of (cursor, segment, frames);
      if (i == known && !segment->runs_body)
        fold.shown.first = first_library_frame (target, folds, frames, first);
      if (segment->is_root)
        end = pass_thread_start (target, &fold, frames, count, end);
      fold.shown.count
          = (segment->is_root ? end : segment->end) - fold.shown.first;
      name_segment (cursor, &fold, segment, i == 0 && !segment->runs_body);
      PUSH (&target->scratch, *folds, fold);
    }
  return end;
}
