/* A library with a region, for processes.c to load.  */

#include <omp.h>

/* Return after a region of SIZE threads, or with HANG never.  */
void
run_region (int size, int hang)
{
#pragma omp parallel num_threads(size)
  if (hang && omp_get_thread_num () == 1)
    {
#pragma omp barrier
      __asm__ volatile("");
    }
}
