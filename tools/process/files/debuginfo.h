/* From an address to functions and source lines.  */

#ifndef DEBUGINFO_H
#define DEBUGINFO_H

#include "process/process.h"

/* This is the callback of inspect.h; CONTEXT is the process.  */
void describe_code (void *context, uint64_t address);

#endif
