/* Sleeping and waking, on futexes.  A sleeper gives a wake mask, and is woken
   only by a call whose mask has a bit in common with that.  */

#ifndef GOMP_FUTEX_H
#define GOMP_FUTEX_H

#include "base.h"

#define GOMP_WAKE_ALL UINT32_MAX

#pragma GCC visibility push(hidden)

/* Sleep while *WORD is EXPECTED, until woken or, unless that is 0, until
   gomp_now reaches DEADLINE.  Return false in that last case.  */
bool gomp_futex_wait (uint32_t *word, uint32_t expected, uint32_t wake_mask,
                      uint64_t deadline);

/* Wake at most COUNT threads.  Return whether there was any.  */
bool gomp_futex_wake (uint32_t *word, int count, uint32_t wake_mask);

#pragma GCC visibility pop

#endif
