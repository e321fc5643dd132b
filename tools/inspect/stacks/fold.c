/* Folding the runtime's frames into directives.

   stock-fold.c does this for GCC's own libgomp.  Ours may be stripped too, so
   its frames are told apart by where they lie: the frame that holds a task's
   base is the one that called its body, and starts that task's fold.  */

#include "inspect/stacks/fold.h"

#include <string.h>

#include "inspect/stacks/directives.h"
#include "inspect/stacks/regions.h"
#include "inspect/stacks/stock-fold.h"
#include "inspect/stock/stock.h"

/* How many tasks in a row may fail to show up among the frames.  */
#define LOOKAHEAD 4

/* The size to assume for a frame whose caller is not on the same stack.  */
#define LAST_FRAME_SIZE 1024

/* How far the frames have led through one runtime's tasks.  */
struct cursor
{
  struct runtime *runtime;
  const struct omp_thread *omp; /* May be null.  */
  struct list tasks;
  size_t next;
  /* Frames from LOW up to HIGH are the runtime's, or called by it.  */
  uint64_t low, high;
};

struct folder
{
  struct inspect_target *target;
  const struct inspect_frame *frames;
  size_t count;
  struct folds folds;
  VECTOR (struct cursor) cursors;
  VECTOR (struct stock_cursor) stock_cursors;
  size_t last_cursor; /* The one that took the latest frame.  */
  struct fold *open;  /* The fold that the previous frame is in, if any.  */
  bool past_root;     /* That frame was a worker's root, or beyond it.  */
};

/* The stack address at which the frame INDEX ends.  */
static uint64_t
frame_end (const struct folder *folder, size_t index)
{
  const struct inspect_frame *frame = &folder->frames[index], *caller = frame;
  const struct inspect_frame *end = folder->frames + folder->count;
  while (caller < end && caller->sp == frame->sp)
    caller++;
  return caller < end && caller->sp > frame->sp
                 && !(caller->flags & INSPECT_FRAME_SIGNAL)
             ? caller->sp
             : frame->sp + LAST_FRAME_SIZE;
}

/* Return the next task whose base is in the frame INDEX, or null.  */
static struct task *
task_based_at (struct folder *folder, struct cursor *cursor, size_t index)
{
  uint64_t start = folder->frames[index].sp, end = frame_end (folder, index);
  for (size_t i = cursor->next;
       i < cursor->tasks.count && i < cursor->next + LOOKAHEAD; i++)
    {
      struct task *task = cursor->tasks.items[i];
      if (task_base (task) < start || task_base (task) >= end)
        continue;
      struct omp_thread *worker = worker_of (task);
      struct task *below = task_below (task);
      cursor->next = i + 1;
      cursor->low = start;
      cursor->high = worker  ? worker->info.root_sp
                     : below ? below->info.enter_frame
                             : 0;
      return task;
    }
  return NULL;
}

size_t
first_library_frame (struct inspect_target *target, const struct folds *folds,
                     const struct inspect_frame *frames, size_t index)
{
  const struct fold *last
      = folds->count ? &folds->items[folds->count - 1] : NULL;
  size_t taken = last ? last->shown.first + last->shown.count : 0;
  while (index > taken && !(frames[index - 1].flags & INSPECT_FRAME_SIGNAL)
         && is_system_code (target, frame_address (&frames[index - 1])))
    index--;
  return index;
}

static void
open_fold (struct folder *folder, size_t index, struct task *task)
{
  /* A body may have jumped to the C library.  */
  size_t first = task && task->info.exit_frame
                     ? index
                     : first_library_frame (folder->target, &folder->folds,
                                            folder->frames, index);
  PUSH (&folder->target->scratch, folder->folds,
        (struct fold){ .shown.first = first, .task = task });
  folder->open = &folder->folds.items[folder->folds.count - 1];
  folder->past_root = false;
}

/* Whether FRAME is the way into the thread that met the open fold's region. */
static bool
enters_encountering_thread (const struct folder *folder, struct cursor *cursor,
                            const struct inspect_frame *frame)
{
  struct task *task = folder->open->task;
  struct region *region
      = task ? get_region (cursor->runtime, task->info.parallel) : NULL;
  struct task *below = region ? task_below (task) : NULL;
  if (!below
      || (frame->pc != region->info.resume_pc
          && frame->pc != cursor->runtime->info.bridge_pc))
    return false;
  cursor->low = region->info.resume_sp;
  cursor->high = below->info.enter_frame;
  return true;
}

/* If the frame INDEX belongs to CURSOR's runtime, put it into a fold.  */
static bool
fold_frame (struct folder *folder, struct cursor *cursor, size_t index)
{
  struct runtime *runtime = cursor->runtime;
  const struct inspect_frame *frame = &folder->frames[index];
  uint64_t address = frame_address (frame), root_pc = 0;
  if (folder->past_root)
    {
      if (enters_encountering_thread (folder, cursor, frame))
        {
          folder->open->shown.crosses = true;
          folder->past_root = frame->pc == runtime->info.bridge_pc;
        }
      return true;
    }
  if (module_at (folder->target, address) != runtime->module)
    return false;

  struct task *task = task_based_at (folder, cursor, index);
  if (!task && !is_runtime_code (runtime, address)
      && (frame->sp < cursor->low || frame->sp > cursor->high))
    return false;
  if (task && !task->info.exit_frame && folder->open && !folder->open->task)
    folder->open->task = task;
  else if (task || !folder->open)
    open_fold (folder, index, task);
  if (cursor->omp && cursor->omp->info.is_worker)
    root_pc = cursor->omp->info.root_pc;
  /* Functions inlined into the root have its pc, too.  */
  folder->past_root = frame->pc == root_pc;
  return true;
}

