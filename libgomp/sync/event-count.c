/* Sleeping on an event count, and waking those who do.  */

#include <limits.h>

#include "sync/event-count.h"
#include "sync/futex.h"
#include "sync/spin.h"

enum
{
  /* Far longer than any store takes to become visible.  */
  RECHECK_NS = 20000000
};

/* Announce the sleep.  The caller then tests its condition once more.  */
static void
prepare_to_sleep (struct gomp_waiter *waiter)
{
  struct gomp_event_count *wakeups = waiter->wakeups;
  /* Read before the mask is set: whoever clears the mask changes COUNT
     afterwards, and so cancels the sleep.  */
  waiter->count = load_seq_cst (&wakeups->count);
  fetch_or (&wakeups->sleepers, waiter->wake_mask, SEQ_CST);
  /* Pairs with gomp_notify, whatever order the condition's loads have.  */
  full_fence ();
  waiter->prepared = true;
  waiter->timed_out = false;
  if (waiter->unfenced)
    waiter->deadline = gomp_now () + RECHECK_NS;
}

void
gomp_sleep (struct gomp_waiter *waiter)
{
  if (!waiter->prepared)
    prepare_to_sleep (waiter);
  else if (gomp_futex_wait (&waiter->wakeups->count, waiter->count,
                            waiter->wake_mask,
                            waiter->timed_out ? 0 : waiter->deadline))
    {
      waiter->prepared = false;
      waiter->woken = true;
      gomp_spin_after_sleep (&waiter->spin);
    }
  else
    waiter->timed_out = true;
}

void
gomp_wake_sleepers (struct gomp_event_count *wakeups, uint32_t wake_mask)
{
  fetch_and (&wakeups->sleepers, ~wake_mask, SEQ_CST);
  fetch_add (&wakeups->count, 1, SEQ_CST);
  gomp_futex_wake (&wakeups->count, INT_MAX, wake_mask);
}
