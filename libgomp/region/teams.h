/* Target regions and leagues.  */

#ifndef GOMP_TEAMS_H
#define GOMP_TEAMS_H

#include "records.h"

EXPORT void GOMP_teams_reg (void (*fn) (void *), void *data,
                            unsigned num_teams, unsigned thread_limit,
                            unsigned flags);

#pragma GCC visibility push(hidden)

/* Run FN (DATA) as the initial task of a target region on the host, and wait
   for its tasks.  A THREAD_LIMIT of 0 means none was given.  */
void gomp_run_target_region (struct gomp_thread *self, void (*fn) (void *),
                             void *data, unsigned thread_limit);

#pragma GCC visibility pop

#endif
