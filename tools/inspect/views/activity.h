/* What a thread does, in words.  These need the diagnosis, and their text
   lasts as long as the target's state.  */

#ifndef ACTIVITY_H
#define ACTIVITY_H

#include "inspect/views/words.h"
#include "inspect/waits/analysis.h"

/* "lock accounts+8", or null if the object of WAIT has no name.  */
const char *object_name (struct inspect_target *, const struct wait *wait);
/* What follows "waits": "for lock accounts+8", "in taskwait".  */
const char *wait_phrase (struct inspect_target *, const struct wait *);
/* The same with who holds it up, for a thread that is blocked.  */
const char *wait_details (struct inspect_target *, const struct thread *);

/* "waiting for a lock", "running".  Equal summaries are equal pointers.  */
const char *activity_summary (struct inspect_target *, const struct thread *);
/* The same with the details.  */
const char *activity_details (struct inspect_target *, const struct thread *);

#endif
