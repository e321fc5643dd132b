/* Waits for a read-write lock.  */

#ifndef SYSTEM_RWLOCK_H
#define SYSTEM_RWLOCK_H

#include "inspect/waits/system/waiter.h"

futex_source find_rwlock_wait;

#endif
