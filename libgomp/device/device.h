/* The device routines.  */

#ifndef GOMP_DEVICE_H
#define GOMP_DEVICE_H

#include "records.h"

/* In the flags of a device construct.  */
#define GOMP_DEVICE_NOWAIT 1

EXPORT int omp_get_num_devices (void);
EXPORT int omp_get_initial_device (void);
EXPORT int omp_get_device_num (void);
EXPORT int omp_is_initial_device (void);
EXPORT const char *omp_get_uid_from_device (int device);
EXPORT int omp_get_device_from_uid (const char *uid);
EXPORT int omp_pause_resource (int kind, int device);
EXPORT int omp_pause_resource_all (int kind);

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
