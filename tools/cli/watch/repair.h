/* Undoing what the kernel does differently for a traced thread.  Each of these
   takes a thread LWP that is in a ptrace stop.  */

#ifndef WATCH_REPAIR_H
#define WATCH_REPAIR_H

#include <stdbool.h>
#include <sys/types.h>

/* If a system call is about to fail with EINTR, have it restarted unless a
   signal handler runs first.  Return whether that was so.  */
bool restart_interrupted_call (pid_t lwp);

/* LWP has just executed a program.  Have it do so again when it goes on, and
   return whether that could be arranged.  */
bool repeat_exec (pid_t lwp);

#endif
