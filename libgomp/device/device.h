/* What the device constructs and routines share.  */

#ifndef GOMP_DEVICE_H
#define GOMP_DEVICE_H

#include "task/task.h"

/* In the flags of a device construct.  */
#define GOMP_DEVICE_NOWAIT 1

#pragma GCC visibility push(hidden)

/* Whether the number DEVICE names the host.  If not, this is fatal where the
   standard says so: for omp_invalid_device, or if offloading is mandatory.  */
bool gomp_is_host (int device);

/* Keep the DEPEND clauses, if any, of a construct that has nothing else to do
   on the host.  Needs GOMP_ENTER.  */
void gomp_pass_dependences (struct gomp_thread *self, void **depend,
                            bool nowait);

#pragma GCC visibility pop

#endif
