/* A thread that waits on a futex, as the sources of such waits see it.

   The call's arguments and the memory around the futex are the main evidence.
   Names on the stack come second, because the C library exports none for its
   inner functions, and the exported one has often left by a tail call.  */

#ifndef SYSTEM_WAITER_H
#define SYSTEM_WAITER_H

#include "inspect/model/registers.h"
#include "inspect/waits/sources.h"

/* The word of one of glibc's plain locks, when it is locked and has waiters.
 */
#define CONTENDED 2

/* What int_at and pointer_at give for memory that cannot be read.  It fails
   every check of a plausible value.  */
#define UNREADABLE UINT64_MAX

/* Some facts about an object take a search of all stacks.  Time would be
   quadratic without a limit on the objects for which that is done.  */
#define MAX_SEARCHES 64
#define SEARCHED_FRAMES 1024

struct waiter
{
  struct inspect_target *target;
  struct thread *thread;
  struct futex_wait futex;

  /* See caller_of.  */
  bool frames_examined;
  size_t libc_frames; /* How many of the innermost are in the C library.  */
  size_t near_frames; /* How many can tell the kind of wait.  */
};

/* Like a wait_source.  WAIT starts as that for a plain futex, and must be left
   alone if the result is false.  */
typedef bool futex_source (struct waiter *, struct wait *wait);

/* What is computed once for all threads of a stop.  */
struct system_state
{
  bool tids_mapped, streams_mapped;
  struct map threads_by_tid;
  bool has_all_tids; /* So an id that is not there is no live thread's.  */
  struct map streams_by_lock;
  struct map initializers; /* By the address of the guard.  */
  struct map private_words;
};

struct system_state *system_state (struct inspect_target *);

uint64_t int_at (struct inspect_target *, uint64_t address);
uint64_t pointer_at (struct inspect_target *, uint64_t address);

/* The live thread that takes locks as TID, or whose descriptor is at PTHREAD;
   or null.  */
struct thread *thread_by_tid (struct inspect_target *, uint64_t tid);
struct thread *thread_by_descriptor (struct inspect_target *,
                                     uint64_t pthread);

/* Record that the thread TID holds the object, which IS_SHARED with other
   processes or not.  */
void set_holder (struct inspect_target *, struct wait *, uint64_t tid,
                 bool is_shared);

/* Record that only this process ends the wait, though its futex is shared.  */
void set_local (const struct waiter *, struct wait *);

/* An address inside the instruction that frame INDEX of THREAD is at.  */
uint64_t address_in_frame (const struct thread *, size_t index);

/* Whether the function of that frame matches the shell PATTERN, less
   the underscores and "__GI_" that start its aliases.  */
bool frame_matches (struct inspect_target *, const struct thread *,
                    size_t index, const char *pattern);

/* The stack memory of that frame, cut to a size that
   the C library's frames do not exceed.  */
struct span
{
  uint64_t start, end;
};
struct span frame_span (const struct thread *, size_t index);
bool span_has_pointer (struct inspect_target *, struct span, uint64_t pointer);

/* The index of the frame in the C library that matches PATTERN, or -1.  */
int find_frame (struct waiter *, const char *pattern);
/* Likewise for the frame that called the C library.  */
int find_caller (struct waiter *, const char *pattern);

static inline bool
is_inside (struct waiter *waiter, const char *pattern)
{
  return find_frame (waiter, pattern) >= 0;
}

/* Whether the C library chose to wait, rather than a caller of syscall.  */
bool is_libc_wait (struct waiter *);
/* Whether it did so in a function without a name that was reached by a tail
   call, so that no frame tells which routine the program called.  */
bool is_unnamed_libc_wait (struct waiter *);

/* The address from which the C library was called, or 0.  */
uint64_t caller_of (struct waiter *);

/* Return "NOUN cache_lock" for WAIT's object, or the next best thing.  */
const char *name_variable (struct inspect_target *, const struct wait *,
                           const char *noun);

#endif
