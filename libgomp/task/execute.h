/* The steps of an explicit task's life that both its creator and the scheduler
   take.

   A free task record has no frames, wait, extra block, data block or
   dependence table, and nothing outstanding, so that creating a task need not
   clear them.  In the pool it has no spare child either.  */

#ifndef GOMP_EXECUTE_H
#define GOMP_EXECUTE_H

#include "base/self.h"
#include "debug/breakpoints.h"
#include "debug/events.h"
#include "debug/tsan/memory.h"
#include "records.h"
#include "task/depend.h"
#include "task/taskgroup.h"
#include "team/pool.h"

#pragma GCC visibility push(hidden)

/* Call FN (DATA) as the body of TASK, which is current.  */
void gomp_run_body (struct gomp_task *task, void (*fn) (void *), void *data);

/* Run TASK, which its parent counts, and finish it.  */
void gomp_run_task (struct gomp_thread *self, struct gomp_task *task);

/* Finish TASK, which was its parent's spare child and has left descendants. */
void gomp_abandon_task (struct gomp_thread *self, struct gomp_task *task);

/* Queue TASK, whose dependences are met.  */
void gomp_queue_task (struct gomp_member *member, struct gomp_task *task);

#pragma GCC visibility pop

/* An event's handle is its task's address.  The low bits are free, and take
   part of the generation, which tells a handle whose task is gone.  */
INLINE uintptr_t
gomp_event_handle (const struct gomp_task *task)
{
  return (uintptr_t)task | load_relaxed (&task->generation) % CACHE_LINE;
}

/* Where a task's data is, if not in its record.  */
struct __attribute__ ((may_alias)) gomp_data_block
{
  void *data;
  void *memory; /* Null if DATA is borrowed.  */
  size_t size;
};

INLINE struct gomp_data_block *
gomp_data_block (struct gomp_task *task)
{
  return (struct gomp_data_block *)task->small_data;
}

INLINE void *
gomp_task_data (struct gomp_task *task)
{
  return task->data_apart ? gomp_data_block (task)->data : task->small_data;
}

INLINE void *
gomp_take_data_memory (struct gomp_thread *self, size_t size)
{
  return GOMP_TSAN ? gomp_take_task_data (size) : gomp_block_take (self, size);
}

INLINE void
gomp_free_task_data (struct gomp_thread *self, struct gomp_task *task)
{
  if (likely (!task->data_apart))
    return;
  task->data_apart = false;
  const struct gomp_data_block *block = gomp_data_block (task);
  if (block->memory && GOMP_TSAN)
    gomp_give_task_data (block->memory, block->size);
  else if (block->memory)
    gomp_block_give (self, block->memory, block->size);
}

/* End this use of the record TASK.  */
INLINE void
gomp_retire_task (struct gomp_thread *self, struct gomp_task *task)
{
  store_relaxed (&task->status, GOMP_TASK_FREE);
  in_program_order ();
  store_release (&task->generation, task->generation + 1);
  in_program_order ();
  if (unlikely (task->child_dependences))
    gomp_free_dependences (self, task);
}

INLINE void
gomp_free_task (struct gomp_thread *self, struct gomp_task *task)
{
  gomp_retire_task (self, task);
  gomp_pool_give (self, GOMP_TASK_POOL, task);
}

/* A task that stands for a taskwait has no body.  One whose data has
   destructors always runs.  */
INLINE bool
gomp_is_discarded (const struct gomp_task *task)
{
  return !task->fn
         || (unlikely (gomp_settings.cancellation)
             && !(task->flags & GOMP_TASK_CONSTRUCTED)
             && gomp_tasks_cancelled (task));
}

/* All of gomp_run_body but its first breakpoint, in the caller's own frame.
   One frame fewer matters to the CPU's prediction of returns.  */
INLINE void
gomp_call_body (struct gomp_task *task, void (*fn) (void *), void *data)
{
  task->exit_frame = GOMP_THIS_FRAME;
  fn (data);
  task->exit_frame = NULL;
  gomp_on_body_end ();
}

/* Ready TASK to run on top of CURRENT.  If it was DEFERRED, it still counts
   among the team's unfinished tasks, and leaves room for one fewer.  */
INLINE void
gomp_stack_task (struct gomp_task *task, struct gomp_task *current,
                 bool deferred)
{
  task->queue_limit = current->queue_limit - deferred;
  task->member = current->member;
  task->scheduler = current;
  task->stack_depth = current->stack_depth + 1;
}

/* Set CURRENT aside while TASK, which is stacked on it, runs FN (DATA).  */
INLINE void
gomp_run_stacked (struct gomp_thread *self, struct gomp_task *current,
                  struct gomp_task *task, void (*fn) (void *), void *data)
{
  gomp_count_one (&self->work.tasks);
  in_program_order ();
  store_relaxed (&task->status, GOMP_TASK_STARTED);
  in_program_order ();
  self->task = task;
  if (gomp_debugging ())
    gomp_run_body (task, fn, data);
  else
    gomp_call_body (task, fn, data);
  self->task = current;
  in_program_order ();
}

/* Run FN as the body of TASK, which is not a spare child.  */
INLINE void
gomp_execute (struct gomp_thread *self, struct gomp_task *task,
              void (*fn) (void *))
{
  struct gomp_task *current = self->task;
  gomp_stack_task (task, current, task->was_queued);
  gomp_run_stacked (self, current, task, fn, gomp_task_data (task));
  gomp_drop_spare_children (self, task);
}

#endif
