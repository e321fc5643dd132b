/* What bench/stack.py samples: many short regions, for a second or two in all.
   It prints how long they took.  */

#include <omp.h>
#include <stdio.h>

#define CELLS 65536
#define REGIONS 50000

double cells[CELLS];

int
main (void)
{
  double start = omp_get_wtime ();
  for (int region = 0; region < REGIONS; region++)
#pragma omp parallel for
    for (int i = 0; i < CELLS; i++)
      cells[i] = cells[i] / 2 + 1;
  printf ("%f\n", omp_get_wtime () - start);
}