/* Fill in the text of FOLD, which runs no body.  */
static void
name_plain_fold (struct folder *folder, struct fold *fold,
                 const struct omp_thread *omp)
{
  size_t last = fold->shown.first + fold->shown.count - 1;
  const struct task *task = omp ? omp->task : NULL;
  bool is_elsewhere
      = task
        && (task->info.enter_frame < folder->frames[fold->shown.first].sp
            || task->info.enter_frame >= frame_end (folder, last));
  name_call (
      folder->target, fold,
      real_function (folder->target, frame_address (&folder->frames[last]))
          ->symbol,
      is_elsewhere ? NULL : omp);
}

/* What RUNTIME knows of THREAD.  Either of these two may be null.  */
static const struct omp_thread *
part_in (const struct runtime *runtime, const struct thread *thread)
{
  const struct omp_thread *omp = thread ? thread->omp : NULL;
  while (omp && omp->runtime != runtime)
    omp = omp->next;
  return omp;
}

static struct stock_cursor
start_stock_cursor (struct runtime *runtime, const struct thread *thread,
                    const struct folder *folder)
{
  /* Finding the waits takes a look at all threads.  Only a thread that is in
     the runtime can have one.  */
  size_t first = 0;
  while (first < folder->count
         && is_system_code (folder->target,
                            frame_address (&folder->frames[first])))
    first++;
  if (first < folder->count
      && is_runtime_code (runtime, frame_address (&folder->frames[first])))
    supply_stock_waits (folder->target);

  const struct omp_thread *omp = part_in (runtime, thread);
  locate_enclosing_regions (omp);
  return (struct stock_cursor){ .runtime = runtime,
                                .omp = omp,
                                .tasks
                                = task_stack (omp ? omp->task : NULL, true) };
}

static struct cursor
start_cursor (struct runtime *runtime, const struct thread *thread,
              const struct folder *folder)
{
  struct cursor cursor
      = { .runtime = runtime, .omp = part_in (runtime, thread) };
  if (!cursor.omp)
    return cursor;
  struct task *top = cursor.omp->task;
  cursor.tasks = task_stack (top, true);
  cursor.high = !top                    ? cursor.omp->info.root_sp
                : top->info.enter_frame ? top->info.enter_frame
                : !top->info.exit_frame && task_below (top) ? task_base (top)
                                                            : 0;
  /* A signal handler is not the runtime's.  */
  for (size_t i = 0; i + 1 < folder->count; i++)
    if ((folder->frames[i].flags & INSPECT_FRAME_SIGNAL)
        && folder->frames[i].pc != runtime->info.bridge_pc)
      cursor.low = folder->frames[i + 1].sp;
  return cursor;
}

/* If the frame INDEX is a runtime's, fold it and perhaps some more.  Return
   the number of the next frame, or else 0.  */
static size_t
fold_next (struct folder *folder, size_t index)
{
  for (size_t i = 0; i < folder->cursors.count; i++)
    {
      size_t which = (folder->last_cursor + i) % folder->cursors.count;
      if (fold_frame (folder, &folder->cursors.items[which], index))
        {
          folder->last_cursor = which;
          folder->open->shown.count = index + 1 - folder->open->shown.first;
          return index + 1;
        }
    }
  folder->open = NULL;
  for (size_t i = 0; i < folder->stock_cursors.count; i++)
    {
      struct stock_cursor *cursor = &folder->stock_cursors.items[i];
      if (is_runtime_code (cursor->runtime,
                           frame_address (&folder->frames[index])))
        return fold_stock_frames (&folder->folds, cursor, folder->frames,
                                  folder->count, index);
    }
  return 0;
}

struct folds
fold_frames (struct inspect_target *target, const struct thread *thread,
             const struct inspect_frame *frames, size_t count)
{
  struct folder folder
      = { .target = target, .frames = frames, .count = count };
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    if (runtime->stock)
      PUSH (&target->scratch, folder.stock_cursors,
            start_stock_cursor (runtime, thread, &folder));
    else
      PUSH (&target->scratch, folder.cursors,
            start_cursor (runtime, thread, &folder));

  for (size_t index = 0; index < count;)
    {
      size_t next = fold_next (&folder, index);
      if (!next && !is_system_code (target, frame_address (&frames[index])))
        folder.folds.settled = index + 1;
      index = next ? next : index + 1;
    }

  for (size_t i = 0; i < folder.folds.count; i++)
    {
      struct fold *fold = &folder.folds.items[i];
      if (fold->shown.text)
        continue;
      if (fold->task)
        name_construct (target, fold);
      else
        name_plain_fold (&folder, fold, thread ? thread->omp : NULL);
    }
  return folder.folds;
}
