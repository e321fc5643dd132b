/* The depot behind the threads' caches, and the slabs behind the depot.  */

#include <errno.h>
#include <sys/mman.h>

#include "team/pool.h"
#include "base/error.h"
#include "base/self.h"
#include "sync/mutex.h"

enum
{
  SLAB_SIZE = 64 * 1024,
  SLABS_AT_ONCE = 64, /* Their headers fill about a page.  */
  /* How many bytes of each pool the depot keeps for each thread.  That covers
     the tasks that a team normally has queued.  */
  DEPOT_SHARE = 32 * 1024
};

struct pool
{
  struct gomp_free_record *batches; /* The depot.  */
  uint32_t batch_count;
  struct gomp_slab *available; /* Those that may have a record to give.  */
};

/* Guards all of this file's variables.  */
uint32_t gomp_depot_mutex;

uint32_t gomp_depot_overflows READ_MOSTLY;

static struct pool pools[GOMP_POOLS];

/* Slabs that no pool has had yet.  */
static struct gomp_slab *unused_slabs;

static size_t
record_size (unsigned pool)
{
  return pool == GOMP_TASK_POOL ? sizeof (struct gomp_task)
                                : (size_t)32 << pool;
}

/* A slab's memory is aligned to its size, and starts with a pointer to its
   header.  The header lies elsewhere, so that all the memory can go back.  */
static struct gomp_slab **
header_pointer (const void *record)
{
  return (struct gomp_slab **)((uintptr_t)record & -(uintptr_t)SLAB_SIZE);
}

/* Not malloc, which would give each worker an arena of its own.  The headers
   take the end of the mapping.  */
static void
map_slabs (void)
{
  size_t size = (size_t)(SLABS_AT_ONCE + 1) * SLAB_SIZE;
  char *memory = mmap (NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    {
      /* Exit handlers may create tasks too.  */
      gomp_mutex_unlock (&gomp_depot_mutex);
      gomp_fatal ("out of memory allocating tasks");
    }
  /* A huge page would take far more memory than a few tasks need.  */
  madvise (memory, size, MADV_NOHUGEPAGE);

  memory += -(uintptr_t)memory & (SLAB_SIZE - 1);
  struct gomp_slab *slabs = (void *)(memory + SLABS_AT_ONCE * SLAB_SIZE);
  for (int i = 0; i < SLABS_AT_ONCE; i++)
    {
      slabs[i].records = memory + i * SLAB_SIZE + CACHE_LINE;
      slabs[i].next = unused_slabs;
      unused_slabs = &slabs[i];
    }
}

static void
make_available (unsigned pool, struct gomp_slab *slab)
{
  if (slab->is_available)
    return;
  slab->is_available = true;
  slab->next_available = pools[pool].available;
  pools[pool].available = slab;
}

static struct gomp_slab *
add_slab (unsigned pool)
{
  if (!unused_slabs)
    map_slabs ();
  struct gomp_slab *slab = unused_slabs;
  unused_slabs = slab->next;
  make_available (pool, slab);
  if (pool == GOMP_TASK_POOL)
    {
      slab->next = gomp_roots.task_slabs;
      in_program_order ();
      gomp_roots.task_slabs = slab;
    }
  return slab;
}

/* A record of SLAB, or null if it has none left.  */
static struct gomp_free_record *
take_from_slab (struct gomp_slab *slab, size_t size)
{
  struct gomp_free_record *record = slab->free;
  if (record)
    slab->free = record->next;
  else if (CACHE_LINE + (slab->used + 1) * size <= SLAB_SIZE)
    {
      record = (void *)(slab->records + slab->used++ * size);
      record->generation = slab->generation;
      *header_pointer (record) = slab;
    }
  slab->taken += record != NULL;
  return record;
}

static struct gomp_free_record *
gather_batch (unsigned pool)
{
  struct gomp_free_record *batch = NULL, **end = &batch;
  for (unsigned count = gomp_batch_size (pool); count;)
    {
      struct gomp_slab *slab = pools[pool].available;
      if (!slab)
        slab = add_slab (pool);
      if ((*end = take_from_slab (slab, record_size (pool))))
        {
          end = &(*end)->next;
          count--;
          continue;
        }
      pools[pool].available = slab->next_available;
      slab->is_available = false;
    }
  *end = NULL;
  return batch;
}

/* The memory stays mapped, and reads as free tasks.  Generations go on from
   where they were, so that a debugger's stale handle stays stale.  */
static void
release_slab (struct gomp_slab *slab)
{
  slab->used = 0;
  slab->free = NULL;
  madvise (header_pointer (slab->records), SLAB_SIZE, MADV_DONTNEED);
}

static void
scatter_batch (unsigned pool, struct gomp_free_record *batch)
{
  for (struct gomp_free_record *record = batch, *next; record; record = next)
    {
      struct gomp_slab *slab = *header_pointer (record);
      next = record->next;
      if (record->generation > slab->generation)
        slab->generation = record->generation;
      record->next = slab->free;
      slab->free = record;
      make_available (pool, slab);
      if (--slab->taken == 0)
        release_slab (slab);
    }
}

static void
empty_depot (unsigned pool)
{
  for (struct gomp_free_record *batch; (batch = pools[pool].batches);)
    {
      pools[pool].batches = batch->next_batch;
      scatter_batch (pool, batch);
    }
  pools[pool].batch_count = 0;
}

static struct gomp_free_record *
take_batch (unsigned pool)
{
  int saved_errno = errno;
  gomp_mutex_lock (&gomp_depot_mutex);
  struct gomp_free_record *batch = pools[pool].batches;
  if (batch)
    {
      pools[pool].batches = batch->next_batch;
      pools[pool].batch_count--;
    }
  else
    batch = gather_batch (pool);
  gomp_mutex_unlock (&gomp_depot_mutex);
  errno = saved_errno;
  return batch;
}

static void
give_batch (unsigned pool, struct gomp_free_record *batch)
{
  int saved_errno = errno;
  size_t room = (size_t)DEPOT_SHARE * (load_relaxed (&gomp_thread_count) + 1);
  gomp_mutex_lock (&gomp_depot_mutex);
  if (pools[pool].batch_count * gomp_batch_size (pool) * record_size (pool)
      >= room)
    {
      empty_depot (pool);
      store_relaxed (&gomp_depot_overflows, gomp_depot_overflows + 1);
    }
  batch->next_batch = pools[pool].batches;
  pools[pool].batches = batch;
  pools[pool].batch_count++;
  gomp_mutex_unlock (&gomp_depot_mutex);
  errno = saved_errno;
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
  if (surplus)
    give_batch (pool, surplus);
}

void
gomp_empty_caches (struct gomp_thread *self)
{
  int saved_errno = errno;
  gomp_mutex_lock (&gomp_depot_mutex);
  for (unsigned pool = 0; pool < GOMP_POOLS; pool++)
    {
      scatter_batch (pool, self->caches[pool].first);
      scatter_batch (pool, self->caches[pool].full_batch);
      self->caches[pool] = (struct gomp_cache){ 0 };
      self->cached[pool] = 0;
      empty_depot (pool);
    }
  self->seen_overflows = gomp_depot_overflows;
  gomp_mutex_unlock (&gomp_depot_mutex);
  errno = saved_errno;
}
