/* Under a CPU quota a waiting thread goes to sleep, where it would otherwise
   poll on and yield.  Ends once it sees the habit that the first argument
   names, "sleeps" or "yields".  The others are pairs of a file and its made-up
   text. Link with -rdynamic.  */

#undef _FORTIFY_SOURCE

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "support.h"

enum
{
  WAITS = 300
};

static char **files;
static int yields;

int
open (const char *path, int flags, ...)
{
  if (!strstr (path, "cgroup"))
    return openat (AT_FDCWD, path, flags);
  for (char **pair = files; *pair; pair += 2)
    if (strcmp (pair[0], path) == 0)
      {
        int file = memfd_create ("cgroup", 0);
        CHECK (pwrite (file, pair[1], strlen (pair[1]), 0) > 0);
        return file;
      }
  return -1;
}

/* Takes no time, so that the load on the machine does not matter.  */
int
sched_yield (void)
{
  bump (&yields);
  return 0;
}

/* Let a worker wait until it is asleep.  Return whether it yielded.  */
static bool
idle_worker_yields (void)
{
  pid_t worker = 0;
  int before = peek (&yields);
#pragma omp parallel num_threads(2)
#pragma omp masked filter(1)
  worker = gettid ();
  while (thread_state (worker) != 'S')
    syscall (SYS_sched_yield);
  return peek (&yields) > before;
}

int
main (int argc __attribute__ ((unused)), char **argv)
{
  bool wanted = strcmp (argv[1], "yields") == 0;
  files = argv + 2;
  /* The runtime takes a while to settle on a habit.  */
  for (int waits = 0, quiet = 0; wanted || quiet < WAITS; waits++)
    if (!idle_worker_yields ())
      quiet++;
    else if (wanted && waits > WAITS)
      break;
    else
      quiet = 0;
  return 0;
}
