/* What a thread is doing, from the word that it sleeps or spins on.  */

#ifndef OMPD_STOCK_ACTIVITY_H
#define OMPD_STOCK_ACTIVITY_H

#include "members.h"

struct activity
{
  ompt_state_t state;
  gompd_wait_kind_t wait;
  ompd_addr_t object; /* The wait id.  */
};

ompd_rc_t find_activity (space_t *space, struct thread *thread,
                         struct activity *activity);

/* Fill in the ARRIVAL of each member that is in no inner region, and the parts
   of REGION that are marked for this file.  It IS_SETTLED if each member is
   known to be in the program's code or in a wait, so that no record of the
   team is half changed.  */
ompd_rc_t find_arrivals (space_t *space, struct region *region);

/* Where member NUM of REGION has arrived, after find_arrivals.  */
gompd_arrival_t arrival_of (const struct region *region, uint32_t num);

bool is_cancelled (const struct target *target, const struct region *region);

#endif
