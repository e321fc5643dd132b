/* The taskwait and taskyield constructs.  */

#include "task/taskwait.h"
#include "base/self.h"
#include "debug/events.h"
#include "task/counts.h"
#include "task/scheduler.h"
#include "task/task.h"
#include "team/thread.h"

/* Whether WAITER's taskwait cannot end before TASK has: each task between them
   is in a taskwait too.  Running TASK then cannot delay it, and keeps a thread
   busy whose child was stolen.  Those tasks stay as they are, since each has
   an unfinished child.  */
static inline bool
is_awaited (const struct gomp_task *task, void *waiter)
{
  const struct gomp_task *parent = task->parent;
  while (unlikely (parent != waiter) && parent
         && load_relaxed (&parent->wait) == GOMP_WAIT_TASKWAIT)
    parent = parent->parent;
  return parent == waiter;
}

static const struct gomp_wait_rule plain_rule = {
  .is_over = gomp_children_done, .may_run = is_awaited, .is_local = true
};

/* A child that waits for a dependence is queued by whichever thread ends that
   wait.  Its parent must then be free to fetch it from there.  */
static const struct gomp_wait_rule dependent_rule
    = { .is_over = gomp_children_done, .may_run = gomp_is_child };

EXPORT void
GOMP_taskwait (void)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_task *task = self->task;
  if (!gomp_children_done (task))
    {
      GOMP_ENTER (self);
      if (likely (!task->child_dependences))
        gomp_await_tasks (self, GOMP_WAIT_TASKWAIT, &plain_rule, task);
      else
        gomp_await_tasks (self, GOMP_WAIT_TASKWAIT, &dependent_rule, task);
    }
  gomp_on_taskwait_over (task);
}

void
gomp_wait_for_dependences (struct gomp_thread *self, void **depend)
{
  gomp_create_task (self,
                    &(struct gomp_task_spec){ .depend = depend,
                                              .flags = GOMP_TASK_UNDEFERRED });
}

EXPORT void
GOMP_taskwait_depend (void **depend)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_wait_for_dependences (self, depend);
}

EXPORT void
GOMP_taskwait_depend_nowait (void **depend)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_create_task (self, &(struct gomp_task_spec){ .depend = depend });
}

/* Any task might take long, or need what the current one holds.  */
EXPORT void
GOMP_taskyield (void)
{
}
