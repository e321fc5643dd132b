/* Worker threads.  team/team.h describes their states.  */

#ifndef GOMP_WORKER_H
#define GOMP_WORKER_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Reserve workers, parked or new, so that TEAM can grow to SIZE.  Return the
   size that it can have, which is less if a thread cannot be created.  */
unsigned gomp_reserve_workers (struct gomp_team *team, unsigned size);

/* Send the reserved workers of TEAM, from number FIRST on, into the region
   that runs in PHASE.  */
void gomp_activate_workers (struct gomp_team *team, unsigned first,
                            uint32_t phase);

#pragma GCC visibility pop

#endif
