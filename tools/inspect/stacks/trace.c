/* One backtrace across threads, put together from each thread's own.  */

#include "inspect/stacks/trace.h"

#include <string.h>

#include "inspect/stacks/directives.h"
#include "inspect/stacks/libraries.h"
#include "inspect/stacks/regions.h"
#include "inspect/views/words.h"

/* How many of THREAD's frames are left without the C library's start-up.  */
static size_t
count_useful_frames (struct inspect_target *target,
                     const struct thread *thread)
{
  const struct inspect_frame *frames = thread->frames.items;
  size_t count = thread->frames.count, end = count;
  /* The program's _start calls the C library.  */
  if (end > 2 && thread->ids.lwp == target->pid
      && is_system_code (target, frame_address (&frames[end - 2])))
    end--;
  while (end && is_system_code (target, frame_address (&frames[end - 1])))
    end--;
  return end ? end : count;
}

static struct line
gap_line (const struct thread *thread, uint64_t sp)
{
  return (struct line){
    .location.function = "...", .kind = LINE_GAP, .sp = sp, .thread = thread
  };
}

/* Add the lines of FRAME to TRACE.  Return whether it is main's.  */
static bool
add_frame (struct inspect_target *target, struct trace *trace,
           const struct thread *thread, const struct inspect_frame *frame)
{
  struct line line = { .pc = frame->pc, .sp = frame->sp, .thread = thread };
  if (frame->flags & INSPECT_FRAME_SIGNAL)
    {
      line.location.function = "<signal handler called>";
      PUSH (&target->state.arena, *trace, line);
      return false;
    }
  const struct code *code = code_at (target, frame_address (frame));
  for (size_t i = 0; i < code->count; i++)
    {
      line.location = code->items[i];
      line.kind = i + 1 < code->count ? LINE_INLINED : LINE_FRAME;
      PUSH (&target->state.arena, *trace, line);
    }
  return line.location.symbol && strcmp (line.location.symbol, "main") == 0;
}

static struct line
fold_line (struct inspect_target *target, const struct thread *thread,
           const struct fold *fold, uint64_t sp)
{
  return (struct line){
    .location = { NULL, fold->shown.text, fold->shown.file, fold->shown.line },
    .kind = fold->is_wait ? LINE_WAIT : LINE_RUNTIME,
    .note = fold->shown.note ? SAY (target, "%s", fold->shown.note) : NULL,
    .task = fold->task,
    .sp = sp,
    .thread = thread,
  };
}

/* The interpreter's own frames say nothing of the Python code that it runs. */
static void
add_python_frame (struct inspect_target *target, struct trace *trace,
                  const struct thread *thread,
                  const struct inspect_frame *frame)
{
  const char *name = intern (target, PYTHON_INTERPRETER);
  if (!trace->count
      || trace->items[trace->count - 1].location.function != name)
    PUSH (&target->state.arena, *trace,
          (struct line){ .location.function = name,
                         .kind = LINE_RUNTIME,
                         .sp = frame->sp,
                         .thread = thread });
}

static bool
is_python_frame (struct inspect_target *target,
                 const struct inspect_frame *frame)
{
  return library_at (target, frame_address (frame)) == LIBRARY_PYTHON;
}

static const struct trace *
own_trace (struct inspect_target *target, struct thread *thread)
{
  if (thread->own_trace)
    return thread->own_trace;
  struct arena *arena = &target->state.arena;
  struct trace *trace = thread->own_trace = NEW (arena, struct trace);
  load_frames (target, thread, MAX_FRAMES);
  for (const struct omp_thread *omp = thread->omp; omp; omp = omp->next)
    locate_tasks (omp);
  const struct inspect_frame *frames = thread->frames.items;
  size_t count = count_useful_frames (target, thread);
  struct folds folds = fold_frames (target, thread, frames, count);

  for (size_t index = 0, next = 0; index < count; index++)
    if (next < folds.count && (size_t)folds.items[next].shown.first == index)
      {
        const struct fold *fold = &folds.items[next++];
        PUSH (arena, *trace,
              fold_line (target, thread, fold, frames[index].sp));
        index += fold->shown.count - 1;
      }
    else if (is_python_frame (target, &frames[index]))
      add_python_frame (target, trace, thread, &frames[index]);
    else if (add_frame (target, trace, thread, &frames[index]))
      return trace;
  if (thread->frames.count == MAX_FRAMES)
    PUSH (arena, *trace, gap_line (thread, frames[MAX_FRAMES - 1].sp));
  return trace;
}

