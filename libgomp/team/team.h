/* Teams, and the states of their workers.

   Each member keeps the teams of the regions that it meets, so the teams of an
   initial thread form a tree.  A worker serves one member for life.  Between
   outermost regions it stays ACTIVE, at the barrier that ended the last one.

   libgomp ends the workers of a nested region with that region, and those that
   a smaller team has no use for.  Starting threads is slow, so we park them
   instead.  The primary sets PARKING; the worker answers PARKED if it can pass
   for a new thread (see region/inherit.h), and otherwise leaves.  A primary
   that needs it again sets RESERVED, and then ACTIVE.  If none does soon, the
   worker sets LEAVING, and at last ABSENT.  */

#ifndef GOMP_TEAM_H
#define GOMP_TEAM_H

#include "records.h"
#include "sync/barrier.h"

#pragma GCC visibility push(hidden)

/* Linked by NEXT_MADE.  */
extern struct gomp_team *gomp_all_teams;

/* A team of one member, and its way back.  */
struct gomp_team *gomp_new_team (void);
void gomp_spare_team (struct gomp_team *team);

/* Give TEAM, which has fewer than WANTED members, some more.  Not all at once,
   so that an absurd request costs little before thread creation fails.  */
void gomp_add_members (struct gomp_team *team, uint32_t wanted);

/* Between regions: change TEAM's size.  The workers that it loses see that
   when the join barrier next opens; those that it gains must be RESERVED.  */
void gomp_resize_team (struct gomp_team *team, uint32_t size);

/* Between regions: park all of TEAM's workers.  */
void gomp_park_workers (struct gomp_team *team);

/* End the workers of all teams below TEAM, which are between regions.  If
   JOIN, wait until they are gone.  */
void gomp_dismiss_workers (struct gomp_team *team, bool join);

#pragma GCC visibility pop

/* How many members TEAM's arrays have room for.  */
INLINE uint32_t
gomp_team_capacity (const struct gomp_team *team)
{
  uint32_t count = team->member_count;
  return count <= 1 ? 1 : 2u << (31 - __builtin_clz (count - 1));
}

/* The team in *SLOT of a member, made on first use.  A forked child cannot use
   the teams whose workers it has lost.  */
INLINE struct gomp_team *
gomp_team_in (struct gomp_team **slot)
{
  if (unlikely (!*slot || (*slot)->forked))
    *slot = gomp_new_team ();
  return *slot;
}

/* The phase of the join barrier in which TEAM's next region runs.  */
INLINE uint32_t
gomp_next_phase (const struct gomp_team *team)
{
  return gomp_phase_of (team->generation) + GOMP_NEXT_PHASE;
}

#endif
