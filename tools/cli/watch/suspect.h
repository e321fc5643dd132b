/* Telling from /proc alone when a process may have deadlocked.  */

#ifndef WATCH_SUSPECT_H
#define WATCH_SUSPECT_H

#include "inspect/containers.h"

#include <sys/types.h>

/* What the last look at a process found.  This starts out as zeros.  */
struct suspicion
{
  struct arena arena;
  struct map threads; /* From LWPs to struct thread_look.  */
  uint64_t cleared;   /* A hash of the waits that were last suspect.  */
  double cpu_seconds; /* That the process had used.  */
  unsigned looks;
  unsigned quiet_looks; /* The last ones, between which it has used none.  */
  bool all_wait;        /* Every thread was asleep on a futex.  */
  bool spins;           /* This time, threads on a CPU count as waiting.  */
};

/* Look at process PID, which notices nothing.  Return whether its threads have
   settled into waits that were not suspect before.  */
bool is_suspect (struct suspicion *, pid_t pid);

/* The process was suspect, but has not been read.  Let it be suspect again. */
void postpone (struct suspicion *);

/* A may_stop for read_traced, with a struct suspicion as its data.  It accepts
   only threads that seem to wait for another.  They cannot notice a stop.  */
bool seems_to_wait (void *suspicion, pid_t lwp);

#endif
