/* Searching a deque, and changing its size.  */

#include "task/deque.h"
#include "base/memory.h"
#include "sync/spinlock.h"
#include "team/pool.h"
#include "team/thread.h"

/* Close the gap at INDEX.  The owner adds tasks without the lock, so only it
   may move BOTTOM; others shift the older tasks instead.  */
static void
remove_slot (struct gomp_deque *deque, uint32_t index, bool is_owner)
{
  uint32_t end = is_owner ? deque->bottom - 1 : deque->top;
  for (uint32_t step = is_owner ? 1 : -1; index != end; index += step)
    *gomp_deque_slot (deque, index) = *gomp_deque_slot (deque, index + step);
  if (is_owner)
    store_relaxed (&deque->bottom, end);
  else
    /* Release: pairs with gomp_deque_length.  */
    store_release (&deque->top, end + 1);
}

struct gomp_task *
gomp_deque_search (struct gomp_deque *deque, struct gomp_team *team,
                   struct gomp_task_query *query)
{
  if (gomp_deque_length (deque) <= 0)
    return NULL;

  struct gomp_task *found = NULL;
  gomp_spinlock_lock (&deque->lock);
  /* Acquire: pairs with gomp_deque_push.  */
  uint32_t top = deque->top, bottom = load_acquire (&deque->bottom);
  for (uint32_t i = 0; i < bottom - top && i < query->depth; i++)
    {
      uint32_t index = query->newest ? bottom - 1 - i : top + i;
      struct gomp_task *task = *gomp_deque_slot (deque, index);
      if (query->filter (task, query->argument))
        {
          found = task;
          remove_slot (deque, index, query->newest);
          break;
        }
      query->rejected++;
    }
  gomp_deque_unlock (deque, team);
  return found;
}

uint64_t
gomp_deque_oldest (struct gomp_deque *deque)
{
  uint64_t stamp = UINT64_MAX;
  if (gomp_deque_length (deque) <= 0)
    return stamp;
  gomp_spinlock_lock (&deque->lock);
  /* Acquire: pairs with gomp_deque_push.  */
  if (deque->top != load_acquire (&deque->bottom))
    stamp = (*gomp_deque_slot (deque, deque->top))->stamp;
  gomp_spinlock_unlock (&deque->lock);
  return stamp;
}

void
gomp_deque_resize (struct gomp_deque *deque, uint32_t capacity)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_task **old = deque->slots;
  struct gomp_task **slots = gomp_block_take (self, capacity * sizeof *slots);
  uint32_t old_capacity = deque->capacity;

  gomp_spinlock_lock (&deque->lock);
  for (uint32_t i = deque->top; i != deque->bottom; i++)
    slots[i & (capacity - 1)] = *gomp_deque_slot (deque, i);
  deque->slots = slots;
  deque->capacity = capacity;
  gomp_spinlock_unlock (&deque->lock);
  gomp_discard_pages (old, old_capacity * sizeof *old);
  if (old)
    gomp_block_give (self, old, old_capacity * sizeof *old);
}

void
gomp_deque_report (struct gomp_deque *deque, struct gomp_team *team)
{
  gomp_spinlock_lock (&deque->lock);
  if (deque->bottom - deque->top >= deque->reported + GOMP_REPORT_BATCH)
    {
      store_relaxed (&deque->reported, deque->reported + GOMP_REPORT_BATCH);
      fetch_sub (&team->task_room, GOMP_REPORT_BATCH, RELAXED);
    }
  gomp_spinlock_unlock (&deque->lock);
}
