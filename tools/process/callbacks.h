/* What the inspect library asks of a process.  */

#ifndef CALLBACKS_H
#define CALLBACKS_H

#include "process/process.h"

/* Once the modules are known, set the process's TARGET, look for its runtime,
   and find out its place in a job.  */
void open_target (struct process *);
/* After a reading, add a warning if it had no runtime to go by.  */
void explain_lack_of_runtime (struct process *);

#endif
