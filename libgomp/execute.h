/* The steps of an explicit task's life that both its creator and the scheduler
   take.

   A free task record has no frames, wait, extra block or dependence table, and
   nothing outstanding, so that creating a task need not clear them.  */

#ifndef GOMP_EXECUTE_H
#define GOMP_EXECUTE_H

#include "depend.h"
#include "pool.h"
#include "scheduler.h"

/* Data that does not fit in the record lies in a block that SMALL_DATA
   describes.  */
struct __attribute__ ((may_alias)) gomp_data_block
{
  void *memory;
  size_t size;
};

INLINE struct gomp_data_block *
gomp_data_block (struct gomp_task *task)
{
  return (struct gomp_data_block *)task->small_data;
}

INLINE void
gomp_free_task_data (struct gomp_thread *self, struct gomp_task *task)
{
  if (unlikely (task->data != task->small_data)
      && gomp_data_block (task)->memory)
    gomp_block_give (self, gomp_data_block (task)->memory,
                     gomp_data_block (task)->size);
}

INLINE void
gomp_free_task (struct gomp_thread *self, struct gomp_task *task)
{
  store_relaxed (&task->status, GOMP_TASK_FREE);
  in_program_order ();
  store_release (&task->generation, task->generation + 1);
  in_program_order ();
  if (unlikely (task->child_dependences))
    gomp_free_dependences (self, task);
  gomp_pool_give (self, GOMP_TASK_POOL, task);
}

/* Count TASK in its parent, which is the current task, and in its group.  */
INLINE void
gomp_count_task (struct gomp_task *task, gomp_tally units)
{
  task->parent->pending += units;
  if (task->group && task->group->owner == task->parent)
    {
      task->flags |= GOMP_TASK_IN_GROUP;
      task->group->pending += GOMP_SUBTREE;
    }
}

/* A task that stands for a taskwait has no body.  One whose data has
   destructors, or that may have to fulfil its own event, always runs.  */
INLINE bool
gomp_is_discarded (const struct gomp_task *task)
{
  return !task->fn
         || (unlikely (gomp_settings.cancellation)
             && !(task->flags & (GOMP_TASK_CONSTRUCTED | GOMP_TASK_HAS_EVENT))
             && gomp_tasks_cancelled (task));
}

/* Set the current task of SELF aside while the body of TASK runs on DATA.  */
INLINE void
gomp_execute (struct gomp_thread *self, struct gomp_task *task, void *data)
{
  struct gomp_task *current = self->task;
  task->member = current->member;
  task->scheduler = current;
  task->deque_mark = current->member->deque.bottom;
  task->stack_depth = current->stack_depth + 1;
  in_program_order ();
  store_relaxed (&task->status, GOMP_TASK_STARTED);
  in_program_order ();
  self->task = task;
  gomp_run_body (task, task->fn, data);
  self->task = current;
  in_program_order ();
}

#endif
