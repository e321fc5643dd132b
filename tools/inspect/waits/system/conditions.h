/* Waits that any thread might end.  */

#ifndef SYSTEM_CONDITIONS_H
#define SYSTEM_CONDITIONS_H

#include "inspect/waits/system/waiter.h"

/* Where in a condition variable the futex can be, the likeliest first.  */
#define CONDITION_OFFSETS 5
extern const uint8_t condition_offsets[CONDITION_OFFSETS];

futex_source find_condition_wait, find_semaphore_wait, find_barrier_wait,
    find_future_wait;

#endif
