/* A worker crashes three calls deep, in a function that is inlined.  With an
   argument, it prints a line there and waits for ever instead.  */

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static volatile int depth;

static inline __attribute__ ((always_inline)) void
inner (int waits)
{
  if (!waits)
    __builtin_trap ();
  puts ("ready");
  fflush (stdout);
  while (depth)
    pause ();
}

static __attribute__ ((noinline)) void
middle (int waits)
{
  depth++;
  inner (waits);
  depth--;
}

static __attribute__ ((noinline)) void
outer (int waits)
{
  middle (waits);
  depth--;
}

int
main (int argc, char **argv)
{
  (void)argv;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    {
      outer (argc > 1);
      depth--;
    }
  return 0;
}
