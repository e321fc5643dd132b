/* Cancellation.  Unless OMP_CANCELLATION is set, it must have no effect.  */

#include "support.h"

/* The directives leave their construct at once, and so could check nothing. */
bool GOMP_cancel (int construct, bool condition);
bool GOMP_cancellation_point (int construct);

enum
{
  CANCEL_PARALLEL = 1,
  CANCEL_LOOP = 2,
  CANCEL_TASKGROUP = 8
};

static bool enabled;

/* Spin on a cancellation point, if that is a way out.  */
#define AWAIT_CANCEL(construct)                                               \
  while (enabled)                                                             \
    {                                                                         \
      PRAGMA (omp cancellation point construct)                               \
      sched_yield ();                                                         \
    }

/* The others wait at a barrier, or after a loop, that one never reaches.  */
static void
test_parallel (int size, int canceller)
{
  int passed = 0;
#pragma omp parallel num_threads(size)
  {
#pragma omp barrier
#pragma omp cancel parallel if (omp_get_thread_num() == canceller)
    if (canceller % 2)
      {
#pragma omp barrier
      }
#pragma omp single nowait
    sched_yield ();
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 10; i++)
#pragma omp task
      sched_yield ();
#pragma omp sections
    {
      sched_yield ();
    }
    bump (&passed);
  }
  CHECK (passed == (enabled ? 0 : size));
}

#define CANCELLED_LOOP(...)                                                   \
  PRAGMA (omp for __VA_ARGS__)                                                \
  for (int i = 0; i < 50; i++)                                                \
    {                                                                         \
      PRAGMA (omp cancel for if (i == 0))                                     \
      AWAIT_CANCEL (for)                                                      \
      bump (&passed);                                                         \
    }

static void
test_workshares (int size)
{
  int passed = 0, marks[50] = { 0 };
#pragma omp parallel num_threads(size)
  {
    CANCELLED_LOOP (schedule (static))
    CANCELLED_LOOP (schedule (monotonic : dynamic))
#pragma omp sections
    {
      {
#pragma omp cancel sections
        bump (&passed);
      }
#pragma omp section
      {
        AWAIT_CANCEL (sections)
        bump (&passed);
      }
    }
    /* The next construct is not cancelled.  */
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 50; i++)
      {
#pragma omp cancel for if (i < 0)
        bump (&marks[i]);
      }
  }
  CHECK (passed == (enabled ? 0 : 102));
  check_each_once (marks, 50);
}

static void
test_taskgroup (int size)
{
  int passed = 0, outside = 0;
#pragma omp parallel num_threads(size)
#pragma omp single
  {
#pragma omp task
    bump (&outside);
#pragma omp taskgroup
    {
#pragma omp task depend(out : passed)
      {
#pragma omp cancel taskgroup
        bump (&passed);
      }
      for (int i = 0; i < 20; i++)
#pragma omp task depend(in : passed)
        {
#pragma omp cancellation point taskgroup
          bump (&passed);
        }
    }
#pragma omp task
    bump (&outside);
  }
  CHECK (passed == (enabled ? 0 : 21) && outside == 2);
}

/* Whoever sees a cancellation also sees what was done before it.  Only
   ThreadSanitizer can tell on a CPU that orders all stores.  */
static void
test_passing_results (void)
{
  static int by_loop, by_region, by_group;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    {
      by_loop = 1;
      GOMP_cancel (CANCEL_LOOP, true);
      by_region = 1;
      GOMP_cancel (CANCEL_PARALLEL, true);
    }
  else
    {
      AWAIT (GOMP_cancellation_point (CANCEL_LOOP));
      CHECK (by_loop);
      AWAIT (GOMP_cancellation_point (CANCEL_PARALLEL));
      CHECK (by_region);
    }

#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup
  {
#pragma omp task shared(by_group)
    {
      by_group = 1;
      GOMP_cancel (CANCEL_TASKGROUP, true);
    }
    AWAIT (GOMP_cancellation_point (CANCEL_TASKGROUP));
    CHECK (by_group);
  }
}

int
main (void)
{
  static const int sizes[] = { 1, 2, 3, 40 };
  enabled = getenv ("OMP_CANCELLATION");
  CHECK (omp_get_cancellation () == enabled);
  for (int round = 0; round < 24; round++)
    {
      int size = sizes[round / 6];
      test_parallel (size, round % size);
      test_workshares (size);
      test_taskgroup (size);
    }
  if (enabled)
    test_passing_results ();
  return 0;
}
