/* Cancellation.  Cancelling is a release and seeing it an acquire, since a
   program may pass on a result that way.  */

#include "debug/events.h"
#include "records.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "task/taskgroup.h"
#include "team/thread.h"

enum construct
{
  PARALLEL = 1,
  LOOP = 2,
  SECTIONS = 4,
  TASKGROUP = 8
};

/* A static loop has no workshare, but one that can be cancelled ends with a
   barrier, which therefore names it.  */
static uint32_t
loop_mark (const struct gomp_member *member)
{
  return member->inner_phase + 1;
}

INLINE bool
is_cancelled (const struct gomp_task *task, int construct)
{
  const struct gomp_team *team = task->member->team;
  if (construct & (LOOP | SECTIONS))
    return load_acquire (&team->cancelled_loop) == loop_mark (task->member);
  return construct & TASKGROUP ? gomp_tasks_cancelled (task)
                               : load_acquire (&team->cancelled);
}

EXPORT bool
GOMP_cancellation_point (int construct)
{
  if (!gomp_settings.cancellation)
    return false;
  const struct gomp_task *task = gomp_self ()->task;
  bool cancelled = is_cancelled (task, construct);
  if (cancelled)
    gomp_on_cancel_seen (task->member->team);
  return cancelled;
}

EXPORT bool
GOMP_cancel (int construct, bool condition)
{
  if (!gomp_settings.cancellation || !condition)
    return GOMP_cancellation_point (construct);

  const struct gomp_task *task = gomp_self ()->task;
  struct gomp_team *team = task->member->team;
  gomp_on_cancel (team);
  if (construct & (LOOP | SECTIONS))
    store_seq_cst (&team->cancelled_loop, loop_mark (task->member));
  else if (construct & TASKGROUP)
    gomp_cancel_taskgroup (task);
  else
    {
      store_seq_cst (&team->cancelled, true);
      gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
    }
  return true;
}
