/* Linked into a busy program, this sends it SIGPROF wherever it happens to be.
   The timer counts CPU time, so the program gets on between any two stops.  */

#include <stddef.h>
#include <sys/time.h>

static __attribute__ ((constructor)) void
start_timer (void)
{
  struct timeval period = { .tv_usec = 3000 };
  setitimer (ITIMER_PROF, &(struct itimerval){ period, period }, NULL);
}
