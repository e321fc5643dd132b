/* Barriers, at which a team also runs its tasks.

   A member arrives only when all descendants of its implicit task are over.
   So when all have arrived no task is left, and the barrier need not count
   them.  At an inner barrier the arrivals add up to GOMP_NEXT_PHASE, so that
   the last carries into the phase, and is itself the release.  */

#include "task/barrier.h"
#include "base/error.h"
#include "base/self.h"
#include "debug/divergence.h"
#include "debug/events.h"
#include "sync/barrier.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "task/counts.h"
#include "task/scheduler.h"
#include "team/thread.h"

struct barrier_wait
{
  struct gomp_team *team;
  uint32_t value;
};

/* The acquire loads in these pair with the arrivals and the opening.  */

static bool
inner_barrier_opened (void *argument)
{
  const struct barrier_wait *wait = argument;
  return gomp_phase_of (load_acquire (&wait->team->inner_barrier))
             != wait->value
         || load_acquire (&wait->team->cancelled);
}

static bool
join_barrier_opened (void *argument)
{
  const struct barrier_wait *wait = argument;
  return gomp_phase_of (load_acquire (&wait->team->join_barrier))
         != wait->value;
}

static bool
workers_arrived (void *argument)
{
  const struct barrier_wait *wait = argument;
  return (load_acquire (&wait->team->join_barrier) & GOMP_BARRIER_ARRIVALS)
         == wait->value;
}

/* In a forked child: whether the threads that were lost had reached the same
   barrier as the member SURVIVOR, and left no work undone.  */
static bool
lost_members_arrived (void *argument)
{
  const struct gomp_member *survivor = argument;
  const struct gomp_team *team = survivor->team;
  bool joining = survivor->task.wait == GOMP_WAIT_JOIN;
  for (uint32_t i = 0; i < team->size; i++)
    {
      struct gomp_member *member = team->members[i];
      struct gomp_task *task = &member->task;
      bool there = joining
                       ? task->wait == GOMP_WAIT_JOIN
                       : task->wait >= GOMP_WAIT_BARRIER
                             && task->wait < GOMP_WAIT_JOIN
                             && member->inner_phase == survivor->inner_phase;
      if (!there || task->generation != team->generation
          || !gomp_descendants_done (task))
        return false;
    }
  return true;
}

static const struct gomp_wait_rule descendants_rule
    = { .is_over = gomp_descendants_done },
    inner_rule = { .is_over = inner_barrier_opened },
    primary_rule = { .is_over = workers_arrived },
    worker_rule = { .is_over = join_barrier_opened },
    forked_rule = { .is_over = lost_members_arrived };

/* A forked child may pass a barrier only if that skips nobody's work.  */
static COLD void
pass_in_child (struct gomp_thread *self)
{
  if (!gomp_try_work_until (self, &forked_rule, self->task->member))
    gomp_fatal_in_child ("a barrier");
}

INLINE void
begin_barrier (struct gomp_thread *self, struct gomp_task *task,
               enum gomp_wait wait, uint32_t *word)
{
  gomp_begin_wait (task, wait, word);
  if (!gomp_descendants_done (task))
    gomp_work_until (self, &descendants_rule, task);
  gomp_on_barrier_reached (task->member);
}

/* Arrive at the inner barrier, and wait there.  Return false if a cancellation
   ends the wait instead.  */
INLINE bool
meet (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_team *team = member->team;
  struct barrier_wait wait = { team, member->inner_phase };
  uint32_t size = team->size;

  /* After a cancellation a member could arrive twice in one phase.  */
  if (gomp_settings.cancellation && load_acquire (&team->cancelled))
    return false;
  if (likely (!team->forked))
    {
      uint32_t weight
          = member->num
                ? gomp_combine_arrival (member, size, GOMP_INNER_BARRIER)
                : GOMP_NEXT_PHASE - gomp_worker_arrivals (size);
      if (weight
          && fetch_add (&team->inner_barrier, weight, SEQ_CST) + weight
                 == wait.value + GOMP_NEXT_PHASE)
        {
          gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
          return true;
        }
      /* A cancellation that follows the barrier does not count.  */
      if (gomp_try_work_until (self, &inner_rule, &wait))
        return !gomp_settings.cancellation
               || gomp_phase_of (load_relaxed (&team->inner_barrier))
                      != wait.value;
    }
  pass_in_child (self);
  return true;
}

bool
gomp_barrier (struct gomp_thread *self, enum gomp_wait kind)
{
  struct gomp_task *task = self->task;
  struct gomp_member *member = task->member;

  begin_barrier (self, task, kind, &member->team->inner_barrier);
  if (member->num == 0)
    gomp_publish_barrier_site (member, task->enter_site);
  bool passed = meet (self, member);
  gomp_end_wait (task);
  if (unlikely (!passed))
    {
      gomp_on_cancel_seen (member->team);
      return true;
    }

  gomp_on_barrier_passed (member);
  if (member->num == 0)
    gomp_count_one (&self->work.barriers);
  else
    gomp_compare_barrier_site (member, task->enter_site);
  member->inner_phase += GOMP_NEXT_PHASE;
  return false;
}

void
gomp_join_as_primary (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_team *team = member->team;
  struct barrier_wait wait = { team, gomp_worker_arrivals (team->size) };

  gomp_enter (&member->task, GOMP_THIS_FRAME, NULL);
  begin_barrier (self, &member->task, GOMP_WAIT_JOIN, &team->join_barrier);
  if (wait.value && !gomp_try_work_until (self, &primary_rule, &wait))
    pass_in_child (self);
  gomp_on_team_joined (team);
  in_program_order ();
  member->task.enter_frame = NULL;
}

void
gomp_join_as_worker (struct gomp_thread *self, struct gomp_member *member,
                     uint32_t phase)
{
  struct gomp_team *team = member->team;
  struct barrier_wait wait = { team, phase };
  /* Once we have arrived, the team may change.  */
  uint32_t size = team->size;

  gomp_enter (&member->task, GOMP_THIS_FRAME, NULL);
  begin_barrier (self, &member->task, GOMP_WAIT_JOIN, &team->join_barrier);
  if (gomp_combine_arrival (member, size, GOMP_JOIN_BARRIER)
      && fetch_add (&team->join_barrier, 1, SEQ_CST) + 1
             == phase + gomp_worker_arrivals (size))
    gomp_notify (&team->wakeups, gomp_member_wake_mask (0));
  /* The rest of the program is the primary's to run.  */
  if (!gomp_try_work_until (self, &worker_rule, &wait))
    gomp_fatal_in_child ("the end of the region");
  member->task.enter_frame = NULL;
}

EXPORT void
GOMP_barrier (void)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_barrier (self, GOMP_WAIT_BARRIER);
}

EXPORT bool
GOMP_barrier_cancel (void)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  return gomp_barrier (self, GOMP_WAIT_BARRIER);
}
