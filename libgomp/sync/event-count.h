/* The wait primitive.

   A thread waits for any condition with

     struct gomp_waiter waiter = { .wakeups = BELL, .wake_mask = WAKE_MASK };
     while (!CONDITION)
       gomp_idle (&waiter);

   and whoever makes it true, with a sequentially consistent operation, calls
   gomp_notify.  The waiter polls, then notes its wake_mask in the wakeups,
   tests once more, and sleeps.  Ringing costs one load unless someone may be
   asleep.  */

#ifndef GOMP_WAIT_H
#define GOMP_WAIT_H

#include "sync/spin.h"

#define GOMP_WAKE_ALL UINT32_MAX
#define GOMP_NAP_NS 20000000

struct gomp_waiter
{
  struct gomp_event_count *wakeups;
  uint32_t
      wake_mask; /* A set of bits; ringing any of them wakes the thread.  */
  /* The ringer may have used a plain store, to save a fence on a hot path.  It
     can then overlook a thread that is just falling asleep, so that thread
     looks again after a nap, by when the store has long been visible.  */
  bool unfenced;
  bool restless; /* Only ever nap: the condition depends on the time.  */

  bool armed; /* The next gomp_idle sleeps.  */
  bool napped;
  bool woken; /* Set by each sleep that a ring ends.  */
  uint32_t count;
  struct gomp_spin spin;
};

#pragma GCC visibility push(hidden)

/* Sleep while *WORD is EXPECTED, until woken for one of WAKE_MASK or, unless
   that is 0, until gomp_now reaches DEADLINE.  Return false in that last case.
 */
bool gomp_futex_wait (uint32_t *word, uint32_t expected, uint32_t wake_mask,
                      uint64_t deadline);

/* Wake at most COUNT threads.  Return whether there was any.  */
bool gomp_futex_wake (uint32_t *word, int count, uint32_t wake_mask);

void gomp_sleep (struct gomp_waiter *waiter);
void gomp_wake_sleepers (struct gomp_event_count *wakeups, uint32_t wake_mask);

#pragma GCC visibility pop

/* Let up to MOMENTS pass before the next test.  More than one keeps a poller
   off a cache line that is in demand.  */
INLINE void
gomp_idle_for (struct gomp_waiter *waiter, unsigned moments)
{
  if (waiter->armed || !gomp_spin_for (&waiter->spin, moments))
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
  waiter->armed = false;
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
