/* The cost of regions, synchronization and loops.  */

#include "bench.h"

static long
region (long count, int threads_per_core)
{
  int size = threads_per_core * omp_get_num_procs ();
  for (long i = 0; i < count; i++)
#pragma omp parallel num_threads(size)
    tally (1);
  return collect () == count * size ? count : 0;
}

static long
working_region (long count, int steps)
{
  for (long i = 0; i < count; i++)
#pragma omp parallel
    {
      churn (i, steps);
      tally (1);
    }
  return collect () == count * omp_get_max_threads () ? count : 0;
}

static long
serialized_region (long count, int condition)
{
  for (long i = 0; i < count; i++)
#pragma omp parallel if (condition)
    tally (1);
  return collect () == count ? count : 0;
}

static long
nested_region (long count, int size)
{
  long present = 0;
  omp_set_max_active_levels (2);
#pragma omp parallel reduction(+ : present)
  for (long i = 0; i < count; i++)
#pragma omp parallel num_threads(size) reduction(+ : present)
    present++;
  return present == count * size * omp_get_max_threads () ? count : 0;
}

static long
changing_region (long count, int threads_per_core)
{
  long expected = 0, present = 0;
  for (long i = 0; i < count; i++)
    {
      int size = 2 + i * 5 % (threads_per_core * omp_get_num_procs () - 1);
      expected += size;
#pragma omp parallel num_threads(size) reduction(+ : present)
      present++;
    }
  return present == expected ? count : 0;
}

static long
barrier (long count, int threads_per_core)
{
  int size = threads_per_core * omp_get_num_procs ();
#pragma omp parallel num_threads(size)
  for (long i = 0; i < count; i++)
    {
      tally (1);
#pragma omp barrier
    }
  return collect () == count * size ? count : 0;
}

static long
single (long count, int steps)
{
#pragma omp parallel
  for (long i = 0; i < count; i++)
#pragma omp single
    {
      churn (i, steps);
      tally (1);
    }
  return collect () == count ? count : 0;
}

static long
critical (long count, int steps_outside)
{
  long sum = 0;
#pragma omp parallel for
  for (long i = 0; i < count; i++)
    {
      churn (i, steps_outside);
#pragma omp critical
      sum++;
    }
  return sum == count ? count : 0;
}

static long
uncontended_lock (long count, int amount)
{
#pragma omp parallel
#pragma omp masked
  {
    omp_lock_t lock;
    omp_init_lock (&lock);
    for (long i = 0; i < count; i++)
      {
        omp_set_lock (&lock);
        tally (amount);
        omp_unset_lock (&lock);
      }
    omp_destroy_lock (&lock);
  }
  return collect () == count * amount ? count : 0;
}

static long
thread_num (long count, int size)
{
  /* Through a pointer, or the compiler would make one call of them all.  */
  int (*volatile query) (void) = omp_get_thread_num;
  long sum = 0;
#pragma omp parallel num_threads(size) reduction(+ : sum)
  for (long i = 0; i < count; i++)
    sum += query ();
  return sum == count * size * (size - 1) / 2 ? count : 0;
}

static long
dynamic_loop (long count, int steps)
{
  long sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
  for (long i = 0; i < count; i++)
    {
      churn (i, steps);
      sum += i & 1;
    }
  return sum == count / 2 ? count : 0;
}

#define PRAGMA(text) _Pragma (#text)
#define SHORT_LOOP(name, kind)                                                \
  static long name (long count, int length)                                   \
  {                                                                           \
    long sum = 0;                                                             \
    PRAGMA (omp parallel reduction (+ : sum))                                 \
    for (long round = 0; round < count; round++)                              \
      {                                                                       \
        PRAGMA (omp for schedule (kind))                                      \
        for (int i = 0; i < length; i++)                                      \
          sum += i;                                                           \
      }                                                                       \
    return sum == count * length * (length - 1) / 2 ? count : 0;              \
  }

SHORT_LOOP (short_guided_loop, guided)
SHORT_LOOP (short_dynamic_loop, dynamic)

static long
reduction (long count, int length)
{
  long sum = 0;
  double half = 0;
  for (long round = 0; round < count; round++)
#pragma omp parallel for reduction(+ : sum, half)
    for (int i = 0; i < length; i++)
      {
        sum += 2;
        half += 1;
      }
  return sum == 2 * count * length && 2 * (long)half == sum ? count : 0;
}

static long
ordered (long count, int steps)
{
  long next = 0;
#pragma omp parallel for ordered schedule(dynamic)
  for (long i = 0; i < count; i++)
    {
      churn (i, steps);
#pragma omp ordered
      next += next == i;
    }
  return next == count ? count : 0;
}

static long
crowded_ordered (long count, int threads_per_core)
{
  omp_set_num_threads (threads_per_core * omp_get_num_procs ());
  return ordered (count + 1000, 0);
}

static long
doacross (long count, int steps)
{
  enum
  {
    WIDTH = 1024,
    KEPT = 64
  };
  static long grid[KEPT][WIDTH];
  long rows = count / WIDTH + 2;
  for (int j = 0; j < WIDTH; j++)
    grid[0][j] = j;

#pragma omp parallel for ordered(2) schedule(static, 1)
  for (long i = 1; i < rows; i++)
    for (long j = 0; j < WIDTH; j++)
      {
#pragma omp ordered depend(sink : i - 1, j)
        churn (j, steps);
        grid[i % KEPT][j] = grid[(i - 1) % KEPT][j] + 1;
#pragma omp ordered depend(source)
      }
  for (int j = 0; j < WIDTH; j++)
    if (grid[(rows - 1) % KEPT][j] != j + rows - 1)
      return 0;
  return (rows - 1) * WIDTH;
}

int
main (int argc, char **argv)
{
  static const struct kernel kernels[] = {
    { "empty region", region, 1 },
    { "region, 1000 steps", working_region, 1000 },
    { "empty region, 8 threads a core", region, 8 },
    { "empty region, 64 threads a core", region, 64 },
    { "if(0) region", serialized_region, 0 },
    { "nested 2-thread region", nested_region, 2 },
    { "region of changing size", changing_region, 8 },
    { "barrier", barrier, 1 },
    { "barrier, 8 threads a core", barrier, 8 },
    { "single", single, 0 },
    { "contended critical", critical, 0 },
    { "critical, 100 steps apart", critical, 100 },
    { "uncontended lock", uncontended_lock, 1 },
    { "omp_get_thread_num", thread_num, 2 },
    { "dynamic iteration, empty", dynamic_loop, 0 },
    { "dynamic iteration, 100 steps", dynamic_loop, 100 },
    { "dynamic loop of 100", short_dynamic_loop, 100 },
    { "guided loop of 1000", short_guided_loop, 1000 },
    { "region with two reductions", reduction, 64 },
    { "ordered iteration, empty", ordered, 0 },
    { "ordered iteration, 200 steps", ordered, 200 },
    { "ordered iteration, 8 threads a core", crowded_ordered, 8 },
    { "doacross iteration, empty", doacross, 0 },
    { "doacross iteration, 100 steps", doacross, 100 },
    { NULL, NULL, 0 },
  };
  return bench_main (argc, argv, kernels);
}
