/* Letting a parked worker pass for a new thread.

   Where libgomp starts a thread, that inherits from its creator, and has fresh
   thread-local data.  Programs rely on both, though OpenMP promises neither.
   So a parked worker takes on what it would have inherited, and one that has
   changed its thread-local data is not parked at all.  */

#ifndef GOMP_INHERIT_H
#define GOMP_INHERIT_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Note what a thread would inherit from the caller, for TEAM's workers.  */
void gomp_save_inheritance (struct gomp_team *team);

/* Have the calling worker take that on.  */
void gomp_inherit (const struct gomp_team *team);

/* Whether the caller's thread-local data is as a new thread's would be.  */
bool gomp_tls_is_pristine (void);

#pragma GCC visibility pop

#endif
