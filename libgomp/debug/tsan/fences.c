/* Edges for fences, which ThreadSanitizer ignores.

   A fence orders threads only through an atomic variable: one thread writes
   that after a release fence, and the other reads it before an acquire fence.
   So a write after a fence releases its address, and a fence acquires the
   addresses that were read before it.  One key for all fences would be
   simpler, but would order any two threads that flush.

   The compiled code calls ThreadSanitizer for fences and atomics, and that
   library is searched before us.  So "gompd run" binds each such call to the
   function here that has "gompd" before its name.  These end in a tail call,
   which leaves the program's address in reports.  */

#include "debug/tsan/fences.h"
#include "base.h"
#include "debug/tsan/interface.h"

enum
{
  REMEMBERED_READS = 16,
  /* The compiler may set other bits of an order.  */
  ORDER_MASK = 7
};

struct fence_state
{
  bool has_released;
  unsigned count;
  const void *reads[REMEMBERED_READS]; /* Since the last acquire fence.  */
};

static __thread struct fence_state state;

/* Until any atomic variable is released, there is nothing to acquire.  */
static bool any_released;

static bool
acquires (int order)
{
  order &= ORDER_MASK;
  return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool
releases (int order)
{
  return (order & ORDER_MASK) >= __ATOMIC_RELEASE;
}

static void
acquire_reads (void)
{
  if (load_acquire (&any_released))
    for (unsigned i = 0; i < state.count; i++)
      __tsan_acquire (state.reads[i]);
  state.count = 0;
}

static void
before_read (const void *address, int order)
{
  if (acquires (order))
    return;
  for (unsigned i = 0; i < state.count; i++)
    if (state.reads[i] == address)
      return;
  /* Acquiring too early may hide a race, but forgetting would invent one.  */
  if (state.count == REMEMBERED_READS)
    acquire_reads ();
  state.reads[state.count++] = address;
}

static void
before_write (const void *address, int order)
{
  if ((releases (order) || state.has_released)
      && !load_relaxed (&any_released))
    store_seq_cst (&any_released, true);
  if (state.has_released && !releases (order))
    __tsan_release (address);
}

void
gomp_forget_fence (void)
{
  state.has_released = false;
}

#define WRAP(result, name, parameters, arguments, preparation)                \
  result __tsan_atomic##name parameters;                                      \
  EXPORT result gompd__tsan_atomic##name parameters                           \
  {                                                                           \
    preparation;                                                              \
    return __tsan_atomic##name arguments;                                     \
  }

static void
before_fence (int order)
{
  if (acquires (order))
    acquire_reads ();
  state.has_released |= releases (order);
}

WRAP (void, _thread_fence, (int order), (order), before_fence (order))

#define WRAP_UPDATE(type, name)                                               \
  WRAP (type, name, (void *at, type value, int order), (at, value, order),    \
        (before_read (at, order), before_write (at, order)))

/* If the comparison fails, this is only a read, with the weaker order.  */
#define WRAP_COMPARISON(type, name)                                           \
  WRAP (int, name,                                                            \
        (void *at, void *expected, type value, int order, int failure),       \
        (at, expected, value, order, failure),                                \
        (before_read (at, failure), before_write (at, order)))

#define WRAP_ALL(bits, type)                                                  \
  WRAP (type, bits##_load, (void *at, int order), (at, order),                \
        before_read (at, order))                                              \
  WRAP (void, bits##_store, (void *at, type value, int order),                \
        (at, value, order), before_write (at, order))                         \
  WRAP_UPDATE (type, bits##_exchange)                                         \
  WRAP_UPDATE (type, bits##_fetch_add)                                        \
  WRAP_UPDATE (type, bits##_fetch_sub)                                        \
  WRAP_UPDATE (type, bits##_fetch_and)                                        \
  WRAP_UPDATE (type, bits##_fetch_or)                                         \
  WRAP_UPDATE (type, bits##_fetch_xor)                                        \
  WRAP_UPDATE (type, bits##_fetch_nand)                                       \
  WRAP_COMPARISON (type, bits##_compare_exchange_strong)                      \
  WRAP_COMPARISON (type, bits##_compare_exchange_weak)

WRAP_ALL (8, uint8_t)
WRAP_ALL (16, uint16_t)
WRAP_ALL (32, uint32_t)
WRAP_ALL (64, uint64_t)
