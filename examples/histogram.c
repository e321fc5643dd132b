/* A crash in a worker, whose cause is in the caller of the region's function.

     gcc -g -fopenmp histogram.c -o histogram
     gompd gdb ./histogram  */

#include <stdio.h>
#include <stdlib.h>

static void
count (int *row, int sample)
{
  row[sample % 10]++;
}

static int
tabulate (const char *station, int days, int hours)
{
  int allocated = days - days % 7; /* Whole weeks only.  */
  int **rows = calloc (days, sizeof *rows);
  for (int day = 0; day < allocated; day++)
    rows[day] = calloc (10, sizeof **rows);

#pragma omp parallel for num_threads(4)
  for (int day = 0; day < days; day++)
    for (int hour = 0; hour < hours; hour++)
      count (rows[day], day + hour);

  printf ("%s: %d\n", station, rows[0][0]);
  for (int day = 0; day < allocated; day++)
    free (rows[day]);
  free (rows);
  return 0;
}

int
main (void)
{
  return tabulate ("north", 28, 24) || tabulate ("south", 30, 24);
}