/* Of the lines from FIRST up to END that stand for one call of the runtime,
   return the one of the function that has DIRECTIVE, or else FIRST.  */
static struct line *
find_host (const struct line *directive, struct line *first,
           const struct line *end)
{
  const struct task *task = directive->task;
  const struct location *host
      = construct_at (task->runtime, task->info.function, task->info.site);
  struct line *best = NULL;
  for (struct line *line = first; line < end; line++)
    {
      if (line->location.function == host->function
          && line->location.file == host->file)
        {
          line->location.line = host->line;
          return line;
        }
      if (!best && line->location.file == host->file)
        best = line;
      if (line->kind != LINE_INLINED)
        break;
    }
  return best ? best : first;
}

/* GCC often gives the call that starts a construct the location of the
   statement before it, which may even lie in functions that were inlined
   there.  */
static void
correct_call_lines (struct trace *trace)
{
  size_t kept = 0;
  for (size_t i = 0; i < trace->count; i++)
    {
      const struct line *directive = kept ? &trace->items[kept - 1] : NULL;
      const struct task *task = directive ? directive->task : NULL;
      if (task && task->info.function && trace->items[i].pc == task->info.site
          && (task->info.flags
              & (gompd_task_implicit | gompd_task_undeferred)))
        i = find_host (directive, &trace->items[i],
                       trace->items + trace->count)
            - trace->items;
      trace->items[kept++] = trace->items[i];
    }
  trace->count = kept;
}

/* Where the unwinder has failed, the runtime still knows TASK's last call.  */
static void
add_known_call (struct trace *trace, struct arena *arena,
                const struct thread *thread, const struct task *task)
{
  uint64_t site = task->info.enter_site;
  if (site && !is_runtime_code (task->runtime, site - 1))
    PUSH (arena, *trace,
          (struct line){ .location
                         = *code_at (task->runtime->target, site - 1)->items,
                         .pc = site,
                         .thread = thread });
  PUSH (arena, *trace, gap_line (thread, 0));
}

/* Add the lines of TASK and those below it on THREAD, or all of THREAD's if
   WHOLE.  Return the task on another thread that they lead to, or null.  */
static struct task *
add_piece (struct inspect_target *target, struct trace *trace,
           struct arena *arena, struct thread *thread, struct task *task,
           bool whole)
{
  const struct trace *own = own_trace (target, thread);
  size_t index = 0, before = trace->count;
  while (!whole && index < own->count
         && own->items[index].sp <= task->info.enter_frame)
    index++;
  for (; index < own->count; index++)
    PUSH (arena, *trace, own->items[index]);
  if (!task)
    return NULL;
  if (trace->count == before && (whole || task->info.enter_site))
    add_known_call (trace, arena, thread, task);

  struct list stack = task_stack (task, false);
  struct task *bottom = stack.items[stack.count - 1];
  if (!worker_of (bottom))
    return NULL;
  if (trace->count == before || trace->items[trace->count - 1].task != bottom)
    {
      struct fold fold = { .task = bottom };
      name_construct (target, &fold);
      PUSH (arena, *trace, fold_line (target, thread, &fold, 0));
    }
  return task_below (bottom);
}

struct trace
trace_across_threads (struct inspect_target *target, struct thread *thread,
                      struct arena *arena)
{
  struct trace trace = { 0 };
  struct task *task = thread->omp ? thread->omp->task : NULL;
  task = add_piece (target, &trace, arena, thread, task, true);
  while (task && (thread = thread_of (task->runtime, task->info.thread)))
    {
      if (trace.count >= MAX_FRAMES
          || (task->runtime->stock && !task->info.enter_frame))
        {
          PUSH (arena, trace, gap_line (thread, 0));
          break;
        }
      task = add_piece (target, &trace, arena, thread, task, false);
    }
  correct_call_lines (&trace);
  return trace;
}
