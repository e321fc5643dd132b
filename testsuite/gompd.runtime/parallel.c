/* Parallel regions, flat and nested, and the routines that describe them.  */

#include "support.h"

static void
test_sizes (void)
{
  static const int sizes[] = { 1, 2, 7, 3, 40, 1, 17, 2 };
  for (int i = 0; i < COUNT_OF (sizes); i++)
    {
      int size = sizes[i], marks[40] = { 0 }, arrivals = 0;
#pragma omp parallel num_threads(size)
      {
        CHECK (omp_get_num_threads () == size);
        CHECK (omp_in_parallel () == (size > 1));
        bump (&marks[omp_get_thread_num ()]);
        meet (&arrivals, size);
      }
      check_each_once (marks, size);
    }
#pragma omp parallel if (0) num_threads(4)
  CHECK (omp_get_num_threads () == 1 && omp_get_level () == 1
         && omp_get_active_level () == 0);
}

static void
test_ancestors (void)
{
  int marks[6] = { 0 };
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  {
    int outer = omp_get_thread_num ();
#pragma omp parallel if (0)
#pragma omp task
#pragma omp parallel num_threads(3)
    {
      int inner = omp_get_thread_num ();
#pragma omp parallel num_threads(5)
      {
        int numbers[] = { -1, 0, outer, 0, inner, 0, -1 };
        int sizes[] = { -1, 1, 2, 1, 3, 1, -1 };
        CHECK (omp_get_level () == 4 && omp_get_active_level () == 2);
        for (int level = -1; level <= 5; level++)
          CHECK (omp_get_ancestor_thread_num (level) == numbers[level + 1]
                 && omp_get_team_size (level) == sizes[level + 1]);
        bump (&marks[outer * 3 + inner]);
      }
      CHECK (omp_get_thread_num () == inner);
    }
    CHECK (omp_get_thread_num () == outer);
  }
  check_each_once (marks, 6);
}

static int
count_leaves (int depth, int width)
{
  int leaves = depth == 0;
  if (depth)
#pragma omp parallel num_threads(width) reduction(+ : leaves)
    leaves += count_leaves (depth - 1, width);
  return leaves;
}

static void
test_barriers (int size)
{
  int arrivals = 0;
#pragma omp parallel num_threads(size)
  for (int round = 1; round <= 20; round++)
    {
      bump (&arrivals);
#pragma omp barrier
      CHECK (peek (&arrivals) == round * size);
#pragma omp barrier
    }
}

int
main (void)
{
  CHECK (omp_get_thread_num () == 0 && omp_get_num_threads () == 1);
  CHECK (omp_get_level () == 0 && !omp_in_parallel ());
#pragma omp barrier
  test_sizes ();
  CHECK (count_leaves (3, 2) == 2);
  test_ancestors ();
  omp_set_max_active_levels (9);
  CHECK (count_leaves (5, 2) == 32 && count_leaves (1000, 1) == 1);
  omp_set_max_active_levels (0);
  CHECK (headcount (3) == 1);
  omp_set_max_active_levels (1);

  /* Either side of where a barrier may change its shape.  */
  static const int sizes[] = { 1, 2, 3, 8, 9, 16, 17, 31, 32, 33, 65, 256, 5 };
  for (int i = 0; i < COUNT_OF (sizes); i++)
    test_barriers (sizes[i]);

  omp_set_dynamic (1);
  int size = headcount (64);
  CHECK (size >= 1 && size <= omp_get_num_procs ());
  return 0;
}
