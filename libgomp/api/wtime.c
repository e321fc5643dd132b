/* The wall clock: the runtime's only floating-point code.  */

#include <time.h>

#include "base.h"

static double
seconds (int (*query) (clockid_t, struct timespec *))
{
  struct timespec time;
  query (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

EXPORT double
omp_get_wtime (void)
{
  return seconds (clock_gettime);
}

EXPORT double
omp_get_wtick (void)
{
  return seconds (clock_getres);
}

EXPORT_ALIAS (omp_get_wtime_, omp_get_wtime);
EXPORT_ALIAS (omp_get_wtick_, omp_get_wtick);
