/* Barriers, and the two halves of one that fork and join a team.  */

#ifndef GOMP_BARRIER_H
#define GOMP_BARRIER_H

#include "sync/event-count.h"

#pragma GCC visibility push(hidden)

/* Make room for a tree over CAPACITY members.  */
void gomp_size_barrier (struct gomp_team *team, uint32_t capacity);

/* Forget the arrivals at a barrier that a cancellation cut short.  */
void gomp_reset_barrier (struct gomp_team *team);

/* A barrier inside a region, shown as WAIT.  Return whether the region is
   cancelled.  Needs GOMP_ENTER.  */
bool gomp_barrier (struct gomp_thread *self, enum gomp_wait wait);

/* Arrive at the end of the region that runs in PHASE.  The primary returns
   when all have; a worker when the gate opens for whatever comes next.  */
void gomp_join_as_primary (struct gomp_thread *self,
                           struct gomp_member *member);
void gomp_join_as_worker (struct gomp_thread *self, struct gomp_member *member,
                          uint32_t phase);

#pragma GCC visibility pop

INLINE void
gomp_open_join_gate (struct gomp_team *team, uint32_t phase)
{
  /* Publishes the region.  */
  store_seq_cst (&team->join_barrier, phase);
  gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
}

#endif
