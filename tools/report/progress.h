/* Whether a process is stuck or only slow, from several readings.  */

#ifndef PROGRESS_H
#define PROGRESS_H

#include <jansson.h>

#include "process/process.h"

struct progress *progress_new (void);
void progress_free (struct progress *);

/* Take the process's last reading, for which all threads were stopped, as the
   next sample.  */
void progress_add (struct progress *, struct process *);

/* Set "progress" and "sample" in OBJECT, as in a dump's process.  The process
   must have been stopped for nothing but the samples.  */
void progress_to_json (struct progress *, json_t *object);

/* How long to let processes run before the next of the samples that should
   span TOTAL seconds.  ELAPSED have passed, and for STOPPED of those some
   process stood still.  */
double sampling_pause (double total, double elapsed, double stopped);

#endif
