/* Memory allocators and their traits.  Every memory space is ordinary memory.
 */

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "env/allocator.h"
#include "base/error.h"
#include "base/self.h"
#include "base/text.h"
#include "debug/events.h"
#include "records.h"
#include "sync/mutex.h"

/* The numbers and names of omp.h.  GNU's own handles count from GNU_BASE.  */

enum
{
  GNU_BASE = 200,
  PINNED_MEM_ALLOC = GNU_BASE,
  LAST_PREDEFINED = GNU_BASE + 1
};

static const char *const space_names[]
    = { "omp_default_mem_space", "omp_large_cap_mem_space",
        "omp_const_mem_space", "omp_high_bw_mem_space",
        "omp_low_lat_mem_space" };
static const char *const allocator_names[] = { NULL,
                                               "omp_default_mem_alloc",
                                               "omp_large_cap_mem_alloc",
                                               "omp_const_mem_alloc",
                                               "omp_high_bw_mem_alloc",
                                               "omp_low_lat_mem_alloc",
                                               "omp_cgroup_mem_alloc",
                                               "omp_pteam_mem_alloc",
                                               "omp_thread_mem_alloc" };
static const char *const gnu_allocator_names[]
    = { "ompx_gnu_pinned_mem_alloc", "ompx_gnu_managed_mem_alloc" };

enum key
{
  SYNC_HINT = 1,
  ALIGNMENT,
  ACCESS,
  POOL_SIZE,
  FALLBACK,
  FB_DATA,
  PINNED,
  PARTITION,
  KEYS
};

static const char *const key_names[KEYS]
    = { NULL,       "sync_hint", "alignment", "access",   "pool_size",
        "fallback", "fb_data",   "pinned",    "partition" };

#define TRAIT_DEFAULT UINTPTR_MAX

enum fallback
{
  DEFAULT_MEM_FB = 11,
  NULL_FB,
  ABORT_FB,
  ALLOCATOR_FB
};

static const char *const value_names[]
    = { "false",       "true",       NULL,           "contended",
        "uncontended", "serialized", "private",      "all",
        "thread",      "pteam",      "cgroup",       "default_mem_fb",
        "null_fb",     "abort_fb",   "allocator_fb", "environment",
        "nearest",     "blocked",    "interleaved" };

/* The values that each key takes.  */
static const struct
{
  uintptr_t least, most;
} ranges[KEYS] = { [SYNC_HINT] = { 3, 6 },
                   [ALIGNMENT] = { 0, SIZE_MAX / 2 + 1 },
                   [ACCESS] = { 7, 10 },
                   [POOL_SIZE] = { 0, SIZE_MAX },
                   [FALLBACK] = { DEFAULT_MEM_FB, ALLOCATOR_FB },
                   [FB_DATA] = { 0, UINTPTR_MAX },
                   [PINNED] = { 0, 1 },
                   [PARTITION] = { 15, 18 } };

/* What a handle that is not predefined points to.  */
struct allocator
{
  uintptr_t traits[KEYS];
  size_t used; /* Counted if there is a pool size.  */
};

/* Comes just before the memory that the program gets.  */
struct header
{
  void *block;
  size_t block_size, size;
  uintptr_t allocator;
} __attribute__ ((aligned (__alignof__(max_align_t))));

#define MALLOC_ALIGNMENT __alignof__(max_align_t)

static uintptr_t
trait (uintptr_t handle, enum key key)
{
  if (handle > LAST_PREDEFINED)
    return ((struct allocator *)handle)->traits[key];
  return handle == PINNED_MEM_ALLOC && key == PINNED ? true : TRAIT_DEFAULT;
}

uintptr_t
omp_init_allocator (uintptr_t space, int count,
                    const struct gomp_trait *traits)
{
  struct allocator wanted = { .used = 0 };
  memset (wanted.traits, 0xff, sizeof wanted.traits);
  if (space >= COUNT_OF (space_names) && space != GNU_BASE)
    return 0;
  for (int i = 0; i < count; i++)
    {
      int key = traits[i].key;
      uintptr_t value = traits[i].value;
      if (key < SYNC_HINT || key >= KEYS)
        return 0;
      if (value != TRAIT_DEFAULT
          && (value < ranges[key].least || value > ranges[key].most
              || (key == ALIGNMENT && (!value || (value & (value - 1))))))
        return 0;
      wanted.traits[key] = value;
    }
  struct allocator *allocator = malloc (sizeof *allocator);
  if (allocator)
    *allocator = wanted;
  return (uintptr_t)allocator;
}

void
omp_destroy_allocator (uintptr_t handle)
{
  if (handle > LAST_PREDEFINED)
    free ((struct allocator *)handle);
}

