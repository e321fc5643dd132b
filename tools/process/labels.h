/* A process's place in a job.  */

#ifndef LABELS_H
#define LABELS_H

#include "process/process.h"

/* Set the rank from the process's environment, and the host too if that is
   still unknown.  */
void read_labels (struct process *);

#endif
