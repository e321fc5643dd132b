/* Counting arrivals at a barrier.

   Everyone watches one word.  Its low bits count arrivals, and the others are
   the phase.  In a large team the workers first meet in a combining tree, and
   only the last of them adds to the word.  */

#ifndef GOMP_BARRIER_H
#define GOMP_BARRIER_H

#include "records.h"
#include "sync/event-count.h"
#include "sync/futex.h"

#define GOMP_NEXT_PHASE (GOMP_BARRIER_ARRIVALS + 1)

/* The most threads that write to one node of the tree.  */
#define GOMP_FAN_IN 8

/* A team has two barriers, because members that are cancelled go to the end of
   the region while others are still at a barrier inside it.  */
enum gomp_barrier_id
{
  GOMP_INNER_BARRIER,
  GOMP_JOIN_BARRIER
};

#pragma GCC visibility push(hidden)

/* Make room for a tree over CAPACITY members.  */
void gomp_size_barrier (struct gomp_team *team, uint32_t capacity);

/* Forget the arrivals at an inner barrier that a cancellation cut short.  */
void gomp_reset_barrier (struct gomp_team *team, uint32_t capacity);

bool gomp_climb_tree (const struct gomp_member *member, uint32_t size,
                      enum gomp_barrier_id barrier);

#pragma GCC visibility pop

INLINE uint32_t
gomp_phase_of (uint32_t word)
{
  return word & ~GOMP_BARRIER_ARRIVALS;
}

/* How many of the workers in a team of SIZE add to the barrier's word.  */
INLINE uint32_t
gomp_worker_arrivals (uint32_t size)
{
  return size - 1 > GOMP_FAN_IN ? 1 : size - 1;
}

/* The worker MEMBER arrives.  Return whether it is to add to the word.  */
INLINE bool
gomp_combine_arrival (const struct gomp_member *member, uint32_t size,
                      enum gomp_barrier_id barrier)
{
  return size - 1 <= GOMP_FAN_IN || gomp_climb_tree (member, size, barrier);
}

/* Release the workers that wait at the end of TEAM's last region.  */
INLINE void
gomp_open_join_barrier (struct gomp_team *team, uint32_t phase)
{
  /* Sequentially consistent: publishes the next region, for gomp_notify.  */
  store_seq_cst (&team->join_barrier, phase);
  gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
}

#endif
