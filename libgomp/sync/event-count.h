/* Waiting for any condition, with an event count.  A thread waits with

     struct gomp_waiter waiter = { .wakeups = WAKEUPS, .wake_mask = MASK };
     while (!CONDITION)
       gomp_idle (&waiter);

   Whoever makes the condition true, with a sequentially consistent operation,
   then calls gomp_notify on the same event count.  The waiter polls for a
   while, adds its mask to the count's SLEEPERS, tests once more, and sleeps.
   So notifying costs only a load, unless someone may be asleep.  */

#ifndef GOMP_EVENT_COUNT_H
#define GOMP_EVENT_COUNT_H

#include "records.h"
#include "sync/spin.h"

struct gomp_waiter
{
  struct gomp_event_count *wakeups;
  uint32_t wake_mask;
  /* When a sleep ends by itself and sets TIMED_OUT, by gomp_now; or 0.  The
     next sleep after that has no limit.  */
  uint64_t deadline;
  /* Set this if the notifier uses a plain store, to save a fence on a hot
     path.  It can then overlook a thread that is just falling asleep, so that
     thread sets itself a deadline and tests once more.  */
  bool unfenced;

  bool prepared; /* The next gomp_idle sleeps.  */
  bool timed_out;
  bool woken; /* Set by each sleep that a notification ends.  */
  uint32_t count;
  struct gomp_spin spin;
};

#pragma GCC visibility push(hidden)

/* Like gomp_idle, but without polling first.  */
void gomp_sleep (struct gomp_waiter *waiter);

void gomp_wake_sleepers (struct gomp_event_count *wakeups, uint32_t wake_mask);

#pragma GCC visibility pop

/* Let up to POLLS polls pass before the next test.  More than one keeps the
   waiter off a cache line that is in demand.  */
INLINE void
gomp_idle_for (struct gomp_waiter *waiter, unsigned polls)
{
  if (waiter->prepared || !gomp_spin_for (&waiter->spin, polls))
    gomp_sleep (waiter);
}

INLINE void
gomp_idle (struct gomp_waiter *waiter)
{
  gomp_idle_for (waiter, 1);
}

/* The waiter has found something else to do, and begins its wait anew.  */
INLINE void
gomp_restart_wait (struct gomp_waiter *waiter)
{
  waiter->prepared = false;
  waiter->spin = (struct gomp_spin){ 0 };
}

INLINE void
gomp_notify (struct gomp_event_count *wakeups, uint32_t wake_mask)
{
  in_program_order ();
  /* Sequentially consistent: either we see the sleeper, or its last test sees
     what we did.  */
  uint32_t asleep = load_seq_cst (&wakeups->sleepers) & wake_mask;
  if (unlikely (asleep))
    gomp_wake_sleepers (wakeups, asleep);
}

#endif
