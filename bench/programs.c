/* Whole programs.  One operation is one complete run.  */

#include <limits.h>
#include <malloc.h>
#include <math.h>

#include "bench.h"

enum
{
  BOARD = 13
};

static long
place_queens (int row, int task_rows, unsigned columns, unsigned left,
              unsigned right)
{
  if (row == BOARD)
    return 1;
  long found[BOARD] = { 0 }, sum = 0;
  unsigned open = ~(columns | left | right) & ((1u << BOARD) - 1);
  int count = 0;
  for (; open; open &= open - 1, count++)
    {
      unsigned bit = open & -open;
      if (row >= task_rows)
        found[count] = place_queens (row + 1, task_rows, columns | bit,
                                     (left | bit) << 1, (right | bit) >> 1);
      else
#pragma omp task shared(found)
        found[count] = place_queens (row + 1, task_rows, columns | bit,
                                     (left | bit) << 1, (right | bit) >> 1);
    }
  if (row < task_rows)
    {
#pragma omp taskwait
    }
  while (count--)
    sum += found[count];
  return sum;
}

static bool
queens (int task_rows)
{
  long solutions;
#pragma omp parallel
#pragma omp single
  solutions = place_queens (0, task_rows, 0, 0, 0);
  return solutions == 73712;
}

static void
sort_into (unsigned *to, unsigned *from, long length, int task_length)
{
  if (length < 2)
    return;
  long half = length / 2;
  if (length < task_length)
    {
      sort_into (from, to, half, task_length);
      sort_into (from + half, to + half, length - half, task_length);
    }
  else
    {
#pragma omp task
      sort_into (from, to, half, task_length);
#pragma omp task
      sort_into (from + half, to + half, length - half, task_length);
#pragma omp taskwait
    }
  for (long i = 0, a = 0, b = half; i < length; i++)
    to[i] = b == length || (a < half && from[a] <= from[b]) ? from[a++]
                                                            : from[b++];
}

static bool
merge_sort (int task_length)
{
  enum
  {
    LENGTH = 1 << 20
  };
  static unsigned keys[LENGTH], spare[LENGTH];
  /* An odd multiplier and a shift permute the indices.  */
  for (unsigned i = 0; i < LENGTH; i++)
    {
      unsigned key = i * 2654435761u % LENGTH;
      keys[i] = spare[i] = (key ^ key >> 9) * 40503u % LENGTH;
    }
#pragma omp parallel
#pragma omp single
  sort_into (keys, spare, LENGTH, task_length);
  for (unsigned i = 0; i < LENGTH; i++)
    if (keys[i] != i)
      return false;
  return true;
}

/* Eliminate the columns of the diagonal block PIVOT from TARGET.  LOWER is the
   block left of TARGET, and UPPER the one above it; either may be TARGET.  */
static void
eliminate (int n, double *target, const double *pivot, double *lower,
           const double *upper)
{
  bool in_row = lower == pivot, in_column = upper == pivot;
  for (int k = 0; k < n; k++)
    for (int i = in_row ? k + 1 : 0; i < n; i++)
      {
        if (in_column)
          lower[i * n + k] /= pivot[k * n + k];
        double factor = lower[i * n + k];
        for (int j = in_column ? k + 1 : 0; j < n; j++)
          target[i * n + j] -= factor * upper[k * n + j];
      }
}

enum
{
  ORDER = 1024
};

/* Blocks are N by N, and null if all zero.  Each row sums to ORDER.  */
static void
make_sparse_matrix (int n, int count, double *blocks[count][count])
{
  for (int i = 0; i < count; i++)
    {
      int present = 0;
      for (int j = 0; j < count; j++)
        {
          bool wanted = abs (i - j) <= 1 || (i % 3 == 0 && j % 3 == 0);
          blocks[i][j]
              = wanted ? calloc ((size_t)n * n, sizeof (double)) : NULL;
          present += wanted;
          for (int at = 0; wanted && at < n * n; at++)
            blocks[i][j][at] = 0.25;
        }
      for (int at = 0; at < n; at++)
        blocks[i][i][at * n + at] += ORDER - 0.25 * n * present;
    }
}

/* Whether L times U times a vector of ones gives the original row sums.  */
static bool
factors_agree (int n, int count, double *blocks[count][count])
{
  double upper_sums[ORDER];
  bool agree = true;
  for (int i = 0; i < ORDER; i++)
    {
      double product = upper_sums[i] = 0;
      for (int j = 0; j < ORDER; j++)
        {
          const double *block = blocks[i / n][j / n];
          if (!block)
            j += n - 1;
          else if (j < i)
            product += block[i % n * n + j % n] * upper_sums[j];
          else
            upper_sums[i] += block[i % n * n + j % n];
        }
      agree &= fabs (product + upper_sums[i] - ORDER) < 1e-6;
    }
  return agree;
}

