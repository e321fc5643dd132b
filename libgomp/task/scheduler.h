/* Running tasks, and waiting for them.

   A task counts its children, and its subtrees: children that are unfinished
   or have unfinished descendants.  A taskgroup counts only the subtrees that
   start in it.  So a finishing task tells its parent, and nobody else.  */

#ifndef GOMP_SCHEDULER_H
#define GOMP_SCHEDULER_H

#include "task/deque.h"
#include "team/thread.h"
#include "sync/event-count.h"

/* The units of a gomp_task_count.  A task that finishes before its descendants
   is orphaned: it folds PENDING into SETTLED, and the last of them frees it.
 */
#define GOMP_ORPHANED UINT64_C (1)
#define GOMP_CHILD UINT64_C (2)
#define GOMP_SUBTREE (UINT64_C (1) << 32)
#define GOMP_CHILDREN (GOMP_SUBTREE - GOMP_CHILD)

/* A task that is over sooner costs more to hand over than to run.  */
#define GOMP_SMALL_TASK_NS 400

/* When a task's body ran, by gomp_now.  */
struct gomp_timing
{
  uint64_t start, end;
};

/* On a team's wakeups, members that may run any task listen to a low tone, and
   the others to a high one.  */
#define GOMP_WAKE_FOR_ANY_TASK 0xffffu

#pragma GCC visibility push(hidden)

/* Run tasks, or idle, until DONE (ARGUMENT).  Unless ANY_TASK, which is for
   barriers, run only descendants of the current task.  In a forked team, give
   up when there is nothing to run.  */
void gomp_work_until (struct gomp_thread *self, bool (*done) (void *),
                      void *argument, bool any_task);

/* Likewise, for a condition that time alone can make true.  */
void gomp_work_patiently (struct gomp_thread *self, bool (*done) (void *),
                          void *argument);

/* Run one queued descendant of the current task.  Return false if none.  */
bool gomp_run_descendant (struct gomp_thread *self);

/* Wake a member that can use a new task.  */
void gomp_wake_for_task (struct gomp_team *team);

/* execute.c.  Call FN (DATA) as the body of TASK, which is current.  */
void gomp_run_body (struct gomp_task *task, void (*fn) (void *), void *data);

/* Run TASK, which its parent counts, and finish it.  Fill in TIMING unless
   that is null.  */
void gomp_run_task (struct gomp_thread *self, struct gomp_task *task,
                    struct gomp_timing *timing);

/* Finish the stand-in TASK, which has left descendants.  */
void gomp_abandon_task (struct gomp_thread *self, struct gomp_task *task);

/* Queue TASK, whose dependences are met.  */
void gomp_queue_task (struct gomp_member *member, struct gomp_task *task);

/* cancel.c.  Whether TASK, and what it would create, may be discarded.  */
bool gomp_tasks_cancelled (const struct gomp_task *task);

#pragma GCC visibility pop

INLINE uint32_t
gomp_member_wake_mask (uint32_t num)
{
  return 0x10001u << num % 16;
}

/* The acquire loads in these pair with the settling of each task.  */

static inline bool
gomp_descendants_done (void *argument)
{
  struct gomp_task *task = argument;
  return task->pending == load_acquire (&task->settled);
}

static inline bool
gomp_children_done (void *argument)
{
  struct gomp_task *task = argument;
  return !((task->pending - load_acquire (&task->settled)) & GOMP_CHILDREN);
}

/* The newest task in MEMBER's deque if it descends from CURRENT, or null.  All
   that was pushed since CURRENT began does.  */
INLINE struct gomp_task *
gomp_pop_descendant (struct gomp_member *member,
                     const struct gomp_task *current)
{
  if (member->deque.bottom == current->deque_mark && current != &member->task)
    return NULL;
  return gomp_deque_pop (member);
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

#endif
