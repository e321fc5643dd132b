/* Barriers.

   A member arrives only when all descendants of its implicit task are over.
   So when all have arrived no task is left, and nothing counts a team's tasks.

   Everyone watches one word, the gate.  The arrivals add up to one more than
   GOMP_BARRIER_ARRIVALS, so that the last carries into the phase and is itself
   the release.  In a large team the workers first meet in a tree, and only the
   last of them goes to the gate.  */

#include <stdlib.h>

#include "task/barrier.h"
#include "task/scheduler.h"

enum
{
  FAN_IN = 8,
  NEXT_PHASE = GOMP_BARRIER_ARRIVALS + 1
};

/* Cancelled members go to the join while others are at an inner barrier.  */
enum gate
{
  INNER,
  JOIN
};

struct gomp_barrier_node
{
  uint32_t arrivals[2];
} OWN_LINE;

struct gate_wait
{
  struct gomp_team *team;
  uint32_t value;
};

static uint32_t
groups_of (uint32_t count)
{
  return (count + FAN_IN - 1) / FAN_IN;
}

static uint32_t
node_count (uint32_t size)
{
  uint32_t total = 0;
  if (size - 1 > FAN_IN)
    for (uint32_t width = size - 1; width > 1; total += width)
      width = groups_of (width);
  return total;
}

void
gomp_size_barrier (struct gomp_team *team, uint32_t capacity)
{
  if (!node_count (capacity))
    return;
  free (team->barrier_nodes);
  team->barrier_nodes
      = gomp_allocate (node_count (capacity) * sizeof *team->barrier_nodes);
}

void
gomp_reset_barrier (struct gomp_team *team)
{
  for (uint32_t i = node_count (team->size); i--;)
    team->barrier_nodes[i].arrivals[INNER] = 0;
  team->inner_barrier = (team->inner_barrier | GOMP_BARRIER_ARRIVALS) + 1;
}

/* How many workers of a team of SIZE go to the gate.  */
static uint32_t
quota (uint32_t size)
{
  return size - 1 > FAN_IN ? 1 : size - 1;
}

/* Take the worker MEMBER up the tree.  Return whether it goes to the gate.  */
static bool
climb (const struct gomp_member *member, uint32_t size, enum gate gate)
{
  if (size - 1 <= FAN_IN)
    return true;
  struct gomp_barrier_node *row = member->team->barrier_nodes;
  for (uint32_t at = member->num - 1, width = size - 1; width > 1;)
    {
      uint32_t rest = width - at / FAN_IN * FAN_IN;
      at /= FAN_IN;
      /* Acquire and release: the last arrival carries the others' writes.  */
      if (fetch_add (&row[at].arrivals[gate], 1, ACQ_REL) + 1
          != (rest < FAN_IN ? rest : FAN_IN))
        return false;
      store_relaxed (&row[at].arrivals[gate], 0);
      width = groups_of (width);
      row += width;
    }
  return true;
}

/* The acquire loads in these pair with the arrivals and the opening.  */

static bool
inner_gate_opened (void *argument)
{
  const struct gate_wait *wait = argument;
  return (load_acquire (&wait->team->inner_barrier) & ~GOMP_BARRIER_ARRIVALS)
             != wait->value
         || load_relaxed (&wait->team->cancelled);
}

static bool
join_gate_opened (void *argument)
{
  const struct gate_wait *wait = argument;
  return (load_acquire (&wait->team->join_barrier) & ~GOMP_BARRIER_ARRIVALS)
         != wait->value;
}

static bool
workers_arrived (void *argument)
{
  const struct gate_wait *wait = argument;
  return (load_acquire (&wait->team->join_barrier) & GOMP_BARRIER_ARRIVALS)
         == wait->value;
}

INLINE void
begin_barrier (struct gomp_thread *self, struct gomp_task *task,
               enum gomp_wait wait, uint32_t *gate)
{
  gomp_begin_wait (task, wait, gate);
  if (!gomp_descendants_done (task))
    gomp_work_until (self, gomp_descendants_done, task, true);
}

bool
gomp_barrier (struct gomp_thread *self, enum gomp_wait kind)
{
  struct gomp_task *task = self->task;
  struct gomp_member *member = task->member;
  struct gomp_team *team = member->team;
  struct gate_wait wait = { team, member->inner_phase };
  uint32_t size = team->size;

  begin_barrier (self, task, kind, &team->inner_barrier);
  /* After a cancellation a member could arrive twice in one phase.  */
  bool cancelled
      = gomp_settings.cancellation && load_relaxed (&team->cancelled);
  if (!cancelled)
    {
      uint32_t weight = member->num ? climb (member, size, INNER)
                                    : NEXT_PHASE - quota (size);
      if (weight
          && fetch_add (&team->inner_barrier, weight, SEQ_CST) + weight
                 == wait.value + NEXT_PHASE)
        gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
      else
        {
          gomp_work_until (self, inner_gate_opened, &wait, true);
          /* A cancellation that follows the barrier does not count.  */
          cancelled = gomp_settings.cancellation && !team->forked
                      && (load_relaxed (&team->inner_barrier)
                          & ~GOMP_BARRIER_ARRIVALS)
                             == wait.value;
        }
    }
  gomp_end_wait (task);
  member->inner_phase = wait.value + (cancelled ? 0 : NEXT_PHASE);
  return cancelled;
}

void
gomp_join_as_primary (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_team *team = member->team;
  struct gate_wait wait = { team, quota (team->size) };

  gomp_enter (&member->task, GOMP_THIS_FRAME, NULL);
  begin_barrier (self, &member->task, GOMP_WAIT_JOIN, &team->join_barrier);
  if (wait.value)
    gomp_work_until (self, workers_arrived, &wait, true);
  in_program_order ();
  member->task.enter_frame = NULL;
}

void
gomp_join_as_worker (struct gomp_thread *self, struct gomp_member *member,
                     uint32_t phase)
{
  struct gomp_team *team = member->team;
  struct gate_wait wait = { team, phase };
  /* Once we have arrived, the team may change.  */
  uint32_t size = team->size;

  gomp_enter (&member->task, GOMP_THIS_FRAME, NULL);
  begin_barrier (self, &member->task, GOMP_WAIT_JOIN, &team->join_barrier);
  if (climb (member, size, JOIN)
      && fetch_add (&team->join_barrier, 1, SEQ_CST) + 1
             == phase + quota (size))
    gomp_notify (&team->wakeups, gomp_member_wake_mask (0));
  gomp_work_until (self, join_gate_opened, &wait, true);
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
