/* Waits that are not on a futex.  */

#ifndef SYSTEM_CALLS_H
#define SYSTEM_CALLS_H

#include "inspect/waits/system/waiter.h"

wait_source find_child_wait, find_blocking_call, find_spin_wait;

#endif
