/* Ordered regions and doacross loops.  */

#include <limits.h>

#include "support.h"

enum
{
  COUNT = 100,
  SIDE = 12
};

/* Each cell is the sum of those above and to the left of it.  */
static long paths[SIDE + 1][SIDE + 1];

/* Every third iteration skips its ordered region.  */
#define ORDERED(type, first, ...)                                             \
  {                                                                           \
    type start = first;                                                       \
    int next = 1;                                                             \
    PRAGMA (omp parallel for ordered __VA_ARGS__)                             \
    for (type i = start; i < start + COUNT; i++)                              \
      if ((i - start) % 3)                                                    \
        {                                                                     \
          PRAGMA (omp ordered)                                                \
          {                                                                   \
            CHECK ((int)(i - start) == next);                                 \
            next += next % 3;                                                 \
          }                                                                   \
        }                                                                     \
    CHECK (next == COUNT);                                                    \
  }

#define DOACROSS(type, first, ...)                                            \
  {                                                                           \
    type start = first;                                                       \
    memset (paths, 0, sizeof paths);                                          \
    paths[0][1] = 1;                                                          \
    PRAGMA (omp parallel for ordered (2) __VA_ARGS__)                         \
    for (type i = start; i < start + SIDE; i++)                               \
      for (type j = 1; j <= SIDE; j++)                                        \
        {                                                                     \
          PRAGMA (omp ordered depend (sink                                    \
                                      : i - 1, j) depend (sink                \
                                                          : i, j - 1))        \
          int row = i - start + 1;                                            \
          paths[row][j] = paths[row - 1][j] + paths[row][j - 1];              \
          PRAGMA (omp ordered depend (source))                                \
        }                                                                     \
    CHECK (paths[SIDE][SIDE] == 705432);                                      \
  }

#define BOTH_TYPES(test, ...)                                                 \
  test (long, -4, __VA_ARGS__);                                               \
  test (unsigned long long, huge, __VA_ARGS__)

#define ALL_SCHEDULES(test)                                                   \
  BOTH_TYPES (test, schedule (static));                                       \
  BOTH_TYPES (test, schedule (static, 2));                                    \
  BOTH_TYPES (test, schedule (dynamic));                                      \
  BOTH_TYPES (test, schedule (guided, 2));                                    \
  BOTH_TYPES (test, schedule (runtime))

/* With a task reduction, the compiler uses other entry points.  */
#define REDUCING(type, first, ...)                                            \
  {                                                                           \
    type start = first;                                                       \
    int sum = 0, next = 0;                                                    \
    PRAGMA (omp parallel)                                                     \
    {                                                                         \
      PRAGMA (omp for ordered reduction (task, + : sum) __VA_ARGS__)          \
      for (type i = start; i < start + COUNT; i++)                            \
        {                                                                     \
          PRAGMA (omp ordered)                                                \
          sum += next++ == (int)(i - start);                                  \
        }                                                                     \
      PRAGMA (omp for ordered (1) reduction (task, + : sum) __VA_ARGS__)      \
      for (type i = start; i < start + COUNT; i++)                            \
        {                                                                     \
          PRAGMA (omp ordered depend (sink : i - 1))                          \
          sum += next++ == (int)(i - start) + COUNT;                          \
          PRAGMA (omp ordered depend (source))                                \
        }                                                                     \
    }                                                                         \
    CHECK (sum == 2 * COUNT);                                                 \
  }

/* The standard forbids several regions in an iteration, but they work with
   GCC's runtime.  They come in every EVERY iterations.  */
static void
test_several_regions (omp_sched_t schedule, int every)
{
  int next = 0, inside = 0;
  omp_set_schedule (schedule, 1);
#pragma omp parallel for ordered schedule(runtime)
  for (int i = 0; i < COUNT; i++)
    for (int part = (i + 1) % every ? 2 : 0; part < 3; part++)
      {
        sched_yield ();
#pragma omp ordered
        {
          CHECK (bump (&inside) == 0 && next <= 3 * i + part);
          sched_yield ();
          next = 3 * i + part + 1;
          __atomic_store_n (&inside, 0, __ATOMIC_SEQ_CST);
        }
      }
  CHECK (next == 3 * COUNT);
}

int
main (void)
{
  volatile unsigned long long huge = LLONG_MAX - 5ULL;
  for (int size = 1; size <= 16; size *= 2)
    {
      omp_set_num_threads (size);
      omp_set_schedule (omp_sched_dynamic, 5);
      ALL_SCHEDULES (ORDERED);
      ALL_SCHEDULES (DOACROSS);
      BOTH_TYPES (REDUCING, schedule (dynamic));
      DOACROSS (int, 0, collapse (2) schedule (static, 5));
      test_several_regions (omp_sched_static, 1);
      test_several_regions (omp_sched_static, 10);
      test_several_regions (omp_sched_dynamic, 10);
    }
  omp_set_num_threads (40);
  ORDERED (int, 0, schedule (dynamic));
  return 0;
}
