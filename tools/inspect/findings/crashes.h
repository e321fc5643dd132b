/* Threads that have got a fatal signal.  */

#ifndef CRASHES_H
#define CRASHES_H

#include "inspect/findings/findings.h"

/* The fault as it first happened, under any handlers that it set off.  */
struct fault
{
  uint64_t sp; /* 0 if unknown.  */
  bool has_address;
  uint64_t address;
  const char *lateness; /* When its task runs, if that may be too late.  */
};

void find_crashes (struct inspect_target *, struct graph *);

wording say_signal, say_late_task, say_fortran_error;

#endif
