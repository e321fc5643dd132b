/* A mutex in one word, which names its holder; see GOMP_MUTEX_HOLDER.  */

#ifndef GOMP_MUTEX_H
#define GOMP_MUTEX_H

#include "base/self.h"
#include "records.h"
#include "sync/futex.h"

#define GOMP_MUTEX_SLEEPERS (~GOMP_MUTEX_HOLDER)

/* The holder id of threads that are not OpenMP threads.  */
#define GOMP_ANONYMOUS_HOLDER GOMP_MUTEX_HOLDER

#pragma GCC visibility push(hidden)

/* The holder id for a new thread.  Calls must not overlap.  */
uint32_t gomp_new_holder_id (void);

/* In a forked child, where all holders but SURVIVOR are lost.  */
void gomp_mutexes_after_fork (uint32_t survivor);

/* Wait for one of the runtime's own mutexes, and take it for HOLDER.  */
void gomp_mutex_contend (uint32_t *mutex, uint32_t holder);

/* Wait for one of the program's, and take it for SELF.  Meanwhile a debugger
   sees the current task in WAIT.  */
void gomp_mutex_wait (struct gomp_thread *self, uint32_t *mutex,
                      enum gomp_wait wait);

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
    gomp_mutex_contend (mutex, holder);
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
}

INLINE void
gomp_mutex_unlock (uint32_t *mutex)
{
  /* Sequentially consistent, where a release would do for the mutex itself:
     up to OpenMP 4.5 unlocking implies a full flush, and programs rely on it.
   */
  if (unlikely (exchange (mutex, 0, SEQ_CST) & GOMP_MUTEX_SLEEPERS))
    gomp_futex_wake (mutex, 1, GOMP_WAKE_ALL);
}

#endif
