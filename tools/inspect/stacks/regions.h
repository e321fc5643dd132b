/* Where the regions and tasks of GCC's own libgomp are, which only the stacks
   tell.  These routines fill in the FUNCTION, SITE and frames that our own
   runtime would have recorded, as far as they can be found.  They do nothing
   on ours.  */

#ifndef REGIONS_H
#define REGIONS_H

#include "inspect/model/snapshot.h"

/* For all regions of the snapshot, and for the tasks on threads.  */
void locate_regions (struct inspect_target *);

/* For the regions in the backtrace of OMP, which may be null.  This mostly
   unwinds only the threads that met them.  */
void locate_enclosing_regions (const struct omp_thread *omp);

/* For all tasks on the stack of OMP, which may be null.  */
void locate_tasks (const struct omp_thread *omp);

/* Return the ENTER_SITE of TASK, and look for it first if need be.  */
uint64_t locate_call (const struct task *);

#endif
