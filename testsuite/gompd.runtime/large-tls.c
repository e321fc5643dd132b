/* The C library takes thread-local data from a thread's stack.  Needs
   OMP_STACKSIZE=2M.  */

#include "support.h"

static char large[20 << 20];
#pragma omp threadprivate(large)

static void
use_stack (void)
{
  volatile char scratch[1800 << 10];
  for (long at = sizeof scratch - 1; at >= 0; at -= 1024)
    scratch[at] = large[at]++;
}

int
main (void)
{
#pragma omp parallel num_threads(3)
  {
    CHECK (omp_get_num_threads () == 3);
    use_stack ();
  }
  return 0;
}
