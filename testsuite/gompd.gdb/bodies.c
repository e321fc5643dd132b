/* Bodies whose first line is hard to stop at.  */

#include <omp.h>

int cells[64];

static __attribute__ ((noinline)) void
look (void)
{
  __asm__ volatile("");
}

/* The workers could take every iteration.  */
static __attribute__ ((noinline)) void
loop (void)
{
  look ();
#pragma omp parallel for num_threads(3) schedule(dynamic)
  for (int i = 0; i < 64; i++)
    cells[i] = i;
}

/* When optimized, this jumps into the runtime, and its body is one line.  */
static __attribute__ ((noinline)) void
league (void)
{
  look ();
#pragma omp teams num_teams(1)
  cells[omp_get_team_num ()]++; /* TEAM */
}

static __attribute__ ((noinline)) void
chunks (void)
{
  look ();
#pragma omp taskloop
  for (int i = 0; i < 64; i++)
    cells[i] += 2;
}

static __attribute__ ((noinline)) void
ending (void)
{
#pragma omp parallel num_threads(2)
  cells[omp_get_thread_num ()] = 7; /* LAST */
}

int
main (void)
{
  loop ();
  league ();
  chunks ();
  ending ();
  ending ();
  return 0;
}
