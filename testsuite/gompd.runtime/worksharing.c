/* Single, sections, scope, masked, critical and atomic.  */

#include "support.h"

enum
{
  ROUNDS = 300
};

static int marks[3 * ROUNDS], threads_done;
static long plain, named;
static long double wide;

static void
test_single (void)
{
  for (int i = 0; i < ROUNDS; i++)
    {
      int value = -1;
#pragma omp single nowait
      bump (&marks[3 * i]);
#pragma omp single copyprivate(value)
      value = i + bump (&marks[3 * i + 1]);
      CHECK (value == i);
#pragma omp masked filter(omp_get_num_threads() - 1)
      bump (&marks[3 * i + 2]);
    }
}

/* Each thread goes through all constructs before the next starts on any.  */
static void
test_running_ahead (void)
{
  AWAIT (peek (&threads_done) == omp_get_thread_num ());
  for (int i = 0; i < ROUNDS; i++)
    {
#pragma omp sections nowait
      {
        bump (&marks[3 * i]);
      }
#pragma omp single nowait
      bump (&marks[3 * i + 1]);
#pragma omp for schedule(dynamic) nowait
      for (int j = 2; j < 3; j++)
        bump (&marks[3 * i + j]);
    }
  bump (&threads_done);
}

static void
test_sections (void)
{
  static int last, conditional;
  for (int i = 0; i < ROUNDS; i++)
    {
#pragma omp sections lastprivate(last) lastprivate(conditional : conditional)
      {
        last = conditional = bump (&marks[3 * i]) - 1;
#pragma omp section
        conditional = i + bump (&marks[3 * i + 1]);
#pragma omp section
        last = i + bump (&marks[3 * i + 2]);
      }
      CHECK (last == i && conditional == i);
#pragma omp barrier
    }
}

static void
test_exclusion (void)
{
#pragma omp scope reduction(+ : plain)
  plain++;
  for (int i = 0; i < ROUNDS; i++)
    {
#pragma omp critical
      {
        long before = plain;
#pragma omp critical(inner)
        named++;
        if (i % 64 == 0)
          sched_yield ();
        plain = before + 1;
      }
#pragma omp critical(inner)
      named++;
#pragma omp atomic
      wide += 1;
    }
}

/* A SIZE of 0 stands for no region at all.  */
static void
run (void (*test) (void), int size)
{
  threads_done = 0;
  if (size)
#pragma omp parallel num_threads(size)
    test ();
  else
    test ();
}

int
main (void)
{
  for (int size = 0; size <= 4; size++)
    {
      void (*marking[]) (void)
          = { test_single, test_running_ahead, test_sections };
      for (int i = 0; i < COUNT_OF (marking); i++)
        {
          run (marking[i], size);
          check_each_once (marks, COUNT_OF (marks));
        }
      int threads = size ? size : 1;
      wide = plain = named = 0;
      run (test_exclusion, size);
      CHECK (plain == (ROUNDS + 1) * threads && named == 2 * ROUNDS * threads);
      CHECK (wide == ROUNDS * threads);
    }

  int arrivals = 0;
#pragma omp parallel sections num_threads(2)
  {
    meet (&arrivals, 2);
#pragma omp section
    meet (&arrivals, 2);
  }
  return 0;
}
