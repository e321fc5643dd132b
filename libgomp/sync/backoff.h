/* Backing off from work that goes faster without us.

   When the pieces of work are tiny, two threads that take them from one place
   spend their time passing a cache line back and forth, and one thread alone
   is many times faster.  So a thread now and then pauses for a few
   microseconds, and measures how fast the others go on without it.  It stays
   away only while that clearly beats the rate that it last measured with its
   help.

     if (gomp_backoff_due (&backoff))
       while (gomp_back_off (&backoff, &meter))
         ;
     take a piece of work;

   This changes who runs a piece, but never the order of the pieces.  */

#ifndef GOMP_BACKOFF_H
#define GOMP_BACKOFF_H

#include "records.h"

/* How to tell how much work is done.  */
struct gomp_work_meter
{
  const gomp_u64 *counter; /* Rises by UNIT for each piece of the others.  */
  uint64_t unit;
  uint64_t own;    /* Rises by one for each of ours.  */
  bool counts_own; /* COUNTER includes ours.  */
};

#pragma GCC visibility push(hidden)

/* Pause once, and return whether to call again.  */
bool gomp_back_off (struct gomp_backoff *backoff,
                    const struct gomp_work_meter *meter);

#pragma GCC visibility pop

/* Start over, and measure once in PERIOD pieces at the most.  */
INLINE void
gomp_reset_backoff (struct gomp_backoff *backoff, uint16_t period)
{
  backoff->countdown = backoff->period = backoff->least_period = period;
  backoff->since = backoff->pauses = 0;
}

/* Count a piece.  Return whether it is time for gomp_back_off.  */
INLINE bool
gomp_backoff_due (struct gomp_backoff *backoff)
{
  return unlikely (--backoff->countdown == 0);
}

#endif
