/* Where the time of a process goes, by parallel region.  */

#ifndef PROFILE_H
#define PROFILE_H

#include <jansson.h>

#include "inspect/report.h"

/* Starts out as zeros.  */
struct profile
{
  struct arena arena;
  struct groups regions;
  size_t samples;
};

struct activities
{
  struct inspect_activity *items;
  size_t count;
};

/* Add one sample of all THREADS.  */
void profile_add (struct profile *, const struct activities *threads);
/* The few regions that take the most time, as "regions" in a dump.  */
json_t *profile_to_json (struct profile *);

/* Whether THREAD waits for anything at all, or has no work.  */
bool is_waiting (const struct inspect_activity *thread);
/* Return "MPI_Recv at halo.f90:13" or "split at mesh.c:41"; or "".  */
const char *position_of (struct arena *, const struct inspect_activity *);

#endif
