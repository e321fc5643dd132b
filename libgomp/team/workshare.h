/* The workshares of a team.

   They form a ring that every member goes round, one step per construct.  A
   member may be any distance ahead of the others, so the ring grows when the
   leader would catch up with the last.  */

#ifndef GOMP_WORKSHARE_H
#define GOMP_WORKSHARE_H

#include "records.h"

#define GOMP_KEPT_WORKSHARES 4096

#pragma GCC visibility push(hidden)

void gomp_init_workshares (struct gomp_team *team);

/* Make the workshare numbered SERIAL ready, and some more.  */
void gomp_supply_workshares (struct gomp_team *team, uint32_t serial);

/* Between regions: start a new ring, for one that has outgrown
   GOMP_KEPT_WORKSHARES.  */
void gomp_shrink_workshares (struct gomp_team *team);

/* Between regions: move TEAM past all workshares that anyone has used.  */
void gomp_skip_workshares (struct gomp_team *team);

/* The doacross progress records of MEMBER's workshare, one for each member. */
struct gomp_doacross_progress *gomp_team_progress (struct gomp_member *member);

/* Between regions: forget all those records, because TEAM is growing.  */
void gomp_drop_progress (struct gomp_team *team);

#pragma GCC visibility pop

INLINE struct gomp_workshare *
gomp_enter_workshare (struct gomp_member *member)
{
  uint32_t serial = member->workshare_serial + 1;
  /* Acquire: pairs with gomp_supply_workshares.  */
  if ((int32_t)(serial - load_acquire (&member->team->newest_serial)) > 0)
    gomp_supply_workshares (member->team, serial);
  member->workshare = member->workshare->successor;
  /* Release: lets the one we leave be reused.  */
  store_release (&member->workshare_serial, serial);
  return member->workshare;
}

/* Between regions: whether another member went further than MEMBER.  The
   standard forbids that, but it must not spoil the next region.  */
INLINE bool
gomp_workshare_used_ahead (const struct gomp_member *member)
{
  const struct gomp_workshare *next = member->workshare->successor;
  return member->workshare_serial != member->team->newest_serial
         && (next->next | next->turn | next->schedule);
}

#endif
