/* Worksharing loops of each schedule, index type and direction.  */

#include <limits.h>

#include "support.h"

enum
{
  MOST = 1000
};

static int marks[MOST], owners[MOST];

/* COUNT iterations from START, alone in a region and combined with one.  */
#define LOOP(type, start, compare, step, ...)                                 \
  {                                                                           \
    type first = start, end = first + (type)count * (step), last = 0;         \
    PRAGMA (omp parallel)                                                     \
    {                                                                         \
      PRAGMA (omp for lastprivate (last) __VA_ARGS__)                         \
      for (type i = first; i compare end; i += (step))                        \
        bump (&marks[(long)((last = i) - first) / (step)]);                   \
      CHECK (last == end - (step));                                           \
    }                                                                         \
    check_each_once (marks, count);                                           \
  }

#define LOOPS(name, ...)                                                      \
  static void name (int count, int chunk __attribute__ ((unused)))            \
  {                                                                           \
    LOOP (int, -5, <, 1, __VA_ARGS__)                                         \
    LOOP (long, LONG_MAX - 7 * MOST, <, 7, __VA_ARGS__)                       \
    LOOP (long, LONG_MIN + 3 * MOST, >, -3, __VA_ARGS__)                      \
    LOOP (unsigned long long, ULLONG_MAX - 2 * MOST, <, 2, __VA_ARGS__)       \
    LOOP (unsigned long long, LLONG_MAX + 9ULL, >, -5, __VA_ARGS__)           \
    PRAGMA (omp parallel for __VA_ARGS__)                                     \
    for (int i = 0; i < MOST; i++)                                            \
      bump (&marks[i]);                                                       \
    check_each_once (marks, MOST);                                            \
  }

/* clang-format off */
LOOPS (dynamic_loops, schedule (dynamic, chunk))
LOOPS (guided_loops, schedule (guided, chunk))
LOOPS (monotonic_dynamic_loops, schedule (monotonic : dynamic, chunk))
LOOPS (monotonic_guided_loops, schedule (monotonic : guided, chunk))
LOOPS (runtime_loops, schedule (runtime))
LOOPS (monotonic_runtime_loops, schedule (monotonic : runtime))
LOOPS (nonmonotonic_runtime_loops, schedule (nonmonotonic : runtime))

static void
test_coverage (int count, int chunk)
/* clang-format on */
{
  dynamic_loops (count, chunk);
  guided_loops (count, chunk);
  monotonic_dynamic_loops (count, chunk);
  monotonic_guided_loops (count, chunk);
  for (int kind = omp_sched_static; kind <= omp_sched_auto; kind++)
    {
      omp_set_schedule (kind, chunk - 1);
      runtime_loops (count, 0);
      monotonic_runtime_loops (count, 0);
      nonmonotonic_runtime_loops (count, 0);
    }
}

#define COMBINED_LOOP(...)                                                    \
  PRAGMA (omp parallel for __VA_ARGS__)                                       \
  for (int i = 0; i < MOST; i++)                                              \
    bump (&marks[i]);                                                         \
  check_each_once (marks, MOST)

/* With a constant chunk size, one call starts both the region and the loop. */
static void
test_combined (void)
{
  COMBINED_LOOP (schedule (dynamic, 2));
  COMBINED_LOOP (schedule (guided, 2));
  COMBINED_LOOP (schedule (monotonic : dynamic, 2));
  COMBINED_LOOP (schedule (monotonic : guided, 2));
  COMBINED_LOOP (schedule (auto));
}

/* A static schedule is the same whether the compiler or the runtime works it
   out.  */
static void
test_static_owners (void)
{
  omp_set_schedule (omp_sched_static, 0);
#pragma omp parallel num_threads(7)
  {
#pragma omp for schedule(static)
    for (int i = 0; i < MOST; i++)
      owners[i] = omp_get_thread_num ();
#pragma omp for schedule(runtime)
    for (int i = 0; i < MOST; i++)
      CHECK (owners[i] == omp_get_thread_num ());
  }
  omp_set_schedule (omp_sched_static, 3);
#pragma omp parallel for schedule(runtime) num_threads(4)
  for (int i = 0; i < MOST; i++)
    CHECK (omp_get_thread_num () == i / 3 % 4);
}

static void
test_dynamic_order (void)
{
  int done = 0;
#pragma omp parallel num_threads(3)
  {
    int previous = -1;
#pragma omp for schedule(monotonic : dynamic, 4)
    for (int i = 0; i < MOST; i++)
      {
        CHECK (i > previous && (i % 4 == 0 || i == previous + 1));
        previous = i;
      }
      /* One slow iteration holds up no other.  */
#pragma omp for schedule(dynamic)
    for (int i = 0; i < MOST; i++)
      if (i == 0)
        AWAIT (peek (&done) == MOST - 1);
      else
        bump (&done);
  }
}

static void
test_empty_loops (void)
{
  volatile long end = -3;
  volatile unsigned long long low = 5, high = ULLONG_MAX - 1;
#pragma omp parallel
  {
#pragma omp for schedule(dynamic)
    for (long i = 0; i < end; i++)
      CHECK (false);
#pragma omp for schedule(guided)
    for (unsigned long long i = low; i > high; i--)
      CHECK (false);
#pragma omp for schedule(runtime) ordered
    for (long i = -3; i < end; i++)
      CHECK (false);
  }
}

static void
test_scans (void)
{
  int sum = 0, last = 0;
#pragma omp parallel num_threads(3)
  {
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < MOST; i++)
      {
        sum += i;
#pragma omp scan inclusive(sum)
        owners[i] = sum;
      }
#pragma omp for lastprivate(conditional : last) schedule(dynamic)
    for (int i = 0; i < MOST; i++)
      if (i % 300 == 7)
        last = i;
  }
  for (int i = 0; i < MOST; i++)
    CHECK (owners[i] == i * (i + 1) / 2);
  CHECK (last == 907);
}

int
main (void)
{
  static const int counts[] = { 1, 2, 29, MOST };
  static const int chunks[] = { 1, 4, INT_MAX };
  for (int size = 1; size <= 3; size++)
    for (int i = 0; i < COUNT_OF (counts); i++)
      {
        omp_set_num_threads (size);
        test_coverage (counts[i], chunks[(i + size) % COUNT_OF (chunks)]);
      }
  test_combined ();
  test_static_owners ();
  test_dynamic_order ();
  test_empty_loops ();
  test_scans ();
  return 0;
}
