/* Running tasks while waiting.

   Programs wait while they hold locks, and their tasks wait for each other in
   ways that the runtime cannot see.  Whether such a program ends depends on
   which task a thread takes up, and when.  So we choose as libgomp does:

   - A new task is queued, unless the team has more than GOMP_TASKS_PER_THREAD
     unfinished ones for each thread.  Only then does its creator run it.
   - A barrier runs any task, the oldest first.
   - Any other wait runs only tasks that it is waiting for, and of its own
     thread's the newest first.  */

#ifndef GOMP_SCHEDULER_H
#define GOMP_SCHEDULER_H

#include "base/error.h"
#include "records.h"
#include "sync/event-count.h"
#include "task/deque.h"

/* On a team's event count, members that may run any task sleep on one of these
   bits, and the others on one of the rest.  */
#define GOMP_WAKE_FOR_ANY_TASK 0xffffu

/* One kind of wait.  The functions get the object that is waited for.  */
struct gomp_wait_rule
{
  bool (*is_over) (void *object);
  gomp_task_filter *may_run; /* Null at a barrier.  */
  gomp_task_filter *prefers; /* Null, or which of those to run first.  */
  /* The tasks that it may run are in its own deque, or the shared queue.  It
     takes others' only as a help, and so does not search for them.  */
  bool is_local;
};

#pragma GCC visibility push(hidden)

/* Run tasks, or idle, until the wait for OBJECT is over.  Return false instead
   if this is a forked child, and only the lost threads could end the wait.  */
bool gomp_try_work_until (struct gomp_thread *self,
                          const struct gomp_wait_rule *rule, void *object);

/* Wake a member that can use a new task.  */
void gomp_wake_for_task (struct gomp_team *team);

#pragma GCC visibility pop

/* A gomp_task_filter.  */
static inline bool
gomp_is_child (const struct gomp_task *task, void *parent)
{
  return task->parent == parent;
}

INLINE void
gomp_work_until (struct gomp_thread *self, const struct gomp_wait_rule *rule,
                 void *object)
{
  if (unlikely (!gomp_try_work_until (self, rule, object)))
    gomp_fatal_in_child ("a task");
}

INLINE uint32_t
gomp_member_wake_mask (uint32_t num)
{
  return 0x10001u << num % 16;
}

/* Wake MEMBER, if it sleeps in gomp_work_until.  */
INLINE void
gomp_wake_member (struct gomp_member *member)
{
  gomp_notify (&member->team->wakeups, gomp_member_wake_mask (member->num));
}

/* Tell TEAM that a task was queued.  */
INLINE void
gomp_offer_task (struct gomp_team *team)
{
  if (unlikely (!load_relaxed (&team->has_tasks)))
    store_seq_cst (&team->has_tasks, true);
  in_program_order ();
  if (unlikely (load_seq_cst (&team->wakeups.sleepers)))
    gomp_wake_for_task (team);
}

/* Whether PARENT's team is sure to have so many tasks that libgomp would not
   queue another.  Counting them exactly would take a shared write for each.
   So we go by two lower bounds: the member's own deque with the tasks on its
   stack, and what all deques have reported.  At level 0 this always holds.  */
INLINE bool
gomp_enough_queued (const struct gomp_task *parent)
{
  const struct gomp_member *member = parent->member;
  return gomp_deque_length (&member->deque) > parent->queue_limit
         || load_relaxed (&member->team->task_room) < 0;
}

#endif
