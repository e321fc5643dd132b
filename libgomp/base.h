/* Attributes and atomics that the whole runtime uses.  */

#ifndef GOMP_BASE_H
#define GOMP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether this is the variant for ThreadSanitizer.  Test it with "if", so that
   the compiler checks both cases.  What only the variant needs is in the
   folders named tsan.  */
#ifndef GOMP_TSAN
#define GOMP_TSAN 0
#endif

/* Also needs a line in libgomp.map.  */
#define EXPORT __attribute__ ((visibility ("default")))
#define NOINLINE __attribute__ ((noinline))
#define COLD __attribute__ ((cold, noinline))
#define INLINE static inline __attribute__ ((always_inline))
#define UNUSED __attribute__ ((unused))

/* Export NAME as another name of the function TARGET.  */
#define EXPORT_ALIAS(name, target)                                            \
  EXPORT extern __typeof (target) name __attribute__ ((alias (#target)))

#define CACHE_LINE 64
#define OWN_LINE __attribute__ ((aligned (CACHE_LINE)))

/* Keeps a variable that fast paths read away from those that change often. */
#define READ_MOSTLY __attribute__ ((section (".data.read_mostly")))

#define likely(condition) __builtin_expect (!!(condition), 1)
#define unlikely(condition) __builtin_expect (!!(condition), 0)
#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])

/* Aligned so that 32-bit targets can access it atomically.  */
typedef uint64_t gomp_u64 __attribute__ ((aligned (8)));

#define load_relaxed(p) __atomic_load_n (p, __ATOMIC_RELAXED)
#define load_acquire(p) __atomic_load_n (p, __ATOMIC_ACQUIRE)
#define load_seq_cst(p) __atomic_load_n (p, __ATOMIC_SEQ_CST)
#define store_relaxed(p, value) __atomic_store_n (p, value, __ATOMIC_RELAXED)
#define store_release(p, value) __atomic_store_n (p, value, __ATOMIC_RELEASE)
#define fetch_add(p, value, order)                                            \
  __atomic_fetch_add (p, value, __ATOMIC_##order)
#define fetch_sub(p, value, order)                                            \
  __atomic_fetch_sub (p, value, __ATOMIC_##order)
#define fetch_and(p, value, order)                                            \
  __atomic_fetch_and (p, value, __ATOMIC_##order)
#define fetch_or(p, value, order)                                             \
  __atomic_fetch_or (p, value, __ATOMIC_##order)
#define exchange(p, value, order)                                             \
  __atomic_exchange_n (p, value, __ATOMIC_##order)
/* A store that no later load can overtake.  */
#define store_seq_cst(p, value) ((void)exchange (p, value, SEQ_CST))
/* Order the update by ORDER, and a failure not at all.  */
#define compare_exchange(p, expected, value, order)                           \
  __atomic_compare_exchange_n (p, expected, value, false, __ATOMIC_##order,   \
                               __ATOMIC_RELAXED)

/* Keep the compiler from moving memory accesses across this point.  A debugger
   may stop a thread at any instruction, and then sees all its earlier stores:
   this is all it takes to fill a record before publishing it.  */
#define in_program_order() __atomic_signal_fence (__ATOMIC_SEQ_CST)

/* No later load can overtake an earlier store.  ThreadSanitizer does not
   support fences, and needs none of ours.  */
#ifdef __SANITIZE_THREAD__
#define full_fence() in_program_order ()
#else
#define full_fence() __atomic_thread_fence (__ATOMIC_SEQ_CST)
#endif

#endif
