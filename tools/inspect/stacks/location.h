/* Where a thread is, in the user's own code.  */

#ifndef LOCATION_H
#define LOCATION_H

#include "inspect/model/snapshot.h"

/* The innermost location in the user's code that THREAD is at, or null.  This
   unwinds as little as it can.  */
const struct location *thread_location (struct inspect_target *,
                                        struct thread *);
/* The same as text, which may be empty.  */
const char *where (struct inspect_target *, struct thread *);
/* The function of the C library that THREAD has called from there, or null. */
const char *library_call (struct inspect_target *, struct thread *);
/* Where TASK, which is inside the runtime, has called it.  */
const struct location *task_call_location (const struct task *);

#endif
