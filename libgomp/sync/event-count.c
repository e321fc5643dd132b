/* Sleeping and waking, on futexes.  */

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sync/event-count.h"

/* Return the result or the negated error, and leave the program's errno.  */
static long
futex (uint32_t *word, int operation, uint32_t value, const long *time,
       uint32_t wake_mask)
{
  int saved_errno = errno;
  long result = syscall (SYS_futex, word, operation | FUTEX_PRIVATE_FLAG,
                         value, time, NULL, wake_mask);
  if (result < 0)
    result = -errno;
  errno = saved_errno;
  return result;
}

bool
gomp_futex_wait (uint32_t *word, uint32_t expected, uint32_t wake_mask,
                 uint64_t deadline)
{
  /* The kernel's timespec for this call, whatever the size of time_t.  */
  long time[2] = { deadline / 1000000000, deadline % 1000000000 };
  return futex (word, FUTEX_WAIT_BITSET, expected, deadline ? time : NULL,
                wake_mask)
         != -ETIMEDOUT;
}

bool
gomp_futex_wake (uint32_t *word, int count, uint32_t wake_mask)
{
  return futex (word, FUTEX_WAKE_BITSET, count, NULL, wake_mask) > 0;
}

void
gomp_sleep (struct gomp_waiter *waiter)
{
  struct gomp_event_count *wakeups = waiter->wakeups;
  if (!waiter->armed)
    {
      /* Read before the wake_mask are set: whoever clears them changes RINGS
         afterwards, and so cancels the sleep.  */
      waiter->count = load_seq_cst (&wakeups->count);
      fetch_or (&wakeups->sleepers, waiter->wake_mask, SEQ_CST);
#ifndef __SANITIZE_THREAD__
      /* Pairs with gomp_notify, whatever order the condition's loads have.  */
      __atomic_thread_fence (__ATOMIC_SEQ_CST);
#endif
      waiter->armed = true;
      waiter->napped = false;
      return;
    }

  bool nap = waiter->restless || (waiter->unfenced && !waiter->napped);
  if (gomp_futex_wait (&wakeups->count, waiter->count, waiter->wake_mask,
                       nap ? gomp_now () + GOMP_NAP_NS : 0))
    {
      waiter->armed = false;
      waiter->woken = true;
      gomp_spin_after_sleep (&waiter->spin);
    }
  else
    waiter->napped = true;
}

void
gomp_wake_sleepers (struct gomp_event_count *wakeups, uint32_t wake_mask)
{
  fetch_and (&wakeups->sleepers, ~wake_mask, SEQ_CST);
  fetch_add (&wakeups->count, 1, SEQ_CST);
  gomp_futex_wake (&wakeups->count, INT_MAX, wake_mask);
}
