/* Task reductions, on each construct that has them.  */

#include "support.h"

static long sum, product = 1, table[40];

static void
contribute (int count)
{
  for (int i = 0; i < count; i++)
#pragma omp task in_reduction(+ : sum) if (i % 5)
    {
      sum++;
#pragma omp task in_reduction(+ : sum)
      sum++;
    }
}

static void
expect_sum (long expected)
{
#pragma omp single
  {
    CHECK (sum == expected);
    sum = 0;
  }
}

static void
test_groups (void)
{
  product = 1;
  memset (table, 0, sizeof table);
#pragma omp taskgroup task_reduction(+ : sum, table [3:30])
  {
    contribute (50);
#pragma omp taskgroup task_reduction(* : product)
    for (int i = 0; i < 10; i++)
#pragma omp task in_reduction(* : product) in_reduction(+ : sum, table [3:30])
      {
        product *= 2;
        sum++;
        table[32] += i;
      }
    CHECK (product == 1024);
#pragma omp taskloop in_reduction(+ : sum) num_tasks(4)
    for (int i = 0; i < 10; i++)
      sum++;
  }
  CHECK (sum == 120 && table[32] == 45);

  for (volatile int count = 0; count <= 20; count += 20)
#pragma omp taskloop reduction(+ : sum) grainsize(3)
    for (int i = 0; i < count; i++)
      sum++;
}

static void
test_workshares (void)
{
#pragma omp single
  test_groups ();
  expect_sum (140);

#pragma omp for reduction(task, + : sum)
  for (int i = 0; i < 10; i++)
    contribute (3);
  expect_sum (60);

  volatile unsigned long long count = 10;
#pragma omp for reduction(task, + : sum) schedule(guided)
  for (unsigned long long i = 0; i < count; i++)
    contribute (4);
  expect_sum (80);

#pragma omp sections reduction(task, + : sum)
  {
    contribute (1);
#pragma omp section
    contribute (20);
  }
  expect_sum (42);

#pragma omp scope reduction(task, + : sum)
  contribute (5);
  expect_sum (10 * omp_get_num_threads ());
}

int
main (void)
{
  test_workshares ();
  for (int size = 1; size <= 5; size++)
    {
      omp_set_num_threads (size);
#pragma omp parallel
      test_workshares ();
#pragma omp parallel reduction(task, + : sum)
      contribute (10);
      expect_sum (20 * size);
    }
  return 0;
}
