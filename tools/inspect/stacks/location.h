/* Where a thread is, in the user's own code.  */

#ifndef LOCATION_H
#define LOCATION_H

#include "inspect/model/snapshot.h"

/* The innermost location in the user's code that THREAD is at, or null.  It is
   in none of the libraries of libraries.h, and if possible it has a source
   line outside the system's headers.  This unwinds as little as it can.  */
const struct location *thread_location (struct inspect_target *,
                                        struct thread *);
/* The same as text, which may be empty.  */
const char *where (struct inspect_target *, struct thread *);
/* The routine that THREAD has called from there, as "MPI_Recv" or "sin".  Null
   if there is none, or if the thread's OpenMP state says the same.  */
const char *library_call (struct inspect_target *, struct thread *);
/* Where TASK, which is inside the runtime, has called it.  */
const struct location *task_call_location (const struct task *);

struct entry_call
{
  const char *routine; /* As from called_routine; may be null.  */
  uint64_t site;       /* The return address.  */
};

/* The call by which THREAD last went from other code into the libraries of
   libraries.h.  All 0 if it is not in one of them now.  */
struct entry_call entry_call (struct inspect_target *, struct thread *);

#endif
