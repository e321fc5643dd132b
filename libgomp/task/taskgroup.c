/* Taskgroups, and the cancellation of tasks.  */

#include "task/taskgroup.h"
#include "base/self.h"
#include "debug/events.h"
#include "task/counts.h"
#include "task/scheduler.h"
#include "task/taskwait.h"
#include "team/pool.h"
#include "team/thread.h"

struct gomp_taskgroup *
gomp_begin_taskgroup (struct gomp_thread *self)
{
  struct gomp_task *task = self->task;
  struct gomp_taskgroup *group = gomp_block_take (self, sizeof *group);
  *group = (struct gomp_taskgroup){ .outer = task->group, .owner = task };
  in_program_order ();
  return task->group = group;
}

static inline uint32_t
unfinished_subtrees (const struct gomp_taskgroup *group)
{
  /* Acquire: pairs with the settling of each task.  */
  return (group->pending - load_acquire (&group->settled)) / GOMP_SUBTREE;
}

static inline bool
group_done (void *group)
{
  return unfinished_subtrees (group) == 0;
}

/* A task in the group may depend on an earlier sibling outside it.  So when
   only blocked tasks are left, the owner runs its other children too.  */
static inline bool
serves_group (const struct gomp_task *task, void *argument)
{
  const struct gomp_taskgroup *group = argument;
  if (likely (task->group == group))
    return true;
  uint32_t blocked = load_relaxed (&group->blocked);
  return blocked && task->parent == group->owner
         && unfinished_subtrees (group) == blocked;
}

static const struct gomp_wait_rule group_rule
    = { .is_over = group_done, .may_run = serves_group };

void
gomp_end_taskgroup (struct gomp_thread *self)
{
  struct gomp_taskgroup *group = self->task->group;
  gomp_await_tasks (self, GOMP_WAIT_TASKGROUP, &group_rule, group);
  gomp_on_taskgroup_over (group);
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

/* The innermost taskgroup that the program asked for, or else the one that
   stands for a construct's reductions.  */
static struct gomp_taskgroup *
cancellable_group (const struct gomp_task *task)
{
  struct gomp_taskgroup *group = task->group;
  return group && group->for_reductions && group->outer ? group->outer : group;
}

/* Whoever sees a cancellation must also see what was done before it.  */

void
gomp_cancel_taskgroup (const struct gomp_task *task)
{
  if (task->group)
    store_seq_cst (&cancellable_group (task)->cancelled, true);
}

bool
gomp_tasks_cancelled (const struct gomp_task *task)
{
  const struct gomp_taskgroup *group = cancellable_group (task);
  return load_acquire (&task->member->team->cancelled)
         || (group && load_acquire (&group->cancelled));
}
