/* A mutex in one word, which names its holder; see GOMP_MUTEX_HOLDER.  */

#ifndef GOMP_MUTEX_H
#define GOMP_MUTEX_H

#include "sync/pool.h"
#include "team/thread.h"

#define GOMP_MUTEX_SLEEPERS (~GOMP_MUTEX_HOLDER)

/* The holder id of threads that are not OpenMP threads.  */
#define GOMP_ANONYMOUS_HOLDER GOMP_MUTEX_HOLDER

#pragma GCC visibility push(hidden)

/* Wait for MUTEX and take it for HOLDER.  In a forked child, take it from a
   thread that was lost in the fork if INHERIT.  */
void gomp_mutex_contend (uint32_t *mutex, uint32_t holder, bool inherit);

/* Likewise, showing a debugger that the current task of SELF is in WAIT.  */
void gomp_mutex_wait (struct gomp_thread *self, uint32_t *mutex,
                      enum gomp_wait wait);

void gomp_mutex_wake (uint32_t *mutex);

/* How many threads have gone to sleep on any mutex, and not yet got it.  */
extern uint32_t gomp_mutex_sleepers;

#pragma GCC visibility pop

INLINE bool
gomp_mutex_try (uint32_t *mutex, uint32_t holder)
{
  uint32_t free = 0;
  /* Acquire: pairs with gomp_mutex_unlock.  */
  return compare_exchange (mutex, &free, holder, ACQUIRE);
}

/* For the runtime's own short critical sections, on any thread.  */
INLINE void
gomp_mutex_lock (uint32_t *mutex)
{
  struct gomp_thread *self = gomp_self_if_any ();
  uint32_t holder = self ? self->holder_id : GOMP_ANONYMOUS_HOLDER;
  if (unlikely (!gomp_mutex_try (mutex, holder)))
    gomp_mutex_contend (mutex, holder, true);
}

/* For a mutex that the program asks for, straight from an exported function.
 */
INLINE void
gomp_mutex_acquire (struct gomp_thread *self, uint32_t *mutex,
                    enum gomp_wait wait)
{
  if (unlikely (!gomp_mutex_try (mutex, self->holder_id)))
    {
      GOMP_ENTER (self);
      gomp_mutex_wait (self, mutex, wait);
    }
  /* Its children may want the mutex, so queue as many as for any root.  */
  if (self->task->depth)
    {
      self->task->depth = 0;
      gomp_drop_spare_children (self, self->task);
    }
}

/* While nobody sleeps, a plain store will do, at half the cost of a lock and
   unlock.  It can overwrite the mark of a thread that is just falling asleep.
   If the second look misses that thread too, it wakes from its nap.  */
INLINE void
gomp_mutex_unlock (uint32_t *mutex)
{
  bool wake;
  /* Release: publishes what the mutex guards.  */
  if (unlikely (load_relaxed (&gomp_mutex_sleepers)))
    wake = exchange (mutex, 0, RELEASE) & GOMP_MUTEX_SLEEPERS;
  else
    {
      store_release (mutex, 0);
      in_program_order ();
      wake = load_relaxed (&gomp_mutex_sleepers);
    }
  if (unlikely (wake))
    gomp_mutex_wake (mutex);
}

#endif
