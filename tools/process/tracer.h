/* Stopping the threads of a live process, to read it.  */

#ifndef TRACER_H
#define TRACER_H

#include "process/process.h"

struct stop_request
{
  /* Which threads to stop; null for all.  The others are listed without
     registers, and the reading is then only a hint.  */
  bool (*may_stop) (void *data, pid_t lwp);
  void *data;
  /* The thread that has got SIGNAL, or 0.  */
  pid_t signalled;
  struct signal signal;
};

struct refusal
{
  int cause; /* An errno, or 0 if all went well.  */
  pid_t lwp;
};

/* Make the calling thread the tracer of the process's threads, unless it is
   that already.  Stop them, and add them to the process with their registers.

   Their stops stay for the caller to wait for, and so does the exit of the
   first thread.  Other threads that end meanwhile are reaped.  */
struct refusal stop_threads (struct process *, const struct stop_request *);

/* Do that for all threads, call READ, and let them go on as they were.  */
struct refusal while_stopped (struct process *,
                              void (*read) (struct process *));

#endif
