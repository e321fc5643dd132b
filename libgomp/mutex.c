/* The slow paths of the mutex.  */

#include "fork.h"
#include "mutex.h"
#include "wait.h"

enum
{
  MAX_BACKOFF = 64
};

void
gomp_mutex_contend (uint32_t *mutex, uint32_t holder, bool inherit)
{
  struct gomp_spin spin = { 0 };
  unsigned backoff = 1;
  for (;;)
    {
      uint32_t word = load_relaxed (mutex);
      if (!word || (inherit && gomp_lost_in_fork (word & GOMP_MUTEX_HOLDER)))
        {
          /* Acquire: pairs with gomp_mutex_unlock.  */
          if (compare_exchange (mutex, &word,
                                holder | (word & GOMP_MUTEX_SLEEPERS),
                                ACQUIRE))
            return;
        }
      else if (gomp_spin_for (&spin, backoff))
        backoff += backoff < MAX_BACKOFF ? backoff : 0;
      /* Relaxed: the bit guards no data.  */
      else if (compare_exchange (mutex, &word, word | GOMP_MUTEX_SLEEPERS,
                                 RELAXED))
        {
          gomp_futex_wait (mutex, word | GOMP_MUTEX_SLEEPERS, GOMP_ALL_TONES,
                           0);
          gomp_spin_after_sleep (&spin);
          /* An unlock wakes one thread, which answers for the others.  */
          holder |= GOMP_MUTEX_SLEEPERS;
        }
    }
}

void
gomp_mutex_wait (struct gomp_thread *self, uint32_t *mutex,
                 enum gomp_wait wait)
{
  struct gomp_task *task = self->task;
  task->wait_own
      = (load_relaxed (mutex) & GOMP_MUTEX_HOLDER) == self->holder_id;
  gomp_begin_wait (task, wait, mutex);
  /* The program's own locks stay locked across a fork, as a pthread mutex
     does; it has no way to release the others.  */
  gomp_mutex_contend (mutex, self->holder_id,
                      wait != GOMP_WAIT_LOCK && wait != GOMP_WAIT_NEST_LOCK);
  gomp_end_wait (task);
  task->wait_own = false;
}

void
gomp_mutex_wake (uint32_t *mutex)
{
  gomp_futex_wake (mutex, 1, GOMP_ALL_TONES);
}
