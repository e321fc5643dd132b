/* A thread's registers, and what follows from them on any CPU: the system call
   that it is blocked in, and its thread pointer.  */

#ifndef REGISTERS_H
#define REGISTERS_H

#include "inspect/model/syscalls.h"
#include "inspect/model/snapshot.h"

struct system_call
{
  enum call_kind kind;
  uint64_t arguments[6];
  bool timed;
  bool first_is_lost; /* The first argument may have been overwritten.  */
  /* It has finished, and the thread has yet to see the result.  That is told
     only of a futex call and a sleep: any other is then CALL_NONE.  */
  bool finished;
};

const struct system_call *system_call_of (struct inspect_target *,
                                          struct thread *);

struct futex_wait
{
  uint64_t address;
  uint32_t expected;
  bool timed;
  bool is_private; /* No other process can wake it.  */
  bool is_pi;      /* It locks a mutex with priority inheritance.  */
  /* The thread has not been woken, and the word still has the EXPECTED value,
     or if IS_PI, another thread's id.  Otherwise it will look again.  */
  bool unchanged;
};

/* Return whether THREAD waits on a futex, and fill in WAIT if so.  */
bool futex_wait_of (struct inspect_target *, struct thread *,
                    struct futex_wait *wait);

/* Set *VALUE to the general register with GDB's NAME, if that is known.  */
bool read_register (struct inspect_target *, struct thread *, const char *name,
                    uint64_t *value);

/* These return 0 for unknown.  */
uint64_t thread_pointer (struct inspect_target *, struct thread *);
uint64_t pthread_of (struct inspect_target *, struct thread *);

/* No thread id is greater.  */
#define MAX_TID (UINT64_C (1) << 22)

/* The id under which THREAD takes locks, or 0 if that is unknown.  In a PID
   namespace, it is not the LWP that a debugger or its core has.  */
uint64_t recorded_tid (struct inspect_target *, struct thread *);
/* Likewise, or else that LWP.  */
uint64_t own_tid (struct inspect_target *, struct thread *);

#endif