uintptr_t
omp_get_default_allocator (void)
{
  struct gomp_member *member = gomp_current_member ();
  return member ? member->allocator : gomp_settings.default_allocator;
}

static uintptr_t
scan_predefined (const char **at)
{
  int index = SCAN_CHOICE (at, gnu_allocator_names);
  if (index >= 0)
    return GNU_BASE + index;
  index = SCAN_CHOICE (at, allocator_names);
  return index < 0 ? 0 : index;
}

static bool
scan_trait (const char **at, struct gomp_trait *scanned)
{
  uint64_t value = 0;
  int key = SCAN_CHOICE (at, key_names);
  if (key < 0 || !gomp_scan_char (at, '='))
    return false;
  bool valid = true;
  if (gomp_scan_word (at, "default"))
    value = TRAIT_DEFAULT;
  else if (key == ALIGNMENT || key == POOL_SIZE)
    valid = gomp_scan_number (at, 1, SIZE_MAX - 1, &value);
  else if (key == FB_DATA)
    valid = (value = scan_predefined (at)) != 0;
  else
    {
      int index = SCAN_CHOICE (at, value_names);
      valid = index >= 0;
      value = index;
    }
  *scanned = (struct gomp_trait){ key, value };
  return valid;
}

uintptr_t
gomp_parse_allocator (const char *value)
{
  uintptr_t handle = scan_predefined (&value);
  if (handle)
    return gomp_at_end (value) ? handle : 0;

  bool managed = gomp_scan_word (&value, "ompx_gnu_managed_mem_space");
  int space = managed ? GNU_BASE : SCAN_CHOICE (&value, space_names);
  if (space < 0)
    return 0;
  /* A space alone stands for its predefined allocator, the next handle.  */
  if (gomp_at_end (value))
    return space + 1;

  struct gomp_trait traits[KEYS];
  int count = 0;
  for (char separator = ':'; gomp_scan_char (&value, separator);
       separator = ',')
    if (count == KEYS || !scan_trait (&value, &traits[count++]))
      return 0;
  return gomp_at_end (value) ? omp_init_allocator (space, count, traits) : 0;
}

/* Charge SIZE bytes to the pool of HANDLE.  Return whether they fit.  */
static bool
charge (uintptr_t handle, size_t size)
{
  size_t limit = trait (handle, POOL_SIZE);
  if (limit == TRAIT_DEFAULT)
    return true;
  /* Relaxed: the count guards no data.  */
  size_t *used = &((struct allocator *)handle)->used;
  for (size_t before = load_relaxed (used); size <= limit - before;)
    if (compare_exchange (used, &before, before + size, RELAXED))
      return true;
  return false;
}

static void
refund (uintptr_t handle, size_t size)
{
  if (trait (handle, POOL_SIZE) != TRAIT_DEFAULT)
    fetch_sub (&((struct allocator *)handle)->used, size, RELAXED);
}

/* Locks on pages do not count, so a pinned block has its pages to itself.  */
static void *
map_pinned (size_t size)
{
  void *block = mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED)
    return NULL;
  if (mlock (block, size) == 0)
    return block;
  munmap (block, size);
  return NULL;
}

static void *
try_allocator (uintptr_t handle, size_t alignment, size_t size, bool zeroed)
{
  size_t slack
      = alignment > MALLOC_ALIGNMENT ? alignment - MALLOC_ALIGNMENT : 0;
  size_t total;
  if (__builtin_add_overflow (size, sizeof (struct header) + slack, &total)
      || !charge (handle, total))
    return NULL;
  char *block = trait (handle, PINNED) == true ? map_pinned (total)
                : zeroed                       ? calloc (1, total)
                                               : malloc (total);
  if (!block)
    {
      refund (handle, total);
      return NULL;
    }
  char *memory = block + sizeof (struct header);
  memory += -(uintptr_t)memory & (alignment - 1);
  ((struct header *)memory)[-1]
      = (struct header){ block, total, size, handle };
  return memory;
}

static void *
allocate (uintptr_t handle, size_t alignment, size_t size, bool zeroed)
{
  if (size == 0 || (alignment & (alignment - 1)))
    return NULL;
  if (alignment < __alignof__(struct header))
    alignment = __alignof__(struct header);
  if (!handle)
    handle = omp_get_default_allocator ();
  for (;;)
    {
      size_t least = trait (handle, ALIGNMENT);
      if (least != TRAIT_DEFAULT && least > alignment)
        alignment = least;
      void *memory = try_allocator (handle, alignment, size, zeroed);
      uintptr_t fallback = trait (handle, FALLBACK);
      if (memory || fallback == NULL_FB || handle == GOMP_DEFAULT_MEM_ALLOC)
        return memory;
      if (fallback == ABORT_FB)
        gomp_fatal ("Out of memory allocating %zu bytes", size);
      handle = fallback == ALLOCATOR_FB ? trait (handle, FB_DATA) : 0;
      if (!handle || handle == TRAIT_DEFAULT)
        handle = GOMP_DEFAULT_MEM_ALLOC;
    }
}

