/* Teams and their workers, which are kept from one region to the next.

   An initial thread has one outer team, whose workers keep their numbers so
   that threadprivate data persists.  For nested regions it has as many more as
   were ever needed at once; any of its threads may claim an idle one.  */

#ifndef GOMP_TEAM_H
#define GOMP_TEAM_H

#include "team/thread.h"

/* The low bits of a member's ORDERS.  With ENLISTED, the rest is the phase of
   the join gate in which its first region runs.  */
enum gomp_orders
{
  GOMP_BENCHED,
  GOMP_ENLISTED,
  GOMP_DISMISSED
};

#pragma GCC visibility push(hidden)

/* Linked by NEXT_MADE.  */
extern struct gomp_team *gomp_all_teams;

/* A claimed team with one member, and its way back.  */
struct gomp_team *gomp_new_team (void);
void gomp_spare_team (struct gomp_team *team);

/* Claim a team for an active region that SELF meets as MEMBER.  */
struct gomp_team *gomp_claim_team (struct gomp_thread *self,
                                   struct gomp_member *member);

/* Give the first SIZE members threads.  Return for how many that worked.  */
unsigned gomp_staff_team (struct gomp_team *team, unsigned size);

/* End the workers of the initial thread SELF that are in no region.  */
void gomp_dismiss_teams (struct gomp_thread *self);

/* worker.c.  Start a thread for MEMBER, on the bench.  It reports to the
   team's STARTING.  Return an error number.  */
int gomp_start_worker (struct gomp_member *member);

#pragma GCC visibility pop

/* How many members TEAM's arrays have room for.  */
INLINE uint32_t
gomp_team_capacity (const struct gomp_team *team)
{
  return team->member_count <= 1
             ? 1
             : 2u << (31 - __builtin_clz (team->member_count - 1));
}

/* The team for a region of one thread that MEMBER meets.  */
INLINE struct gomp_team *
gomp_serial_team (struct gomp_member *member)
{
  if (unlikely (!member->serial_team))
    member->serial_team = gomp_new_team ();
  return member->serial_team;
}

/* The phase of the join gate in which TEAM's next region runs.  */
INLINE uint32_t
gomp_next_phase (const struct gomp_team *team)
{
  return (team->generation | GOMP_BARRIER_ARRIVALS) + 1;
}

#endif
