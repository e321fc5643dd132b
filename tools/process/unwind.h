/* A thread's own frames.  */

#ifndef UNWIND_H
#define UNWIND_H

#include "process/process.h"

/* ELF is any file for the process's CPU.  */
void start_unwinder (struct process *, Elf *elf);
/* This is the callback of inspect.h; CONTEXT is the process.  */
void list_frames (void *context, uint64_t id, int limit);

#endif
