/* Forking at awkward moments.  The child can always use OpenMP.  */

#include <pthread.h>
#include <sys/wait.h>

#include "support.h"

static void
use_openmp (void)
{
  int sum = 0;
  omp_set_max_active_levels (4);
#pragma omp parallel for num_threads(3) schedule(dynamic)
  for (int i = 0; i < 9; i++)
#pragma omp task depend(inout : sum)
    {
      int count = headcount (2);
#pragma omp critical
      sum += count;
    }
  CHECK (sum == 18);
}

static void
await_success (pid_t child)
{
  int status;
  CHECK (child > 0 && waitpid (child, &status, 0) == child && status == 0);
}

static void
fork_generations (int count)
{
  pid_t child = fork ();
  if (child == 0)
    {
      use_openmp ();
      if (count > 1)
        fork_generations (count - 1);
      exit (0);
    }
  await_success (child);
}

static void
between_regions (void)
{
  fork_generations (1);
  use_openmp ();
  fork_generations (3);
  use_openmp ();
}

static void
in_region (void)
{
  for (int forker = 0; forker < 3; forker++)
#pragma omp parallel num_threads(3)
    {
#pragma omp masked filter(forker)
      fork_generations (2);
#pragma omp barrier
#pragma omp single
#pragma omp task
      fork_generations (1);
    }
  use_openmp ();
}

/* The child passes barriers and leaves the region without its team.  */
static void
leaving_region (void)
{
  pid_t child = -1;
#pragma omp parallel num_threads(3)
  {
#pragma omp masked
    child = fork ();
#pragma omp barrier
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 10; i++)
#pragma omp task
      sched_yield ();
  }
  use_openmp ();
  if (child)
    await_success (child);
}

static void *
fork_often (void *done)
{
  for (int i = 0; i < 20; i++)
    {
      fork_generations (1);
      if (i == 10)
        use_openmp ();
    }
  bump (done);
  return NULL;
}

/* Meanwhile the first thread's team takes every lock in the runtime.  */
static void
from_second_thread (void)
{
  int done = 0;
  pthread_t other;
  CHECK (pthread_create (&other, NULL, fork_often, &done) == 0);
  while (!peek (&done))
    use_openmp ();
  pthread_join (other, NULL);
}

/* A lock that the forking thread holds is still its own in the child.  */
static void
holding_locks (void)
{
  omp_nest_lock_t lock;
  omp_init_nest_lock (&lock);
  use_openmp ();
  omp_set_nest_lock (&lock);
  pid_t child = fork ();
#pragma omp parallel num_threads(3)
  CHECK (!omp_test_nest_lock (&lock));
  CHECK (omp_test_nest_lock (&lock) == 2);
  if (child)
    await_success (child);
}

static const struct scenario scenarios[]
    = { { "between-regions", between_regions },
        { "in-region", in_region },
        { "leaving-region", leaving_region },
        { "from-second-thread", from_second_thread },
        { "holding-locks", holding_locks } };

RUN_SCENARIO (scenarios)
