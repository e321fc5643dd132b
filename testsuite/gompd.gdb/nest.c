/* Two levels of teams, with a thread in each kind of place.  */

#include <omp.h>

#include "scene.h"

static omp_lock_t ledger;
static int task_started;

static VISIBLE void
in_outer_primary (void)
{
  PARK ();
}

static VISIBLE void
in_inner_worker (int share)
{
  (void)share;
  PARK ();
}

static VISIBLE void
in_task (int job)
{
  __atomic_store_n (&task_started, job, __ATOMIC_SEQ_CST);
  PARK ();
}

static VISIBLE void
at_lock (void)
{
  while (!__atomic_load_n (&task_started, __ATOMIC_SEQ_CST))
    sched_yield ();
  arrive ();
  omp_set_lock (&ledger); /* LOCK */
  omp_unset_lock (&ledger);
}

static VISIBLE int
inner (int depth)
{
  int quota = 40 + depth;
#pragma omp parallel num_threads(3) /* INNER */
  {
    int me = omp_get_thread_num ();
    if (me == 2)
      in_inner_worker (me * 100);
    else if (me == 0)
      {
        /* Thread 1 runs this from the closing barrier.  */
#pragma omp task /* TASK */
        in_task (me + 7);
        at_lock ();
      }
  }
  return quota;
}

static VISIBLE int
outer (int batch)
{
  char label[8] = "north";
  int sum = 0;
#pragma omp parallel num_threads(2) /* OUTER */
  {
    if (omp_get_thread_num () == 0)
      in_outer_primary ();
    else
      sum = inner (2);
  }
  return printf ("%s %d %d\n", label, batch, sum);
}

int
main (int argc, char **argv)
{
  (void)argv;
  set_scene (4);
  omp_set_max_active_levels (2);
  omp_init_lock (&ledger);
  omp_set_lock (&ledger);
  return outer (16 + argc) < 0;
}
