/* Growing a deque.  */

#include "task/deque.h"
#include "sync/pool.h"
#include "team/thread.h"

enum
{
  FIRST_CAPACITY = 64
};

void
gomp_deque_make_room (struct gomp_member *member)
{
  struct gomp_deque *deque = &member->deque;
  struct gomp_deque_slots *old = deque->slots;
  if (old && !gomp_deque_holds (member, old->mask + 1))
    return;

  uint32_t capacity = old ? 2 * (old->mask + 1) : FIRST_CAPACITY;
  struct gomp_deque_slots *slots = gomp_block_take (
      gomp_self_if_any (), sizeof *slots + capacity * sizeof slots->tasks[0]);
  slots->mask = capacity - 1;
  slots->outgrown = old;
  /* A late thief may look at any slot.  */
  for (uint32_t i = 0; i < capacity; i++)
    slots->tasks[i] = NULL;
  for (uint32_t i = member->known_top; old && i != deque->bottom; i++)
    slots->tasks[i & slots->mask] = old->tasks[i & old->mask];
  /* Release: publishes the copies.  */
  store_release (&deque->slots, slots);
}
