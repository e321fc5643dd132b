/* Binding threads to places.  */

#ifndef GOMP_PLACES_H
#define GOMP_PLACES_H

#include "records.h"

EXPORT int omp_get_num_procs (void);
EXPORT int omp_get_num_places (void);
EXPORT int omp_get_place_num_procs (int place);
EXPORT void omp_get_place_proc_ids (int place, int *ids);
EXPORT int omp_get_place_num (void);
EXPORT int omp_get_partition_num_places (void);
EXPORT void omp_get_partition_place_nums (int *places);

#pragma GCC visibility push(hidden)

/* Bind the initial thread SELF to the first place of its partition, before its
   first active region.  Called if there are places and its PLACE is -1.  */
void gomp_place_initial_thread (struct gomp_thread *self);

/* Called by each thread of a parallel region, with MEMBER as its current one,
   if there are places or display-affinity-var is set.  Narrow MEMBER's
   PARTITION, which starts as the team's, bind SELF as the team's BIND and
   PRIMARY_PLACE say, and display its affinity if that has changed.  */
void gomp_place_member (struct gomp_thread *self, struct gomp_member *member);

/* How many threads a team may have when dyn-var is set, and nthreads-var is
   NTHREADS.  */
unsigned gomp_dynamic_team_size (unsigned nthreads);

#pragma GCC visibility pop

#endif
