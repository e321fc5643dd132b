/* The calling thread's record, and the notes that it keeps there for a
   debugger while it is inside the runtime.  */

#ifndef GOMP_SELF_H
#define GOMP_SELF_H

#include <limits.h> /* For __GLIBC__.  */

#include "records.h"

#pragma GCC visibility push(hidden)

/* Null until the thread's first construct, lock or ICV change.  A routine that
   only reads must then answer as for an initial task, without registering.  */
extern __thread struct gomp_thread *gomp_tls_self;

/* How far GOMP_TLS_SELF is from the thread pointer, once that is known to be
   the same in every thread; until then 0.  */
extern ptrdiff_t gomp_tls_offset;

/* How many OpenMP threads there are, counting those about to start.  */
extern uint32_t gomp_thread_count;

/* Set GOMP_TLS_OFFSET if possible.  For a thread that the runtime started.  */
void gomp_measure_tls (void);

#pragma GCC visibility pop

/* A shared library that does not demand static TLS pays for a call at each
   access, even though it nearly always gets it.  So we find out whether it
   did, and then go by the thread pointer.  That is sound only with glibc:
   musl puts the data of a library that is opened late beside the thread
   pointer in new threads, but elsewhere in those that ran already.  */
#if defined PIC && defined __GLIBC__                                          \
    && (defined __x86_64__ || defined __i386__)
#define GOMP_HAS_TLS_OFFSET 1

/* The pointer that is stored OFFSET bytes from the thread pointer.  That at 0
   is the thread pointer itself.  */
INLINE void *
gomp_load_tls (ptrdiff_t offset)
{
  void *value;
#ifdef __x86_64__
  __asm__ volatile("mov %%fs:(%1), %0" : "=r"(value) : "r"(offset) : "memory");
#else
  __asm__ volatile("mov %%gs:(%1), %0" : "=r"(value) : "r"(offset) : "memory");
#endif
  return value;
}
#endif

INLINE struct gomp_thread *
gomp_self_if_any (void)
{
#ifdef GOMP_HAS_TLS_OFFSET
  ptrdiff_t offset = load_relaxed (&gomp_tls_offset);
  if (likely (offset))
    return gomp_load_tls (offset);
#endif
  return gomp_tls_self;
}

/* The caller's member of its team, or null if it is not an OpenMP thread.  */
INLINE struct gomp_member *
gomp_current_member (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return self ? self->task->member : NULL;
}

/* Add one to a count that only the calling thread writes, but others read.  */
INLINE void
gomp_count_one (gomp_u64 *count)
{
  store_relaxed (count, *count + 1);
}

INLINE void
gomp_leave (struct gomp_task **entered)
{
  in_program_order ();
  (*entered)->enter_frame = NULL;
}

INLINE struct gomp_task *
gomp_enter (struct gomp_task *task, void *frame, void *site)
{
  task->enter_site = site;
  in_program_order ();
  task->enter_frame = frame;
  in_program_order ();
  return task;
}

/* An address inside the current frame, by which a debugger tells it from its
   neighbours, and the caller's stack pointer.  On s390 and RISC-V the latter
   is the frame address, and on s390 the CFA lies above it.  */
#if defined __s390__ || defined __riscv
#define GOMP_THIS_FRAME ((void *)((void **)__builtin_frame_address (0) - 1))
#define GOMP_CALLER_SP __builtin_frame_address (0)
#else
#define GOMP_THIS_FRAME __builtin_frame_address (0)
#define GOMP_CALLER_SP __builtin_dwarf_cfa ()
#endif

#define GOMP_CALL_SITE                                                        \
  __builtin_extract_return_addr (__builtin_return_address (0))

/* Record, until the end of the block, that the current task of SELF is inside
   the runtime.  For exported functions that may block, start a region or run a
   task, and the INLINE functions they call.  Entries do not nest.  */
#define GOMP_ENTER(self)                                                      \
  struct gomp_task *entered_ __attribute__ ((cleanup (gomp_leave), unused))   \
  = gomp_enter ((self)->task, GOMP_THIS_FRAME, GOMP_CALL_SITE)

/* Show a debugger that TASK waits for OBJECT, until gomp_end_wait.  */
INLINE void
gomp_begin_wait (struct gomp_task *task, enum gomp_wait wait, void *object)
{
  task->wait_object = object;
  in_program_order ();
  store_relaxed (&task->wait, wait);
  in_program_order ();
}

INLINE void
gomp_end_wait (struct gomp_task *task)
{
  in_program_order ();
  store_relaxed (&task->wait, GOMP_WAIT_NONE);
  in_program_order ();
}

#endif
