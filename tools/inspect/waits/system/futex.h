/* Waits on a futex that no other source knows.  */

#ifndef SYSTEM_FUTEX_H
#define SYSTEM_FUTEX_H

#include "inspect/waits/system/waiter.h"

/* The DETAIL of such a wait is the ORDER of its thread.  */
extern const struct wait_kind plain_futex;

#endif
