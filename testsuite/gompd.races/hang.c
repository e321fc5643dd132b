/* A task waits for a lock that its parent holds through a taskwait.  */

#include <omp.h>

static omp_lock_t lock;

__attribute__ ((noinline)) static void
in_task (void)
{
  omp_set_lock (&lock); /* STUCK */
  omp_unset_lock (&lock);
}

int
main (void)
{
  omp_init_lock (&lock);
#pragma omp parallel num_threads(3)
#pragma omp masked
  {
    omp_set_lock (&lock);
#pragma omp task
    in_task ();
#pragma omp taskwait
  }
}
