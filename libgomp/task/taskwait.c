/* The constructs that wait for tasks: taskwait, taskyield and taskgroup.  */

#include "sync/pool.h"
#include "task/reduction.h"
#include "task/scheduler.h"
#include "task/task.h"

/* Run descendants until DONE (OBJECT).  They are mostly on our own deque, and
   then need none of the scheduler's preparations.  */
INLINE void
await (struct gomp_thread *self, enum gomp_wait wait, bool (*done) (void *),
       void *object)
{
  struct gomp_task *current = self->task, *task;
  gomp_begin_wait (current, wait, object);
  while (!done (object))
    if (likely (!gomp_settings.max_task_priority)
        && (task = gomp_pop_descendant (current->member, current)))
      gomp_run_task (self, task, NULL);
    else
      {
        gomp_work_until (self, done, object, false);
        break;
      }
  gomp_end_wait (current);
}

EXPORT void
GOMP_taskwait (void)
{
  struct gomp_thread *self = gomp_self ();
  if (!gomp_children_done (self->task))
    {
      GOMP_ENTER (self);
      await (self, GOMP_WAIT_TASKWAIT, gomp_children_done, self->task);
    }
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

/* Only a descendant is sure not to need anything that this task holds.  */
EXPORT void
GOMP_taskyield (void)
{
  struct gomp_thread *self = gomp_self ();
  if (!gomp_descendants_done (self->task))
    {
      GOMP_ENTER (self);
      gomp_run_descendant (self);
    }
}

struct gomp_taskgroup *
gomp_begin_taskgroup (struct gomp_thread *self)
{
  struct gomp_task *task = self->task;
  struct gomp_taskgroup *group = gomp_block_take (self, sizeof *group);
  *group = (struct gomp_taskgroup){ .outer = task->group, .owner = task };
  in_program_order ();
  return task->group = group;
}

static bool
group_done (void *argument)
{
  struct gomp_taskgroup *group = argument;
  /* Acquire: pairs with the settling of each task.  */
  return group->pending == load_acquire (&group->settled);
}

void
gomp_end_taskgroup (struct gomp_thread *self)
{
  struct gomp_taskgroup *group = self->task->group;
  await (self, GOMP_WAIT_TASKGROUP, group_done, group);
  self->task->group = group->outer;
  in_program_order ();
  gomp_block_give (self, group, sizeof *group);
}

EXPORT void
GOMP_taskgroup_start (void)
{
  gomp_begin_taskgroup (gomp_self ());
}

EXPORT void
GOMP_taskgroup_end (void)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_end_taskgroup (self);
}
