/* The slow paths of the mutex.  */

#include "team/fork.h"
#include "sync/mutex.h"
#include "sync/event-count.h"

enum
{
  MAX_BACKOFF = 64
};

uint32_t gomp_mutex_sleepers READ_MOSTLY;

void
gomp_mutex_contend (uint32_t *mutex, uint32_t holder, bool inherit)
{
  struct gomp_spin spin = { 0 };
  unsigned backoff = 1;
  bool counted = false, napped = false;
  for (;;)
    {
      uint32_t word = load_relaxed (mutex);
      if (!word || (inherit && gomp_lost_in_fork (word & GOMP_MUTEX_HOLDER)))
        {
          /* Acquire: pairs with gomp_mutex_unlock.  */
          if (compare_exchange (mutex, &word,
                                holder | (word & GOMP_MUTEX_SLEEPERS),
                                ACQUIRE))
            break;
        }
      else if (gomp_spin_for (&spin, backoff))
        backoff += backoff < MAX_BACKOFF ? backoff : 0;
      else if (!counted)
        {
          /* Sequentially consistent: see gomp_mutex_unlock.  */
          fetch_add (&gomp_mutex_sleepers, 1, SEQ_CST);
          counted = true;
        }
      /* Relaxed: the bit guards no data.  */
      else if (compare_exchange (mutex, &word, word | GOMP_MUTEX_SLEEPERS,
                                 RELAXED))
        {
          if (gomp_futex_wait (mutex, word | GOMP_MUTEX_SLEEPERS,
                               GOMP_WAKE_ALL,
                               napped ? 0 : gomp_now () + GOMP_NAP_NS))
            gomp_spin_after_sleep (&spin);
          else
            napped = true;
          /* An unlock wakes one thread, which answers for the others.  */
          holder |= GOMP_MUTEX_SLEEPERS;
        }
    }
  if (counted)
    fetch_sub (&gomp_mutex_sleepers, 1, RELAXED);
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
  gomp_futex_wake (mutex, 1, GOMP_WAKE_ALL);
}
