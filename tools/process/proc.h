/* What /proc says about threads and processes.  None of this disturbs them. */

#ifndef PROC_H
#define PROC_H

#include <sys/types.h>

#include "inspect/containers.h"

struct lwp_status
{
  char name[16];
  char state;      /* As ps shows it: R, S, D, T, t, Z or X.  */
  bool has_memory; /* A kernel thread has none, nor has one that is ending. */
  pid_t process, parent, tracer;
  size_t threads;  /* Of the process.  */
  pid_t inner_lwp; /* In its own PID namespace; 0 if that is ours.  */
  uint64_t caught_signals, blocked_signals,
      ignored_signals; /* Bit 0 is signal 1.  */
  /* How often it has gone to sleep or stopped.  A sleeping thread with the
     same count as before has not run in between.  */
  uint64_t switches;
};

/* If LWP does not exist, return false and a STATUS in state X.  */
bool read_lwp_status (pid_t lwp, struct lwp_status *status);
bool has_ended (pid_t lwp);

/* Where a thread that is not on a CPU has entered the kernel.  */
struct kernel_entry
{
  int64_t system_call; /* Its number, or -1.  */
  uint64_t arguments[6];
  uint64_t sp, pc;
};

/* Return false if LWP is running or gone, or we may not trace it.  */
bool read_kernel_entry (pid_t lwp, struct kernel_entry *);

struct pids
{
  pid_t *items;
  size_t count;
};

/* The names in the directory PATH that are numbers.  */
struct pids list_numbered_entries (struct arena *, const char *path);
struct pids list_lwps (struct arena *, pid_t pid);
/* The children of PID, or with RECURSIVE all its descendants, parents first.
   Zombies and the calling process are left out.  This needs a kernel with
   CONFIG_PROC_CHILDREN, which the distributions set.  */
struct pids list_descendants (struct arena *, pid_t pid, bool recursive);

#endif
