/* A deadlock in which idle, barrier-waiting and lock-waiting threads would
   look alike: thread 1 ends its share of the region with the lock held.  */

#include <omp.h>

#include "scene.h"

static omp_lock_t ledger;

static void *
side (void *unused)
{
#pragma omp parallel num_threads(3)
  sched_yield ();
  PARK ();
  return unused;
}

int
main (void)
{
  pthread_t thread;
  set_scene (4);
  omp_init_lock (&ledger);
  pthread_create (&thread, NULL, side, NULL);
#pragma omp parallel num_threads(3) /* REGION */
  {
    int me = omp_get_thread_num ();
    if (me == 1)
      omp_set_lock (&ledger);
#pragma omp barrier
    arrive ();
    if (me == 2)
      omp_set_lock (&ledger); /* WAIT */
  }
  return 1;
}
