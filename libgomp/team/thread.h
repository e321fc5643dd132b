/* The calling thread, and its entries into the runtime.  */

#ifndef GOMP_THREAD_H
#define GOMP_THREAD_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Null until the thread's first construct, lock or ICV change.  A routine that
   only reads must then answer as for an initial task, without registering.  */
extern __thread struct gomp_thread *gomp_tls_self;

/* How far GOMP_TLS_SELF is from the thread pointer, once that is known to be
   the same in every thread; until then 0.  */
extern ptrdiff_t gomp_tls_offset;

/* Make SELF the calling thread, which the runtime has started.  */
void gomp_begin_worker (struct gomp_thread *self);

COLD struct gomp_thread *gomp_adopt_thread (void);

/* The calling thread if it is registered, which the thread that loaded the
   runtime is even before its first construct.  */
struct gomp_thread *gomp_known_self (void);

/* A record that is not yet registered, and its way back.  */
struct gomp_thread *gomp_new_thread (void);
void gomp_spare_thread (struct gomp_thread *thread);

/* SELF, the calling thread, stops being an OpenMP thread.  */
void gomp_end_thread (struct gomp_thread *self);

uint32_t gomp_last_holder_id (void);

/* End the workers of the calling thread, for omp_pause_resource.  Return false
   inside a region.  */
bool gomp_release_workers (void);

#pragma GCC visibility pop

/* A shared library that does not demand static TLS pays for a call at each
   access, even though it nearly always gets it.  */
#if defined PIC && (defined __x86_64__ || defined __i386__)
#define GOMP_THREAD_POINTER ((char *)__builtin_thread_pointer ())
#endif

INLINE struct gomp_thread *
gomp_self_if_any (void)
{
#ifdef GOMP_THREAD_POINTER
  ptrdiff_t offset = load_relaxed (&gomp_tls_offset);
  if (likely (offset))
    return *(struct gomp_thread **)(GOMP_THREAD_POINTER + offset);
#endif
  return gomp_tls_self;
}

/* The calling thread, which becomes an OpenMP thread if it is not one.  */
INLINE struct gomp_thread *
gomp_self (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return likely (self) ? self : gomp_adopt_thread ();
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
   neighbours, and the caller's stack pointer.  On s390 the latter is the frame
   address, and the CFA lies above it.  */
#ifdef __s390__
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

INLINE void
gomp_begin_wait (struct gomp_task *task, enum gomp_wait wait, void *object)
{
  task->wait_object = object;
  in_program_order ();
  task->wait = wait;
  in_program_order ();
}

INLINE void
gomp_end_wait (struct gomp_task *task)
{
  in_program_order ();
  task->wait = GOMP_WAIT_NONE;
  in_program_order ();
}

#endif
