/* Waits for the C library's own locks: of streams, of malloc and others.  */

#ifndef SYSTEM_LIBC_H
#define SYSTEM_LIBC_H

#include "inspect/waits/system/waiter.h"

futex_source find_libc_lock_wait;

#endif
