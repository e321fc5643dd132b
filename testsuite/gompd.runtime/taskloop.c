/* Taskloops, and how they divide their iterations.  */

#include <limits.h>

#include "support.h"

enum
{
  COUNT = 103
};

static int marks[COUNT], sizes[COUNT], tasks;

/* Count the tasks and the iterations of each.  */
#define TASKLOOP(type, start, compare, step, ...)                             \
  {                                                                           \
    volatile type unknown = start;                                            \
    type first = unknown, last = 0;                                           \
    int task = -1;                                                            \
    memset (sizes, tasks = 0, sizeof sizes);                                  \
    PRAGMA (omp taskloop firstprivate (task) lastprivate (last) __VA_ARGS__)  \
    for (type i = first; i compare first + COUNT * (step); i += (step))       \
      {                                                                       \
        if (task < 0)                                                         \
          task = bump (&tasks);                                               \
        sizes[task]++;                                                        \
        bump (&marks[(long)((last = i) - first) / (step)]);                   \
      }                                                                       \
    CHECK (last == first + (COUNT - 1) * (step));                             \
    check_each_once (marks, COUNT);                                           \
  }

static int
tasks_sized (int least, int most)
{
  int count = 0;
  for (int i = 0; i < tasks; i++)
    count += sizes[i] >= least && sizes[i] <= most;
  return count;
}

static void
test_division (void)
{
  TASKLOOP (int, 0, <, 1, untied);
  TASKLOOP (long, LONG_MAX - 3 * COUNT, <, 3, grainsize (10));
  CHECK (tasks_sized (10, 19) == tasks);
  TASKLOOP (long, 50, >, -7, grainsize (strict : 10));
  CHECK (tasks == 11 && tasks_sized (10, 10) == 10);
  TASKLOOP (int, 0, <, 1, grainsize (1000) final (1));
  CHECK (tasks == 1);
  TASKLOOP (unsigned long long, LLONG_MAX - 9ULL, <, 2, num_tasks (7));
  CHECK (tasks == 7);
  TASKLOOP (unsigned long long, ULLONG_MAX, >, -4, num_tasks (1000) if (0));
  CHECK (tasks == COUNT);
  TASKLOOP (int, 0, <, 1, num_tasks (strict : 10) priority (1));
  CHECK (tasks_sized (11, 11) == 3 && tasks_sized (10, 10) == 7);

  volatile int none = 0;
#pragma omp taskloop
  for (int i = 0; i < none; i++)
    CHECK (false);

#pragma omp taskloop nogroup collapse(2)
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++)
      bump (&marks[10 * i + j]);
#pragma omp taskwait
  check_each_once (marks, 100);
}

int
main (void)
{
  test_division ();
  for (int size = 1; size <= 4; size++)
#pragma omp parallel num_threads(size)
#pragma omp single
    test_division ();

  /* However many tasks there are, more than one thread runs them.  */
  int seen[2] = { 0 };
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop num_tasks(900)
  for (int i = 0; i < 900; i++)
    {
      bump (&seen[omp_get_thread_num ()]);
      AWAIT (peek (&seen[0]) && peek (&seen[1]));
    }
  return 0;
}
