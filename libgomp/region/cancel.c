/* Cancellation.  */

#include "task/barrier.h"
#include "region/region.h"

enum construct
{
  PARALLEL = 1,
  LOOP = 2,
  SECTIONS = 4,
  TASKGROUP = 8
};

/* The innermost taskgroup that the program asked for, or else the one that
   stands for a construct's reductions.  */
static struct gomp_taskgroup *
cancellable_group (const struct gomp_task *task)
{
  struct gomp_taskgroup *group = task->group;
  return group && group->for_reductions && group->outer ? group->outer : group;
}

/* Relaxed, throughout: the flags guard no data.  */
bool
gomp_tasks_cancelled (const struct gomp_task *task)
{
  const struct gomp_taskgroup *group = cancellable_group (task);
  return load_relaxed (&task->member->team->cancelled)
         || (group && load_relaxed (&group->cancelled));
}

void
gomp_recover_team (struct gomp_team *team)
{
  store_relaxed (&team->cancelled, false);
  gomp_reset_barrier (team);
  gomp_skip_workshares (team);
}

/* A static loop has no workshare, but one that can be cancelled ends with a
   barrier, which therefore names it.  */
static uint32_t
loop_mark (const struct gomp_member *member)
{
  return member->inner_phase + 1;
}

EXPORT bool
GOMP_cancellation_point (int construct)
{
  if (!gomp_settings.cancellation)
    return false;
  const struct gomp_task *task = gomp_self ()->task;
  const struct gomp_team *team = task->member->team;
  if (construct & (LOOP | SECTIONS))
    return load_relaxed (&team->cancelled_loop) == loop_mark (task->member);
  return construct & TASKGROUP ? gomp_tasks_cancelled (task)
                               : load_relaxed (&team->cancelled);
}

EXPORT bool
GOMP_cancel (int construct, bool condition)
{
  if (!gomp_settings.cancellation || !condition)
    return GOMP_cancellation_point (construct);

  const struct gomp_task *task = gomp_self ()->task;
  struct gomp_team *team = task->member->team;
  if (construct & (LOOP | SECTIONS))
    store_relaxed (&team->cancelled_loop, loop_mark (task->member));
  else if (construct & TASKGROUP)
    {
      if (task->group)
        store_relaxed (&cancellable_group (task)->cancelled, true);
    }
  else
    {
      store_seq_cst (&team->cancelled, true);
      gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
    }
  return true;
}
