/* Waiting for tasks.  */

#ifndef GOMP_TASKWAIT_H
#define GOMP_TASKWAIT_H

#include "base/self.h"
#include "records.h"
#include "task/deque.h"
#include "task/execute.h"
#include "task/scheduler.h"

#pragma GCC visibility push(hidden)

/* Wait for the sibling tasks that DEPEND names.  Needs GOMP_ENTER.  */
void gomp_wait_for_dependences (struct gomp_thread *self, void **depend);

#pragma GCC visibility pop

/* Wait for OBJECT by RULE, and show that to a debugger as WAIT.  The tasks to
   run are mostly the newest in the thread's own deque, and then need none of
   the scheduler's preparations, unless it has priorities or preferred threads
   to heed.  */
INLINE void
gomp_await_tasks (struct gomp_thread *self, enum gomp_wait wait,
                  const struct gomp_wait_rule *rule, void *object)
{
  struct gomp_task *current = self->task, *task;
  struct gomp_member *member = current->member;
  gomp_begin_wait (current, wait, object);
  while (!rule->is_over (object))
    if (likely (!gomp_settings.max_task_priority) && !GOMP_TSAN
        && (task = gomp_deque_pop (&member->deque, member->team, rule->may_run,
                                   object)))
      gomp_run_task (self, task);
    else
      {
        gomp_work_until (self, rule, object);
        break;
      }
  gomp_end_wait (current);
  gomp_deque_trim (&member->deque);
}

#endif
