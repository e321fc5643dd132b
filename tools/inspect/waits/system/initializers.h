/* Waits for another thread to finish an initialization that runs only once. */

#ifndef SYSTEM_INITIALIZERS_H
#define SYSTEM_INITIALIZERS_H

#include "inspect/waits/system/waiter.h"

futex_source find_static_wait, find_once_wait;

#endif
