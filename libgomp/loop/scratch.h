/* The memory that compiled code keeps in a workshare.  */

#ifndef GOMP_SCRATCH_H
#define GOMP_SCRATCH_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Give the compiled code what it asked for in the current workshare: the task
   REDUCTIONS, and in *SCRATCH as many shared zero bytes as it holds on entry.
   Either may be null.  */
void gomp_equip_workshare (struct gomp_thread *self, uintptr_t *reductions,
                           void **scratch);

#pragma GCC visibility pop

#endif
