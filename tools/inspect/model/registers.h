/* A thread's registers, and what follows from them on any CPU: the system call
   that it is blocked in, and its thread pointer.  */

#ifndef REGISTERS_H
#define REGISTERS_H

#include "inspect/model/snapshot.h"

enum call_kind
{
  CALL_UNKNOWN, /* The front end has no registers for the thread.  */
  CALL_NONE,    /* It is in no system call, or in one that has finished.  */
  CALL_OTHER,
  CALL_FUTEX,
  CALL_WAIT4, /* Or waitpid, whose arguments start alike.  */
  CALL_WAITID,
  CALL_SLEEP,
  CALL_PAUSE, /* Or another call that only a signal ends.  */
  /* A sleep, a poll or a futex wait with a timeout that the kernel resumed
     after an earlier stop.  The arguments are still the first call's.  */
  CALL_RESTART
};

struct system_call
{
  enum call_kind kind;
  uint64_t arguments[6];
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
  /* The word still has the EXPECTED value, or if IS_PI, another thread's id.
     Otherwise the thread may have been woken already.  */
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

#endif