EXPORT void *
omp_aligned_alloc (size_t alignment, size_t size, uintptr_t handle)
{
  return allocate (handle, alignment, size, false);
}

EXPORT void *
omp_alloc (size_t size, uintptr_t handle)
{
  return allocate (handle, 1, size, false);
}

EXPORT void *
omp_aligned_calloc (size_t alignment, size_t count, size_t size,
                    uintptr_t handle)
{
  /* An impossible size still gets the allocator's fallback.  */
  if (__builtin_mul_overflow (count, size, &size))
    size = SIZE_MAX;
  return allocate (handle, alignment, size, true);
}

EXPORT void *
omp_calloc (size_t count, size_t size, uintptr_t handle)
{
  return omp_aligned_calloc (1, count, size, handle);
}

EXPORT void
omp_free (void *memory, uintptr_t handle UNUSED)
{
  if (!memory)
    return;
  struct header header = ((struct header *)memory)[-1];
  if (trait (header.allocator, PINNED) == true)
    munmap (header.block, header.block_size);
  else
    free (header.block);
  refund (header.allocator, header.block_size);
}

/* Resize MEMORY within its allocator, where realloc can: the pool then needs
   room for the difference only, and a large block is not copied.  */
static void *
try_resize (void *memory, size_t size)
{
  struct header header = ((struct header *)memory)[-1];
  size_t total, before = header.block_size;
  if (before != header.size + sizeof header
      || trait (header.allocator, PINNED) == true
      || __builtin_add_overflow (size, sizeof header, &total)
      || (total > before && !charge (header.allocator, total - before)))
    return NULL;
  struct header *block = realloc (header.block, total);
  size_t charged = total > before ? total : before;
  refund (header.allocator, charged - (block ? total : before));
  if (!block)
    return NULL;
  *block = (struct header){ block, total, size, header.allocator };
  return block + 1;
}

EXPORT void *
omp_realloc (void *memory, size_t size, uintptr_t handle, uintptr_t old_handle)
{
  if (!memory)
    return allocate (handle, 1, size, false);
  const struct header *old = (struct header *)memory - 1;
  if (!handle)
    handle = old->allocator;
  void *moved = NULL;
  if (size && handle == old->allocator && (moved = try_resize (memory, size)))
    return moved;
  if (size && (moved = allocate (handle, 1, size, false)))
    memmove (moved, memory, size < old->size ? size : old->size);
  if (moved || !size)
    omp_free (memory, old_handle);
  return moved;
}

/* For the allocate clause and directive, which cannot report failure.  */
EXPORT void *
GOMP_alloc (size_t alignment, size_t size, uintptr_t handle)
{
  void *memory = allocate (handle, alignment, size, false);
  if (!memory && size)
    gomp_fatal ("Out of memory allocating %zu bytes", size);
  return memory;
}

EXPORT void
GOMP_free (void *memory, uintptr_t handle)
{
  omp_free (memory, handle);
}

/* Fortran's "deallocate" asks whether a block came from an allocator or from
   malloc.  These are the former, in a tree of search.h.  */
static void *fortran_blocks;
static uint32_t fortran_blocks_mutex;

static int
compare_addresses (const void *a, const void *b)
{
  return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

EXPORT void
GOMP_add_alloc (void *memory)
{
  if (!memory)
    return;
  gomp_mutex_lock (&fortran_blocks_mutex);
  gomp_on_upkeep_begin ();
  bool added = tsearch (memory, &fortran_blocks, compare_addresses);
  gomp_on_upkeep_end ();
  gomp_mutex_unlock (&fortran_blocks_mutex);
  if (!added)
    gomp_fatal ("Out of memory recording a Fortran allocation");
}

/* Also forgets MEMORY, which the caller is about to release.  */
EXPORT bool
GOMP_is_alloc (void *memory)
{
  gomp_mutex_lock (&fortran_blocks_mutex);
  gomp_on_upkeep_begin ();
  bool found = tdelete (memory, &fortran_blocks, compare_addresses);
  gomp_on_upkeep_end ();
  gomp_mutex_unlock (&fortran_blocks_mutex);
  return found;
}
