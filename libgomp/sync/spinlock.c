/* Waiting for a spinlock.  */

#include <sched.h>

#include "sync/spinlock.h"
#include "base/error.h"
#include "sync/futex.h"
#include "sync/spin.h"

enum
{
  POLLS_PER_ROUND = 64,
  YIELD_AFTER_NS = 2000,
  SLEEP_AFTER_NS = 1000000,
  SLEEP_NS = 50000
};

uint32_t gomp_spinlock_mark READ_MOSTLY = 1;

static bool
poll_for (uint32_t *lock)
{
  for (int i = 0; i < POLLS_PER_ROUND; i++, gomp_relax ())
    if (!load_relaxed (lock) && gomp_spinlock_try (lock))
      return true;
  return false;
}

/* A holder that takes long has lost its CPU, so give it ours.  Yielding does
   not help one of lower priority, but sleeping does.  */
void
gomp_spinlock_contend (uint32_t *lock)
{
  for (uint64_t since = 0; !poll_for (lock);)
    {
      uint32_t word = load_relaxed (lock);
      if (word && word != gomp_spinlock_mark)
        gomp_fatal_in_child ("a task");

      uint64_t now = gomp_now ();
      if (!since)
        since = now;
      else if (now - since > SLEEP_AFTER_NS)
        gomp_futex_wait (lock, gomp_spinlock_mark, GOMP_WAKE_ALL,
                         now + SLEEP_NS);
      else if (now - since > YIELD_AFTER_NS)
        sched_yield ();
    }
}
