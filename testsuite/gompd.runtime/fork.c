/* Forking at awkward moments.  The child can always start new regions, but
   must not go on without work that only the lost threads could do.  */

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

/* The other threads have done their part, and sleep at the closing barrier. So
   the child may run tasks, and leave the region.  */
static void
leaving_region (void)
{
  pid_t child = -1;
  int workers[3] = { 0 }, sum = 0;
#pragma omp parallel num_threads(3)
  {
    __atomic_store_n (&workers[omp_get_thread_num ()], gettid (),
                      __ATOMIC_SEQ_CST);
#pragma omp masked
    {
      for (int i = 1; i < 3; i++)
        AWAIT (peek (&workers[i]) && thread_state (workers[i]) == 'S');
      child = fork ();
      for (int i = 0; i < 10; i++)
#pragma omp task
        bump (&sum);
    }
  }
  CHECK (sum == 10);
  use_openmp ();
  if (child)
    await_success (child);
}

static int forks;

/* Return in a child, which must then end with the runtime's message.  The
   parent ends when it has.  */
static void
fork_in_vain (void)
{
  int status;
  pid_t child = fork ();
  if (child == 0)
    return;
  CHECK (waitpid (child, &status, 0) == child);
  _exit (WIFEXITED (status) && WEXITSTATUS (status) == 1 ? 0 : 3);
}

/* Thread FORKER forks, while the other one is stuck in its work.  */
#define LOSING(name, forker, ...)                                             \
  static void name (void)                                                     \
  {                                                                           \
    PRAGMA (omp parallel num_threads (2))                                     \
    {                                                                         \
      bool forking = omp_get_thread_num () == forker;                         \
      __VA_ARGS__                                                             \
    }                                                                         \
    _exit (0);                                                                \
  }

static void
fork_or_stall (bool forking)
{
  meet (&forks, 2);
  if (!forking)
    for (;;)
      pause ();
  fork_in_vain ();
}

static omp_lock_t held;

/* clang-format off */
LOSING (lost_at_end, 0, fork_or_stall (forking);)
LOSING (lost_primary, 1, fork_or_stall (forking);)
LOSING (lost_at_barrier, 0,
        fork_or_stall (forking); PRAGMA (omp barrier) _exit (0);)
LOSING (lost_task, 0,
        if (forking)
          {
            PRAGMA (omp task) fork_or_stall (false);
            fork_or_stall (true);
            PRAGMA (omp taskwait) _exit (0);
          })
LOSING (lost_turn, 1,
        PRAGMA (omp for ordered schedule (static, 1))
        for (int i = 0; i < 2; i++)
          {
            fork_or_stall (forking);
            PRAGMA (omp ordered) _exit (0);
          })
LOSING (lost_critical, 0,
        if (forking)
          fork_or_stall (true);
        PRAGMA (omp critical)
        if (!forking)
          fork_or_stall (false);
        _exit (0);)
LOSING (lost_lock, 0,
        if (forking)
          fork_or_stall (true);
        omp_set_lock (&held);
        if (!forking)
          fork_or_stall (false);
        _exit (0);)
/* clang-format on */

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
        { "holding-locks", holding_locks },
        { "lost-at-end", lost_at_end },
        { "lost-primary", lost_primary },
        { "lost-at-barrier", lost_at_barrier },
        { "lost-task", lost_task },
        { "lost-turn", lost_turn },
        { "lost-critical", lost_critical },
        { "lost-lock", lost_lock } };

RUN_SCENARIO (scenarios)
