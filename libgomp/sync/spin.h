/* How long a thread polls before it sleeps.  */

#ifndef GOMP_SPIN_H
#define GOMP_SPIN_H

#include "base.h"

/* The progress of one wait.  Starts as zeros.  */
struct gomp_spin
{
  uint32_t polls;   /* Left until the policy is asked again.  */
  uint32_t batches; /* Of polls, so far.  */
  uint32_t yields;  /* While it shares its CPU.  */
  uint64_t since;   /* When the first batch ended.  */
};

#pragma GCC visibility push(hidden)

/* The monotonic clock, in nanoseconds.  */
uint64_t gomp_now (void);

bool gomp_spin_longer (struct gomp_spin *spin);

/* Learn from a wait that ended in a sleep, and start SPIN afresh.  */
void gomp_spin_after_sleep (struct gomp_spin *spin);

#pragma GCC visibility pop

INLINE void
gomp_relax (void)
{
#if defined __x86_64__ || defined __i386__
  __builtin_ia32_pause ();
#elif defined __aarch64__
  __asm__ volatile("isb" ::: "memory");
#else
  __asm__ volatile("" ::: "memory");
#endif
}

/* Let one poll pass.  Return false when it is time to sleep instead.  */
INLINE bool
gomp_spin (struct gomp_spin *spin)
{
  if (spin->polls == 0)
    return gomp_spin_longer (spin);
  spin->polls--;
  gomp_relax ();
  return true;
}

/* Like gomp_spin, for POLLS of them, unless the thread yields sooner.  */
INLINE bool
gomp_spin_for (struct gomp_spin *spin, unsigned polls)
{
  bool awake;
  do
    awake = gomp_spin (spin);
  while (awake && --polls && (spin->polls || spin->batches));
  return awake;
}

#endif
