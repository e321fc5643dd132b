/* A lock for a few instructions on a hot path.  It costs one atomic operation
   where a mutex costs two, because nobody is woken: a waiter polls.  The word
   is 0 when the lock is free.  */

#ifndef GOMP_SPINLOCK_H
#define GOMP_SPINLOCK_H

#include "base.h"

#pragma GCC visibility push(hidden)

/* What a holder stores in the word.  It changes in a forked child, which can
   thus tell a lock whose holder stayed in the parent.  */
extern uint32_t gomp_spinlock_mark;

void gomp_spinlock_contend (uint32_t *lock);

#pragma GCC visibility pop

INLINE bool
gomp_spinlock_try (uint32_t *lock)
{
  uint32_t free = 0;
  /* Acquire: pairs with gomp_spinlock_unlock.  */
  return compare_exchange (lock, &free, gomp_spinlock_mark, ACQUIRE);
}

INLINE void
gomp_spinlock_lock (uint32_t *lock)
{
  if (unlikely (!gomp_spinlock_try (lock)))
    gomp_spinlock_contend (lock);
}

INLINE void
gomp_spinlock_unlock (uint32_t *lock)
{
  store_release (lock, 0);
}

#endif
