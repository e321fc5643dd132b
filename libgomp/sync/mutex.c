/* Holder ids, and the slow paths of the mutex.  */

#include "sync/mutex.h"
#include "base/error.h"
#include "base/self.h"
#include "sync/futex.h"
#include "sync/spin.h"

enum
{
  MAX_BACKOFF = 64
};

/* In a forked child, the holder id of the thread that forked.  */
static uint32_t survivor;

uint32_t
gomp_new_holder_id (void)
{
  uint32_t last = gomp_roots.last_holder_id;
  return gomp_roots.last_holder_id = last && last + 2 < GOMP_ANONYMOUS_HOLDER
                                         ? last + 2
                                         : GOMP_FIRST_HOLDER;
}

void
gomp_mutexes_after_fork (uint32_t holder)
{
  gomp_roots.last_inherited = gomp_roots.last_holder_id;
  survivor = holder;
}

static bool
lost_in_fork (uint32_t holder)
{
  return gomp_is_holder_id (holder, gomp_roots.last_inherited)
         && holder != survivor;
}

/* Wait for MUTEX and take it for HOLDER.  If HEED_FORK, return false instead
   when it is held by a thread that was lost in a fork.  */
static bool
contend (uint32_t *mutex, uint32_t holder, bool heed_fork)
{
  struct gomp_spin spin = { 0 };
  unsigned backoff = 1;
  for (;;)
    {
      uint32_t word = load_relaxed (mutex);
      if (!word)
        {
          if (gomp_mutex_try (mutex, holder))
            return true;
        }
      else if (heed_fork && lost_in_fork (word & GOMP_MUTEX_HOLDER))
        return false;
      else if (gomp_spin_for (&spin, backoff))
        backoff += backoff < MAX_BACKOFF ? backoff : 0;
      /* Relaxed: the bit guards no data.  */
      else if (compare_exchange (mutex, &word, word | GOMP_MUTEX_SLEEPERS,
                                 RELAXED))
        {
          gomp_futex_wait (mutex, word | GOMP_MUTEX_SLEEPERS, GOMP_WAKE_ALL,
                           0);
          gomp_spin_after_sleep (&spin);
          /* An unlock wakes one thread, which must in turn wake the next.  */
          holder |= GOMP_MUTEX_SLEEPERS;
        }
    }
}

/* A child frees a mutex whose holder it has lost.  Those that guard anything
   that could then be half changed are held across the fork; see fork.c.  */
void
gomp_mutex_contend (uint32_t *mutex, uint32_t holder)
{
  while (!contend (mutex, holder, true))
    {
      uint32_t word = load_relaxed (mutex);
      if (lost_in_fork (word & GOMP_MUTEX_HOLDER))
        compare_exchange (mutex, &word, 0, RELAXED);
    }
}

void
gomp_mutex_wait (struct gomp_thread *self, uint32_t *mutex,
                 enum gomp_wait wait)
{
  struct gomp_task *task = self->task;
  bool is_lock = wait == GOMP_WAIT_LOCK || wait == GOMP_WAIT_NEST_LOCK;
  task->wait_own
      = (load_relaxed (mutex) & GOMP_MUTEX_HOLDER) == self->holder_id;
  gomp_begin_wait (task, wait, mutex);
  /* A new thread of the child could still unset a lock.  But that is no way to
     go on with a region that the child was forked in.  */
  if (!contend (mutex, self->holder_id,
                !is_lock || task->member->team->forked))
    gomp_fatal_in_child (is_lock ? "a lock"
                                 : "a critical or atomic construct");
  gomp_end_wait (task);
  task->wait_own = false;
}
