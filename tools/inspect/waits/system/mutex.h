/* Waits for a pthread mutex, and for the locks that are made of one.  */

#ifndef SYSTEM_MUTEX_H
#define SYSTEM_MUTEX_H

#include "inspect/waits/system/waiter.h"

futex_source find_mutex_wait;

#endif
