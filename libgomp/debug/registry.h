/* The registry, through which a debugger finds a thread by LWP or by pthread_t
   without TLS.  */

#ifndef GOMP_REGISTRY_H
#define GOMP_REGISTRY_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Also guards the lists of spare threads and teams.  */
extern uint32_t gomp_registry_mutex;

/* Enter or remove the calling thread, whose record is SELF.  */
void gomp_register (struct gomp_thread *self);
void gomp_unregister (struct gomp_thread *self);

/* Make room for one more thread, so that its gomp_register need not allocate.
   Each call must be followed by one of that or of gomp_registry_cancel.  */
void gomp_registry_reserve (void);
void gomp_registry_cancel (void);

/* In a forked child, keep only SELF, which may be null.  */
void gomp_registry_after_fork (struct gomp_thread *self);

#pragma GCC visibility pop

#endif
