/* A queue of ready tasks, from the oldest at TOP to the newest below BOTTOM.

   Only its owner adds tasks, and needs no lock for that.  Taking one needs the
   lock.  That costs the owner no more than the fence of a lock-free deque, and
   lets any thread take a task from the middle: a wait may run only certain
   tasks, and must reach those whatever lies above or below them.

   The team keeps a rough count of all its queued tasks, in TASK_ROOM.  A deque
   reports to that in batches, and never more than it holds.  */

#ifndef GOMP_DEQUE_H
#define GOMP_DEQUE_H

#include "records.h"
#include "sync/spin.h"
#include "sync/spinlock.h"

#define GOMP_REPORT_BATCH 32

/* A deque that has grown beyond this gives its memory back once it is empty.
 */
#define GOMP_KEPT_CAPACITY 4096

/* Whether TASK will do.  The deque is locked, so TASK stays as it is.  */
typedef bool gomp_task_filter (const struct gomp_task *task, void *argument);

/* What to look for in a deque.  */
struct gomp_task_query
{
  gomp_task_filter *filter;
  void *argument;
  bool newest;       /* Search from the bottom.  Only the owner may.  */
  uint32_t depth;    /* How many tasks to consider.  */
  uint32_t rejected; /* Rises for each that would not do.  */
};

/* In all these, TEAM is where DEQUE reports to, or null.  */

#pragma GCC visibility push(hidden)

/* Remove the first task that QUERY accepts, or return null.  */
struct gomp_task *gomp_deque_search (struct gomp_deque *deque,
                                     struct gomp_team *team,
                                     struct gomp_task_query *query);

/* The STAMP of the oldest task, or UINT64_MAX if there is none.  */
uint64_t gomp_deque_oldest (struct gomp_deque *deque);

void gomp_deque_resize (struct gomp_deque *deque, uint32_t capacity);
void gomp_deque_report (struct gomp_deque *deque, struct gomp_team *team);

#pragma GCC visibility pop

/* Orders the tasks of different deques by age, with no shared write.  */
INLINE uint64_t
gomp_task_clock (void)
{
#if defined __x86_64__ || defined __i386__
  return __builtin_ia32_rdtsc ();
#else
  return gomp_now ();
#endif
}

/* Others may take tasks at any moment, so this is only an upper bound.  */
INLINE int32_t
gomp_deque_length (const struct gomp_deque *deque)
{
  /* Acquire: whoever moved TOP has finished with the slots that this frees. */
  uint32_t top = load_acquire (&deque->top);
  return load_relaxed (&deque->bottom) - top;
}

INLINE struct gomp_task **
gomp_deque_slot (const struct gomp_deque *deque, uint32_t index)
{
  return &deque->slots[index & (deque->capacity - 1)];
}

INLINE void
gomp_deque_push (struct gomp_deque *deque, struct gomp_team *team,
                 struct gomp_task *task)
{
  uint32_t length = gomp_deque_length (deque);
  if (unlikely (length == deque->capacity))
    gomp_deque_resize (deque, length ? 2 * length : 2 * GOMP_REPORT_BATCH);
  /* The second batch keeps a length that wavers from reporting each time.  */
  if (unlikely (length
                >= load_relaxed (&deque->reported) + 2 * GOMP_REPORT_BATCH)
      && team)
    gomp_deque_report (deque, team);
  task->was_queued = true;
  task->stamp = gomp_task_clock ();
  *gomp_deque_slot (deque, deque->bottom) = task;
  /* Sequentially consistent: publishes the task, for gomp_notify.  It is also
     the full flush that creating a deferred task implies.  */
  store_seq_cst (&deque->bottom, deque->bottom + 1);
}

/* DEQUE is locked, and has just lost a task.  */
INLINE void
gomp_deque_unlock (struct gomp_deque *deque, struct gomp_team *team)
{
  if (unlikely ((uint32_t)gomp_deque_length (deque) < deque->reported))
    {
      store_relaxed (&deque->reported, deque->reported - GOMP_REPORT_BATCH);
      fetch_add (&team->task_room, GOMP_REPORT_BATCH, RELAXED);
    }
  gomp_spinlock_unlock (&deque->lock);
}

/* For the owner: remove the newest task if FILTER accepts that.  */
INLINE struct gomp_task *
gomp_deque_pop (struct gomp_deque *deque, struct gomp_team *team,
                gomp_task_filter *filter, void *argument)
{
  if (!gomp_deque_length (deque))
    return NULL;
  gomp_spinlock_lock (&deque->lock);
  uint32_t newest = deque->bottom - 1;
  struct gomp_task *task = *gomp_deque_slot (deque, newest);
  if (likely (deque->top != deque->bottom && filter (task, argument)))
    store_relaxed (&deque->bottom, newest);
  else
    task = NULL;
  gomp_deque_unlock (deque, team);
  return task;
}

/* For the owner: give back the memory that a burst of tasks needed.  */
INLINE void
gomp_deque_trim (struct gomp_deque *deque)
{
  if (unlikely (deque->capacity > GOMP_KEPT_CAPACITY)
      && !gomp_deque_length (deque))
    gomp_deque_resize (deque, 2 * GOMP_REPORT_BATCH);
}

#endif
