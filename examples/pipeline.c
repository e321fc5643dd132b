/* A task bug: one path forgets to fulfil the event of a detached task.

     gcc -g -fopenmp pipeline.c -o pipeline
     gompd gdb ./pipeline  */

#include <omp.h>
#include <stdio.h>

static int blocks[4], total;

static void
start_read (int index, omp_event_handle_t done)
{
  if (index == 2)
    return; /* A short read.  */
  blocks[index] = index + 1;
  omp_fulfill_event (done);
}

static void
process (int index)
{
  omp_event_handle_t done = 0;
#pragma omp task depend(out : blocks[index]) detach(done)
  start_read (index, done);
#pragma omp task depend(in : blocks[index]) depend(inout : total)
  total += blocks[index];
}

int
main (void)
{
#pragma omp parallel num_threads(4)
#pragma omp single
  {
    for (int index = 0; index < 4; index++)
      process (index);
#pragma omp taskwait
    printf ("%d\n", total);
  }
  return 0;
}
