/* A clock for the runtime that stands still.  No wait then seems long enough
   to yield or sleep, however loaded the machine is.  Link with -rdynamic.  */

#ifndef STILL_CLOCK_H
#define STILL_CLOCK_H

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The first argument of the test's own system calls.  */
#define OWN_CALL 0x5afe5afe5afe5afeu

static __thread long thread_time;

static inline void
give_way (void)
{
  syscall (SYS_sched_yield, (unsigned long)OWN_CALL);
}

/* For a task's body: seem to be worth stealing.  */
static inline void
seem_busy (void)
{
  thread_time += 1000;
}

/* A thread that polls comes here often, and may have to share its CPU.  */
int
clock_gettime (clockid_t clock __attribute__ ((unused)), struct timespec *now)
{
  static __thread unsigned calls;
  if (++calls % 8 == 0)
    give_way ();
  *now = (struct timespec){ 1 + thread_time / 1000000000,
                            thread_time % 1000000000 };
  return 0;
}

#endif
