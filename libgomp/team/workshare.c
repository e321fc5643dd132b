/* The ring of workshares.  */

#include <stdlib.h>
#include <string.h>

#include "team/workshare.h"
#include "base/memory.h"
#include "debug/events.h"
#include "sync/mutex.h"
#include "team/team.h"

enum
{
  /* Finding the last member reads a cache line of each, so do it rarely.  */
  SUPPLY = 16
};

void
gomp_init_workshares (struct gomp_team *team)
{
  struct gomp_workshare *origin = gomp_allocate (sizeof *origin);
  origin->successor = origin;
  origin->block_length = 1;
  team->newest_workshare = team->last_workshare = origin;
  team->ring_size = 1;
}

static void
clean (struct gomp_workshare *workshare, size_t capacity)
{
  if (workshare->progress_used && workshare->progress)
    memset (workshare->progress, 0, capacity * sizeof *workshare->progress);
  if (workshare->scratch || workshare->reductions)
    {
      gomp_on_upkeep_begin ();
      free (workshare->scratch);
      free (workshare->reductions);
      gomp_on_upkeep_end ();
    }
  memset (workshare, 0, offsetof (struct gomp_workshare, successor));
}

/* How many workshares lie between the last member and the newest, inclusive.
   A member that has not begun the region still shows an older position.  */
static uint32_t
count_in_use (const struct gomp_team *team)
{
  uint32_t lag = 0;
  for (uint32_t i = 0; i < team->size; i++)
    {
      /* Acquire: the member has finished with the earlier ones.  */
      uint32_t behind = team->newest_serial
                        - load_acquire (&team->members[i]->workshare_serial);
      if (behind > lag && team->members[i]->thread)
        lag = behind;
    }
  return lag < team->ring_size ? lag + 1 : team->ring_size;
}

static void
supply (struct gomp_team *team)
{
  struct gomp_workshare *last = team->newest_workshare;
  uint32_t count = team->ring_size - count_in_use (team);
  for (uint32_t i = 0; i < count; i++)
    {
      last = last->successor;
      clean (last, gomp_team_capacity (team));
    }

  if (count < SUPPLY / 2)
    {
      uint32_t more = team->size > 1 ? SUPPLY : SUPPLY / 2;
      /* Large blocks go back to the system when they are freed.  */
      if (more < team->ring_size / 2)
        more = team->ring_size / 2;
      struct gomp_workshare *fresh = gomp_allocate (more * sizeof *fresh);
      for (uint32_t i = 0; i < more; i++)
        fresh[i].successor = i + 1 < more ? &fresh[i + 1] : last->successor;
      fresh->block_length = more;
      last->successor = fresh;
      last = &fresh[more - 1];
      team->ring_size += more;
      count += more;
    }
  team->newest_workshare = last;
  /* Release: publishes the zeros and the links.  */
  store_release (&team->newest_serial, team->newest_serial + count);
}

void
gomp_supply_workshares (struct gomp_team *team, uint32_t serial)
{
  gomp_mutex_lock (&team->workshare_lock);
  if ((int32_t)(serial - team->newest_serial) > 0)
    supply (team);
  gomp_mutex_unlock (&team->workshare_lock);
}

void
gomp_skip_workshares (struct gomp_team *team)
{
  team->members[0]->workshare = team->newest_workshare;
  /* A worker that is late to begin would seem to hold the whole ring.  */
  for (uint32_t i = 0; i < team->size; i++)
    store_relaxed (&team->members[i]->workshare_serial, team->newest_serial);
}

struct gomp_doacross_progress *
gomp_team_progress (struct gomp_member *member)
{
  struct gomp_workshare *workshare = member->workshare;
  /* Acquire and release: the records start as zeros.  */
  if (!load_acquire (&workshare->progress))
    {
      gomp_mutex_lock (&workshare->setup_lock);
      if (!workshare->progress)
        store_release (&workshare->progress,
                       gomp_allocate (gomp_team_capacity (member->team)
                                      * sizeof *workshare->progress));
      gomp_mutex_unlock (&workshare->setup_lock);
    }
  return workshare->progress;
}

void
gomp_drop_progress (struct gomp_team *team)
{
  struct gomp_workshare *workshare = team->newest_workshare;
  for (uint32_t i = 0; i < team->ring_size; i++)
    {
      free (workshare->progress);
      workshare->progress = NULL;
      workshare = workshare->successor;
    }
}

void
gomp_shrink_workshares (struct gomp_team *team)
{
  gomp_drop_progress (team);
  /* The blocks are freed only once the walk through them is over.  */
  struct gomp_workshare *workshare = team->newest_workshare, *blocks = NULL;
  for (uint32_t i = 0; i < team->ring_size; i++)
    {
      clean (workshare, 0);
      if (workshare->block_length)
        {
          workshare->scratch = blocks;
          blocks = workshare;
        }
      workshare = workshare->successor;
    }
  gomp_init_workshares (team);
  gomp_skip_workshares (team);
  for (; blocks; blocks = workshare)
    {
      workshare = blocks->scratch;
      gomp_discard_pages (blocks, blocks->block_length * sizeof *blocks);
      free (blocks);
    }
}
