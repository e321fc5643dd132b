/* A program that ends, to be stepped through.  */

#include <omp.h>
#include <stdio.h>

#define VISIBLE __attribute__ ((noinline, used))

static int seen[4], done[8];

static VISIBLE int
twice (int value)
{
  return 2 * value;
}

static VISIBLE void
on_worker (int *total)
{
  *total += 5; /* WORKER */
  __asm__ volatile("" ::: "memory");
}

static VISIBLE void
on_each (int me)
{
  seen[me] = 1;
}

static VISIBLE int
tally (int batch)
{
  int total = 1;
#pragma omp parallel num_threads(4) /* REGION */
  {
    int me = omp_get_thread_num (); /* BODY */
    on_each (me);
    if (me == 1)
      on_worker (&total);
  }
  total += batch; /* AFTER */
  return total;   /* RETURN */
}

static VISIBLE void
spawn (void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < 8; i++)
    {
#pragma omp task /* TASK */
      {
        done[i] = twice (i); /* TASK-BODY */
      }
    }
}

/* Tests stop here.  GDB may trip over a process that exits with threads.  */
static VISIBLE void
report (int result, int last)
{
  printf ("result %d %d\n", result, last);
}

int
main (void)
{
  int result = tally (17); /* CALL */
  spawn ();                /* SPAWN */
  report (result, done[7]);
  return 0;
}
