/* Finding threads in the runtime's two indexes.  */

#include "registry.h"

/* Enough for MAX_THREADS.  */
#define MAX_INDEX_BITS 25

/* Slots to read at a time.  A search rarely needs more.  */
#define PROBE_SLOTS 8

static ompd_rc_t
load_index (space_t *space, ompd_addr_t address, struct index_record *index)
{
  if (space->native->cache.index.address != address)
    {
      TRY (read_index (&space->target, address, index));
      EXPECT (index->bits >= 1 && index->bits <= MAX_INDEX_BITS);
      space->native->cache.index = *index;
    }
  *index = space->native->cache.index;
  return ompd_rc_ok;
}

/* Set *THREAD to the address that INDEX has for KEY.  */
static ompd_rc_t
search (const struct target *target, const struct index_record *index,
        uint64_t key, ompd_addr_t *thread)
{
  uint64_t size = (uint64_t)1 << index->bits;
  uint64_t position = gomp_hash (key, index->bits);
  for (uint64_t seen = 0; seen < size;)
    {
      /* Longer and longer batches keep even a nearly full index cheap.  */
      uint64_t count = MIN (PROBE_SLOTS + seen, size - position);
      SCOPED_CURSOR struct cursor slots = open_slot_array (
          target, index->slots + position * SIZE_OF (target, slot), count);
      while (slots.left)
        {
          struct slot_record slot;
          TRY (next_slot (&slots, &slot));
          REQUIRE (slot.key != 0, ompd_rc_unavailable);
          if (slot.key == key && slot.thread)
            {
              *thread = slot.thread;
              return ompd_rc_ok;
            }
        }
      seen += count;
      position = (position + count) % size;
    }
  return ompd_rc_error;
}

ompd_rc_t
find_thread (space_t *space, ompd_thread_id_t kind, uint64_t id,
             struct thread_record *thread)
{
  bool by_lwp = kind == OMPD_THREAD_ID_LWP;
  struct roots_record roots;
  TRY (load_roots (space, &roots));
  ompd_addr_t address = by_lwp ? roots.by_lwp : roots.by_pthread;
  REQUIRE (address, ompd_rc_unavailable);

  struct index_record index;
  TRY (load_index (space, address, &index));
  TRY (search (&space->target, &index, id, &address));
  TRY (read_thread (&space->target, address, thread));
  REQUIRE (is_live (thread->generation)
               && (by_lwp ? thread->lwp : thread->pthread) == id,
           ompd_rc_unavailable);
  return ompd_rc_ok;
}

ompd_rc_t
walk_threads (space_t *space,
              ompd_rc_t (*visit) (space_t *, const struct thread_record *,
                                  void *),
              void *data)
{
  struct roots_record roots;
  TRY (load_roots (space, &roots));
  if (!roots.by_lwp)
    return ompd_rc_ok;

  struct index_record index;
  TRY (load_index (space, roots.by_lwp, &index));
  SCOPED_CURSOR struct cursor slots = open_slot_array (
      &space->target, index.slots, (uint64_t)1 << index.bits);
  while (slots.left)
    {
      struct slot_record slot;
      TRY (next_slot (&slots, &slot));
      if (!slot.key || !slot.thread)
        continue;
      struct thread_record thread;
      TRY (read_thread (&space->target, slot.thread, &thread));
      if (is_live (thread.generation) && thread.lwp == slot.key)
        TRY (visit (space, &thread, data));
    }
  return ompd_rc_ok;
}
