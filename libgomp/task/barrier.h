/* Barriers, at which a team also runs its tasks.  */

#ifndef GOMP_TASK_BARRIER_H
#define GOMP_TASK_BARRIER_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* A barrier inside a region, shown as WAIT.  Return whether the region is
   cancelled.  Needs GOMP_ENTER.  */
bool gomp_barrier (struct gomp_thread *self, enum gomp_wait wait);

/* Arrive at the end of the region that runs in PHASE.  The primary returns
   when all have; a worker when the barrier opens for whatever comes next.  */
void gomp_join_as_primary (struct gomp_thread *self,
                           struct gomp_member *member);
void gomp_join_as_worker (struct gomp_thread *self, struct gomp_member *member,
                          uint32_t phase);

#pragma GCC visibility pop

#endif
