/* The combining tree of a large team's barriers.  Its nodes lie in one array,
   row by row from the leaves.  */

#include <stdlib.h>

#include "sync/barrier.h"
#include "base/memory.h"

struct gomp_barrier_node
{
  uint32_t arrivals[2]; /* By gomp_barrier_id.  */
} OWN_LINE;

static uint32_t
groups_of (uint32_t count)
{
  return (count + GOMP_FAN_IN - 1) / GOMP_FAN_IN;
}

static uint32_t
node_count (uint32_t size)
{
  uint32_t total = 0;
  if (size - 1 > GOMP_FAN_IN)
    for (uint32_t width = size - 1; width > 1; total += width)
      width = groups_of (width);
  return total;
}

void
gomp_size_barrier (struct gomp_team *team, uint32_t capacity)
{
  if (!node_count (capacity))
    return;
  free (team->barrier_nodes);
  team->barrier_nodes
      = gomp_allocate (node_count (capacity) * sizeof *team->barrier_nodes);
}

void
gomp_reset_barrier (struct gomp_team *team, uint32_t capacity)
{
  for (uint32_t i = node_count (capacity); i--;)
    team->barrier_nodes[i].arrivals[GOMP_INNER_BARRIER] = 0;
  team->inner_barrier = gomp_phase_of (team->inner_barrier) + GOMP_NEXT_PHASE;
}

bool
gomp_climb_tree (const struct gomp_member *member, uint32_t size,
                 enum gomp_barrier_id barrier)
{
  struct gomp_barrier_node *row = member->team->barrier_nodes;
  for (uint32_t at = member->num - 1, width = size - 1; width > 1;)
    {
      uint32_t rest = width - at / GOMP_FAN_IN * GOMP_FAN_IN;
      at /= GOMP_FAN_IN;
      /* Acquire and release: the last arrival carries the others' writes.  */
      if (fetch_add (&row[at].arrivals[barrier], 1, ACQ_REL) + 1
          != (rest < GOMP_FAN_IN ? rest : GOMP_FAN_IN))
        return false;
      store_relaxed (&row[at].arrivals[barrier], 0);
      width = groups_of (width);
      row += width;
    }
  return true;
}
