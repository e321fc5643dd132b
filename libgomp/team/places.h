/* Binding threads to places.  */

#ifndef GOMP_PLACES_H
#define GOMP_PLACES_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Bind the initial thread SELF to the first place of its partition, before its
   first active region.  Called if there are places and its PLACE is -1.  */
void gomp_place_initial_thread (struct gomp_thread *self);

/* Called by each thread of a parallel region, with MEMBER as its current one,
   if there are places or display-affinity-var is set.  Narrow MEMBER's
   PARTITION, which starts as the team's, bind SELF as the team's BIND and
   PRIMARY_PLACE say, and display its affinity if that has changed.  */
void gomp_place_member (struct gomp_thread *self, struct gomp_member *member);

/* How many threads a team may have when dyn-var is set.  */
unsigned gomp_dynamic_team_size (void);

#pragma GCC visibility pop

#endif
