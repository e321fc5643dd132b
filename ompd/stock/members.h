/* From a team to its members.  */

#ifndef OMPD_STOCK_MEMBERS_H
#define OMPD_STOCK_MEMBERS_H

#include "teams.h"

/* Set *THREAD to member NUM of REGION, or to null if that has not started or
   is hidden.  */
ompd_rc_t load_stock_member (space_t *space, const struct region *region,
                             uint64_t num, struct thread **thread);

/* Likewise fill in all of the region's MEMBERS.  */
ompd_rc_t load_members (space_t *space, struct region *region);

#endif
