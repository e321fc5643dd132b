/* The cost of a task, in each of the usual patterns.  */

#include "bench.h"

static long
fibonacci (int n, int steps)
{
  long a, b;
  churn (n, steps);
  if (n < 2)
    return n;
#pragma omp task shared(a)
  a = fibonacci (n - 1, steps);
#pragma omp task shared(b)
  b = fibonacci (n - 2, steps);
#pragma omp taskwait
  return a + b;
}

static long
recursive (long count, int steps)
{
  /* Fibonacci number N takes twice the next one, less two, in tasks.  */
  long value = 1, next = 2, result;
  int n = 2;
  for (; 2 * next - 2 < count; n++)
    {
      next += value;
      value = next - value;
    }
#pragma omp parallel
#pragma omp single
  result = fibonacci (n, steps);
  return result == value ? 2 * next - 2 : 0;
}

/* Split LEAVES unevenly, and wait for nothing.  */
static void
grow (long leaves, unsigned long seed, int steps)
{
  if (leaves == 1)
    {
      churn (seed, steps);
      tally (1);
      return;
    }
  seed = churn (seed, 1);
  long few = 1
             + (long)((seed >> 33) % (unsigned long)(leaves / 4 + 1))
                   % (leaves - 1);
#pragma omp task
  grow (few, seed + 1, steps);
#pragma omp task
  grow (leaves - few, seed + 2, steps);
}

static long
unbalanced_tree (long count, int steps)
{
#pragma omp parallel
#pragma omp single
  grow (count, 1, steps);
  return collect () == count ? count : 0;
}

static void
produce (long count, int steps)
{
  for (long i = 0; i < count; i++)
#pragma omp task
    {
      churn (i, steps);
      tally (1);
    }
}

static long
one_producer (long count, int steps)
{
#pragma omp parallel
#pragma omp single
  produce (count, steps);
  return collect () == count ? count : 0;
}

static long
all_produce (long count, int steps)
{
  long share = count / omp_get_max_threads () + 1;
#pragma omp parallel
  produce (share, steps);
  count = share * omp_get_max_threads ();
  return collect () == count ? count : 0;
}

static long
task_each (long count, int threads_per_core)
{
  int size = threads_per_core * omp_get_num_procs ();
  long regions = count / size + 1;
  for (long i = 0; i < regions; i++)
#pragma omp parallel num_threads(size)
    produce (1, 0);
  return collect () == regions * size ? regions * size : 0;
}

static long
crowded_recursive (long count, int threads_per_core)
{
  omp_set_num_threads (threads_per_core * omp_get_num_procs ());
  return recursive (count, 0);
}

static long
small_batches (long count, int steps)
{
  enum
  {
    BATCH = 8
  };
  long batches = count / BATCH + 1;
#pragma omp parallel
#pragma omp single
  for (long i = 0; i < batches; i++)
    {
      produce (BATCH, steps);
#pragma omp taskwait
    }
  return collect () == batches * BATCH ? batches * BATCH : 0;
}

/* Each task reads one cell and updates another.  */
static long
dependences (long count, int steps)
{
  enum
  {
    CELLS = 64
  };
  struct
  {
    _Alignas(64) long updates;
  } cells[CELLS] = { 0 };

#pragma omp parallel
#pragma omp single
  for (long i = 0; i < count; i++)
    {
      long *written = &cells[i % CELLS].updates;
      long *read = &cells[(i + CELLS / 2) % CELLS].updates;
#pragma omp task depend(inout : *written) depend(in : *read)
      {
        churn (i, steps);
        tally (*written == i / CELLS && *read == (i + CELLS / 2) / CELLS);
        ++*written;
      }
    }
  return collect () == count ? count : 0;
}

static long
taskloop (long count, int steps)
{
  /* GCC's runtime runs a longer taskloop on one thread.  */
  enum
  {
    TASKS = 100
  };
  long loops = count / TASKS + 1;
#pragma omp parallel
#pragma omp single
  for (long loop = 0; loop < loops; loop++)
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < TASKS; i++)
      {
        churn (i, steps);
        tally (1);
      }
  return collect () == loops * TASKS ? loops * TASKS : 0;
}

static long
long_taskloop (long count, int steps)
{
  count += 500;
#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(1)
  for (long i = 0; i < count; i++)
    {
      churn (i, steps);
      tally (1);
    }
  return collect () == count ? count : 0;
}

static long
task_reduction (long count, int steps)
{
  long sum = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
  for (long i = 0; i < count; i++)
#pragma omp task in_reduction(+ : sum)
    {
      churn (i, steps);
      sum++;
    }
  return sum == count ? count : 0;
}

int
main (int argc, char **argv)
{
  static const struct kernel kernels[] = {
    { "recursive with taskwait, empty", recursive, 0 },
    { "recursive with taskwait, 200 steps", recursive, 200 },
    { "recursive with taskwait, 8 threads a core", crowded_recursive, 8 },
    { "unbalanced tree leaf, empty", unbalanced_tree, 0 },
    { "unbalanced tree leaf, 200 steps", unbalanced_tree, 200 },
    { "one producer, empty", one_producer, 0 },
    { "one producer, 200 steps", one_producer, 200 },
    { "one producer, 1000 steps", one_producer, 1000 },
    { "all produce, empty", all_produce, 0 },
    { "all produce, 200 steps", all_produce, 200 },
    { "a task for each thread of a region", task_each, 1 },
    { "a task each, 64 threads a core", task_each, 64 },
    { "8 tasks and a taskwait, empty", small_batches, 0 },
    { "8 tasks and a taskwait, 1000 steps", small_batches, 1000 },
    { "dependences, empty", dependences, 0 },
    { "dependences, 1000 steps", dependences, 1000 },
    { "taskloop of 100, empty", taskloop, 0 },
    { "taskloop of 100, 1000 steps", taskloop, 1000 },
    { "long taskloop, empty", long_taskloop, 0 },
    { "long taskloop, 50000 steps", long_taskloop, 50000 },
    { "task reduction, empty", task_reduction, 0 },
    { NULL, NULL, 0 },
  };
  return bench_main (argc, argv, kernels);
}