static bool
sparse_lu (int n)
{
  int count = ORDER / n;
  double *(*blocks)[count] = calloc (count, sizeof *blocks);
  make_sparse_matrix (n, count, blocks);

#pragma omp parallel
#pragma omp single
  for (int k = 0; k < count; k++)
    for (int i = k; i < count; i++)
      for (int j = k; blocks[i][k] && j < count; j++)
        if (blocks[k][j])
          {
            if (!blocks[i][j])
              blocks[i][j] = calloc ((size_t)n * n, sizeof (double));
            double *target = blocks[i][j], *pivot = blocks[k][k];
            double *lower = blocks[i][k], *upper = blocks[k][j];
#pragma omp task depend(inout : *target) depend(in : *lower, *upper)
            eliminate (n, target, pivot, lower, upper);
          }

  bool agree = factors_agree (n, count, blocks);
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++)
      free (blocks[i][j]);
  free (blocks);
  return agree;
}

/* Each sweep shrinks a product of sines by a known factor.  */
static bool
stencil (int n)
{
  int sweeps = 2 * (20000000 / n / n);
  double (*grid)[n + 1][n + 1] = calloc (2, sizeof *grid), wave[n + 1];
  for (int i = 0; i <= n; i++)
    wave[i] = i % n ? sin (M_PI * i / n) : 0;
  for (int i = 0; i <= n; i++)
    for (int j = 0; j <= n; j++)
      grid[0][i][j] = wave[i] * wave[j];

#pragma omp parallel
  for (int sweep = 0; sweep < sweeps; sweep++)
    {
      double (*from)[n + 1] = grid[sweep % 2],
                         (*to)[n + 1] = grid[!(sweep % 2)];
#pragma omp for
      for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
          to[i][j] = 0.25
                     * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1]
                        + from[i][j + 1]);
    }
  double ratio = grid[0][n / 2][n / 2] / pow (cos (M_PI / n), sweeps);
  free (grid);
  return fabs (ratio - 1) < 1e-6;
}

/* Solve a five-point Laplacian on an N by N grid, whose solution is all ones,
   by conjugate gradients, with a region for each vector operation.  */
static bool
conjugate_gradients (int n)
{
  int size = n * n;
  double *x = calloc (4 * (size_t)size + 2 * (size_t)n, sizeof *x);
  double *r = x + size, *q = r + size, *p = q + size + n, norm = 0;
  for (int i = 0; i < size; i++)
    {
      p[i] = r[i]
          = (i < n) + (i >= size - n) + (i % n == 0) + (i % n == n - 1);
      norm += r[i] * r[i];
    }

  while (norm > 1e-20)
    {
      double curvature = 0, previous = norm;
#pragma omp parallel for reduction(+ : curvature)
      for (int row = 0; row < size; row += n)
        for (int i = row; i < row + n; i++)
          {
            q[i] = 4 * p[i] - p[i - n] - p[i + n] - (i > row ? p[i - 1] : 0)
                   - (i + 1 < row + n ? p[i + 1] : 0);
            curvature += p[i] * q[i];
          }
      double alpha = previous / curvature;
      norm = 0;
#pragma omp parallel for reduction(+ : norm)
      for (int i = 0; i < size; i++)
        {
          x[i] += alpha * p[i];
          r[i] -= alpha * q[i];
          norm += r[i] * r[i];
        }
      double beta = norm / previous;
#pragma omp parallel for
      for (int i = 0; i < size; i++)
        p[i] = r[i] + beta * p[i];
    }
  bool solved = true;
  for (int i = 0; i < size; i++)
    solved &= fabs (x[i] - 1) < 1e-6;
  free (x);
  return solved;
}

/* Short regions between serial stretches of STEPS.  */
static bool
mostly_serial (int steps)
{
  enum
  {
    ROUNDS = 20
  };
  for (int round = 0; round < ROUNDS; round++)
    {
      churn (round, steps);
#pragma omp parallel for
      for (int i = 0; i < 64; i++)
        {
          churn (i, 500);
          tally (1);
        }
    }
  return collect () == 64 * ROUNDS;
}

#define REPEATED(program)                                                     \
  static long repeat_##program (long count, int argument)                     \
  {                                                                           \
    for (long i = 0; i < count; i++)                                          \
      if (!program (argument))                                                \
        return 0;                                                             \
    return count;                                                             \
  }

REPEATED (queens)
REPEATED (merge_sort)
REPEATED (sparse_lu)
REPEATED (stencil)
REPEATED (conjugate_gradients)
REPEATED (mostly_serial)

int
main (int argc, char **argv)
{
  static const struct kernel kernels[] = {
    { "13 queens, tasks for 4 rows", repeat_queens, 4 },
    { "13 queens, tasks for 8 rows", repeat_queens, 8 },
    { "merge sort, tasks down to 32", repeat_merge_sort, 32 },
    { "merge sort, tasks down to 4096", repeat_merge_sort, 4096 },
    { "sparse LU, blocks of 8", repeat_sparse_lu, 8 },
    { "sparse LU, blocks of 64", repeat_sparse_lu, 64 },
    { "stencil, 64 by 64", repeat_stencil, 64 },
    { "stencil, 512 by 512", repeat_stencil, 512 },
    { "conjugate gradients, 32 by 32", repeat_conjugate_gradients, 32 },
    { "conjugate gradients, 200 by 200", repeat_conjugate_gradients, 200 },
    { "mostly serial, 400000 steps apart", repeat_mostly_serial, 400000 },
    { NULL, NULL, 0 },
  };
  /* Or a runtime gains if its own allocations happen to pin the heap's top. */
  mallopt (M_TRIM_THRESHOLD, INT_MAX);
  return bench_main (argc, argv, kernels);
}
