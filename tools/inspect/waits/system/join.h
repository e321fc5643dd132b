/* Waits for a thread to end.  */

#ifndef SYSTEM_JOIN_H
#define SYSTEM_JOIN_H

#include "inspect/waits/system/waiter.h"

futex_source find_join;

#endif
