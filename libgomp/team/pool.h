/* Tasks and small blocks, without malloc or a shared write.

   A thread frees into its own cache, whoever allocated.  Whole batches pass
   between the caches and a shared depot.  What the depot has no room for goes
   back to its slab, and an unused slab to the system.  */

#ifndef GOMP_POOL_H
#define GOMP_POOL_H

#include <stdlib.h>

#include "base/memory.h"
#include "records.h"

/* Pool 0 holds tasks, and pool N blocks of 32 << N bytes.  */
#define GOMP_TASK_POOL 0
#define GOMP_LARGEST_BLOCK (32u << (GOMP_POOLS - 1))

struct __attribute__ ((may_alias)) gomp_free_record
{
  /* A free task keeps its generation, and its status in what follows.  */
  uint32_t generation, kept;
  struct gomp_free_record *next, *next_batch;
};

#pragma GCC visibility push(hidden)

extern uint32_t gomp_depot_mutex;

/* How often the depot has been full, which marks a burst of tasks.  */
extern uint32_t gomp_depot_overflows;

void gomp_empty_caches (struct gomp_thread *self);
void gomp_refill_cache (struct gomp_thread *self, unsigned pool);
void gomp_drain_cache (struct gomp_thread *self, unsigned pool);

#pragma GCC visibility pop

INLINE unsigned
gomp_batch_size (unsigned pool)
{
  return pool <= 3 ? 32 : 8;
}

INLINE void *
gomp_pool_take (struct gomp_thread *self, unsigned pool)
{
  struct gomp_cache *cache = &self->caches[pool];
  if (unlikely (!cache->first))
    gomp_refill_cache (self, pool);
  struct gomp_free_record *record = cache->first;
  cache->first = record->next;
  self->cached[pool]--;
  return record;
}

INLINE void
gomp_pool_give (struct gomp_thread *self, unsigned pool, void *memory)
{
  struct gomp_cache *cache = &self->caches[pool];
  struct gomp_free_record *record = memory;
  if (unlikely (self->cached[pool] == gomp_batch_size (pool)))
    gomp_drain_cache (self, pool);
  record->next = cache->first;
  cache->first = record;
  self->cached[pool]++;
}

/* For a thread that has nothing to do.  After a burst, each of the few records
   that it has at hand could keep a whole slab in memory.  */
INLINE void
gomp_trim_caches (struct gomp_thread *self)
{
  if (unlikely (self->seen_overflows != load_relaxed (&gomp_depot_overflows)))
    gomp_empty_caches (self);
}

/* Give back the spare child of TASK, and that one's, and so on.  */
INLINE void
gomp_drop_spare_children (struct gomp_thread *self, struct gomp_task *task)
{
  for (struct gomp_task *next; (next = task->spare_child); task = next)
    {
      task->spare_child = NULL;
      gomp_pool_give (self, GOMP_TASK_POOL, next);
    }
}

INLINE unsigned
gomp_pool_for (size_t size)
{
  return 27 - __builtin_clz ((unsigned)(size - 1) | 63);
}

/* SIZE bytes, not 0, uninitialized and aligned to a cache line.  */
INLINE void *
gomp_block_take (struct gomp_thread *self, size_t size)
{
  return likely (size <= GOMP_LARGEST_BLOCK)
             ? gomp_pool_take (self, gomp_pool_for (size))
             : gomp_allocate (size);
}

INLINE void
gomp_block_give (struct gomp_thread *self, void *block, size_t size)
{
  if (likely (size <= GOMP_LARGEST_BLOCK))
    gomp_pool_give (self, gomp_pool_for (size), block);
  else
    free (block);
}

#endif
