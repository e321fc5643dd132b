/* Telling memory that no other process can have.  */

#ifndef SYSTEM_PRIVATE_H
#define SYSTEM_PRIVATE_H

#include "inspect/waits/system/waiter.h"

/* Whether ADDRESS is known to be in a variable, a stack or the main heap.  */
bool is_private_memory (struct inspect_target *, uint64_t address);

#endif
