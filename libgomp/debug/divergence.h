/* Noting where a team fell out of step.

   When some threads meet a barrier that the others do not, it pairs up with
   the others' next one, and the team hangs only much later.  So each worker
   compares the call that it came from with the primary's.  A difference proves
   nothing, since the compiler may copy a call; a debugger judges by the source
   lines.  */

#ifndef GOMP_DIVERGENCE_H
#define GOMP_DIVERGENCE_H

#include "records.h"

#pragma GCC visibility push(hidden)

void gomp_note_divergence (const struct gomp_member *member, void *site);

#pragma GCC visibility pop

/* The primary may reach the next barrier before a worker has left this one, so
   consecutive barriers use different slots.  */
INLINE unsigned
gomp_site_slot (const struct gomp_member *member)
{
  return member->inner_phase / (GOMP_BARRIER_ARRIVALS + 1) % 2;
}

/* For the primary, before it arrives.  The team's copy is in the cache line of
   the barrier itself, so comparing it costs the workers nothing.  */
INLINE void
gomp_publish_barrier_site (struct gomp_member *member, void *site)
{
  unsigned slot = gomp_site_slot (member);
  if (member->barrier_sites[slot] != site)
    {
      store_relaxed (&member->barrier_sites[slot], site);
      store_relaxed (&member->team->barrier_sites[slot], (uintptr_t)site);
    }
}

/* For a worker, after it has passed.  */
INLINE void
gomp_compare_barrier_site (const struct gomp_member *member, void *site)
{
  const uint32_t *slot = &member->team->barrier_sites[gomp_site_slot (member)];
  if (unlikely (load_relaxed (slot) != (uint32_t)(uintptr_t)site))
    gomp_note_divergence (member, site);
}

#endif
