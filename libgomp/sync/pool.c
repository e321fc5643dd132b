/* The depot behind the threads' caches, and the slabs behind the depot.  */

#include <sys/mman.h>

#include "sync/mutex.h"
#include "sync/pool.h"

enum
{
  SLAB_SIZE = 256 * 1024
};

uint32_t gomp_depot_mutex;

static struct gomp_free_record *batches[GOMP_POOLS];
static struct gomp_slab *block_slabs[GOMP_POOLS];

static struct gomp_slab *
new_slab (struct gomp_slab *next)
{
  /* Not malloc, which would give each worker an arena of its own.  */
  struct gomp_slab *slab = mmap (NULL, SLAB_SIZE, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (slab == MAP_FAILED)
    {
      /* Exit handlers may create tasks too.  */
      gomp_mutex_unlock (&gomp_depot_mutex);
      gomp_fatal ("out of memory allocating tasks");
    }
  slab->next = next;
  slab->records = (char *)slab + CACHE_LINE;
  in_program_order ();
  return slab;
}

/* Reserve COUNT untouched records of SIZE bytes.  */
static char *
carve (struct gomp_slab **slabs, size_t size, unsigned count)
{
  if (!*slabs || CACHE_LINE + ((*slabs)->used + count) * size > SLAB_SIZE)
    *slabs = new_slab (*slabs);
  char *records = (*slabs)->records + (*slabs)->used * size;
  (*slabs)->used += count;
  return records;
}

static struct gomp_free_record *
take_batch (unsigned pool)
{
  bool tasks = pool == GOMP_TASK_POOL;
  size_t size = tasks ? sizeof (struct gomp_task) : (size_t)32 << pool;
  unsigned count = gomp_batch_size (pool);
  char *fresh = NULL;

  gomp_mutex_lock (&gomp_depot_mutex);
  struct gomp_free_record *batch = batches[pool];
  if (batch)
    batches[pool] = batch->next_batch;
  else
    fresh = carve (tasks ? &gomp_roots.task_slabs : &block_slabs[pool], size,
                   count);
  gomp_mutex_unlock (&gomp_depot_mutex);

  while (fresh && count--)
    {
      struct gomp_free_record *record = (void *)(fresh + count * size);
      record->next = batch;
      batch = record;
    }
  return batch;
}

void
gomp_refill_cache (struct gomp_thread *self, unsigned pool)
{
  struct gomp_cache *cache = &self->caches[pool];
  cache->first = cache->full_batch ? cache->full_batch : take_batch (pool);
  cache->full_batch = NULL;
  self->cached[pool] = gomp_batch_size (pool);
}

/* One full batch stays, so that a thread at the edge of a batch does not go to
   the depot for every record.  */
void
gomp_drain_cache (struct gomp_thread *self, unsigned pool)
{
  struct gomp_cache *cache = &self->caches[pool];
  struct gomp_free_record *surplus = cache->full_batch;
  *cache = (struct gomp_cache){ .full_batch = cache->first };
  self->cached[pool] = 0;
  if (!surplus)
    return;
  gomp_mutex_lock (&gomp_depot_mutex);
  /* Atomic: in a task this is PARENT, which a thief may still read.  */
  store_relaxed (&surplus->next_batch, batches[pool]);
  batches[pool] = surplus;
  gomp_mutex_unlock (&gomp_depot_mutex);
}
