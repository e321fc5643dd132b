/* Noting where a team fell out of step.  */

#include "debug/divergence.h"
#include "base/memory.h"
#include "sync/mutex.h"

/* The note on SITE and a primary's site that ends in PRIMARY_BITS, or null. */
static struct gomp_divergence *
find (const struct gomp_team *team, const void *site, uint32_t primary_bits)
{
  /* Acquire: pairs with add.  */
  uint32_t count = load_acquire (&team->divergence_count);
  for (uint32_t i = 0; i < count; i++)
    {
      struct gomp_divergence *note = &team->divergences[i];
      if (note->site == site
          && (uint32_t)(uintptr_t)note->primary_site == primary_bits)
        return note;
    }
  return NULL;
}

static void
add (const struct gomp_member *member, void *site)
{
  struct gomp_team *team = member->team;
  if (team->divergence_count == GOMP_MAX_DIVERGENCES)
    return;
  if (!team->divergences)
    team->divergences
        = gomp_allocate (GOMP_MAX_DIVERGENCES * sizeof *team->divergences);
  team->divergences[team->divergence_count] = (struct gomp_divergence){
    .site = site,
    .primary_site = team->members[0]->barrier_sites[gomp_site_slot (member)],
    .phase = member->inner_phase,
    .num = member->num,
    .count = 1,
  };
  store_release (&team->divergence_count, team->divergence_count + 1);
}

void
gomp_note_divergence (const struct gomp_member *member, void *site)
{
  struct gomp_team *team = member->team;
  uint32_t primary_bits = team->barrier_sites[gomp_site_slot (member)];

  /* A loop may meet the same pair of calls again and again, and then writes
     nothing.  */
  struct gomp_divergence *note = find (team, site, primary_bits);
  if (note ? note->phase != member->inner_phase
           : load_relaxed (&team->divergence_count) == GOMP_MAX_DIVERGENCES)
    return;

  gomp_mutex_lock (&team->divergence_lock);
  note = find (team, site, primary_bits);
  if (!note)
    add (member, site);
  else
    {
      note->count++;
      if (member->num < note->num)
        note->num = member->num;
    }
  gomp_mutex_unlock (&team->divergence_lock);
}
