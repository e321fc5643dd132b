/* A live process, which is opened once and read any number of times.  */

#ifndef LIVE_H
#define LIVE_H

#include <signal.h>

#include "process/tracer.h"

/* Sent to a "gompd watch", with a pid as its value, this asks it to stop
   tracing that process for a while.  */
#define RELEASE_SIGNAL SIGRTMAX

/* These return false and set the process's ERROR on failure.  A reading
   follows the process through dlopen and exec, and may then replace its
   TARGET. After a failed one there is nothing to report on, but a later one
   may succeed.  */

/* This does not stop the process.  PID may be any of its threads.  The first
   reading should follow at once.  */
bool open_live_process (struct process *, pid_t pid);

/* Stop all threads, read, and let them go on as they were.  No signal is lost,
   and the caller keeps the exit status if it is the parent.  As under any
   debugger, a few system calls fail with EINTR.  */
bool read_stopped (struct process *);

/* For a caller that traces processes itself: read after stop_threads, and
   leave the threads stopped, even on failure.  */
bool read_traced (struct process *, const struct stop_request *);

#endif
