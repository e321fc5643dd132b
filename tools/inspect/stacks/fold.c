/* Folding the runtime's frames into directives.

   The runtime may be stripped, so its frames are told apart by where they lie:
   the frame that holds a task's base is the one that called its body, and
   starts that task's fold.  */

#include "inspect/stacks/fold.h"

#include <string.h>

#include "inspect/stacks/location.h"
#include "inspect/views/words.h"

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
  struct fold *open; /* The fold that the previous frame is in, if any.  */
  bool past_root;    /* That frame was a worker's root, or beyond it.  */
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

static void
open_fold (struct folder *folder, size_t index, struct task *task)
{
  /* The runtime called any C library frames just above, unless it called a
     body there, which may have jumped to them.  */
  size_t first = index;
  if (!folder->open && !(task && task->info.exit_frame))
    while (first > folder->folds.settled
           && !(folder->frames[first - 1].flags & INSPECT_FRAME_SIGNAL)
           && is_system_code (folder->target,
                              frame_address (&folder->frames[first - 1])))
      first--;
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

static const char *
spell (struct inspect_target *target, const char *construct,
       const struct location *location)
{
  return intern (target,
                 arena_format (&target->scratch, "%s %s",
                               is_fortran (location) ? "!$omp" : "#pragma omp",
                               construct));
}

/* The directive that waits in this way, or the routine if it starts so.  */
static const char *
waiting_call (gompd_wait_kind_t kind)
{
  switch (kind)
    {
    case gompd_wait_barrier:
    case gompd_wait_workshare_barrier:
      return "barrier";
    case gompd_wait_copyprivate:
      return "single copyprivate";
    case gompd_wait_taskwait:
      return "taskwait";
    case gompd_wait_taskgroup:
      return "taskgroup";
    case gompd_wait_lock:
      return "omp_set_lock";
    case gompd_wait_nest_lock:
      return "omp_set_nest_lock";
    case gompd_wait_critical:
    case gompd_wait_named_critical:
      return "critical";
    case gompd_wait_atomic:
      return "atomic";
    case gompd_wait_ordered:
    case gompd_wait_doacross:
      return "ordered";
    default:
      return NULL;
    }
}

void
name_construct (struct inspect_target *target, struct fold *fold)
{
  struct task *task = fold->task, *below = task_below (task);
  const struct location *location
      = construct_at (task->runtime, task->info.function, task->info.site);
  fold->shown.text = spell (target, construct_name (task), location);
  fold->shown.file = location->file;
  fold->shown.line = location->line;

  struct thread *other = below && worker_of (task)
                             ? thread_of (task->runtime, below->info.thread)
                             : NULL;
  if (other && other->label)
    fold->shown.note = arena_format (
        &target->scratch, "%s thread %s",
        fold->shown.crosses ? "continues on" : "met by", other->label);
  else if (below && !is_implicit (task) && wait_of (below) != gompd_wait_none)
    fold->shown.note = arena_format (&target->scratch, "run %s",
                                     wait_summary (wait_of (below)));

  /* No frame of the program's shows this wait.  */
  const struct omp_thread *omp
      = get_omp_thread (task->runtime, task->info.thread);
  if (omp && omp->task == task && omp->wait.kind == gompd_wait_closing_barrier)
    fold->shown.note
        = arena_format (&target->scratch, "at its closing barrier%s%s",
                        fold->shown.note ? ", " : "",
                        fold->shown.note ? fold->shown.note : "");
}

static void
name_call (struct folder *folder, struct fold *fold,
           const struct omp_thread *omp)
{
  struct inspect_target *target = folder->target;
  size_t end = fold->shown.first + fold->shown.count;
  const char *symbol
      = real_function (target, frame_address (&folder->frames[end - 1]))
            ->symbol;
  fold->shown.text = symbol ? symbol : "OpenMP runtime";
  if (!omp)
    return;
  if (omp->info.state == ompt_state_idle)
    {
      fold->shown.text = "idle OpenMP worker";
      fold->is_wait = true;
    }
  if (!omp->task || omp->wait.kind == gompd_wait_none
      || omp->task->info.enter_frame < folder->frames[fold->shown.first].sp
      || omp->task->info.enter_frame >= frame_end (folder, end - 1))
    return;

  fold->is_wait = true;
  const char *call = waiting_call (omp->wait.kind);
  const struct location *location = task_call_location (omp->task);
  if (!call)
    call = strstr (fold->shown.text, "taskwait") ? "taskwait" : "task";
  fold->shown.text
      = starts_with (call, "omp_") ? call : spell (target, call, location);
  if (!starts_with (call, "omp_"))
    {
      fold->shown.file = location->file;
      fold->shown.line = location->line;
    }
}

static struct cursor
start_cursor (struct runtime *runtime, const struct thread *thread,
              const struct folder *folder)
{
  struct cursor cursor = { .runtime = runtime };
  for (const struct omp_thread *omp = thread ? thread->omp : NULL; omp;
       omp = omp->next)
    if (omp->runtime == runtime)
      cursor.omp = omp;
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

struct folds
fold_frames (struct inspect_target *target, const struct thread *thread,
             const struct inspect_frame *frames, size_t count)
{
  struct folder folder
      = { .target = target, .frames = frames, .count = count };
  VECTOR (struct cursor) cursors = { 0 };
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    PUSH (&target->scratch, cursors, start_cursor (runtime, thread, &folder));

  for (size_t index = 0, last = 0; index < count; index++)
    {
      bool folded = false;
      for (size_t i = 0; !folded && i < cursors.count; i++)
        if ((folded = fold_frame (
                 &folder, &cursors.items[(last + i) % cursors.count], index)))
          last = (last + i) % cursors.count;
      if (folded)
        folder.open->shown.count = index + 1 - folder.open->shown.first;
      else
        folder.open = NULL;
      if (!folded && !is_system_code (target, frame_address (&frames[index])))
        folder.folds.settled = index + 1;
    }

  for (size_t i = 0; i < folder.folds.count; i++)
    {
      struct fold *fold = &folder.folds.items[i];
      if (fold->task)
        name_construct (target, fold);
      else
        name_call (&folder, fold, thread ? thread->omp : NULL);
    }
  return folder.folds;
}
