/* What the benchmark programs share.  Each is a table of kernels, and is run
   as

     PROGRAM                  list the kernels
     PROGRAM KERNEL SECONDS   print KERNEL's nanoseconds per operation

   It fails if the kernel computes a wrong result.  */

#ifndef BENCH_H
#define BENCH_H

#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kernel
{
  const char *name;
  /* Do about COUNT operations.  Return how many, or 0 if the result is wrong.
   */
  long (*run) (long count, int argument);
  int argument;
};

/* A chain of STEPS dependent multiplications, about a nanosecond each.  */
static inline unsigned long
churn (unsigned long seed, int steps)
{
  for (int i = 0; i < steps; i++)
    {
      seed = seed * 6364136223846793005u + 1;
      __asm__ volatile("" : "+r"(seed));
    }
  return seed;
}

/* A counter for each thread, so that checking shares no cache line.  */
static struct
{
  _Alignas(128) long count;
} tallies[4096];

static _Thread_local long *own_tally;

static inline void
tally (long amount)
{
  static int taken;
  if (!own_tally)
    own_tally
        = &tallies[__atomic_fetch_add (&taken, 1, __ATOMIC_RELAXED) % 4096]
               .count;
  *own_tally += amount;
}

/* The sum of all tallies, which start again.  */
static inline long
collect (void)
{
  long sum = 0;
  for (int i = 0; i < 4096; i++)
    {
      sum += tallies[i].count;
      tallies[i].count = 0;
    }
  return sum;
}

static inline int
measure (const struct kernel *kernel, double seconds)
{
  /* The shorter runs also warm the runtime up.  */
  long count = 1;
  for (int round = 0;; round++)
    {
      double start = omp_get_wtime ();
      long done = kernel->run (count, kernel->argument);
      double elapsed = omp_get_wtime () - start;
      if (!done)
        {
          fprintf (stderr, "%s: wrong result\n", kernel->name);
          return 1;
        }
      if (round && elapsed >= seconds)
        return printf ("%.3f\n", elapsed * 1e9 / (double)done) < 0;
      double growth = 1.2 * seconds / elapsed;
      count = (long)((double)done * (growth < 8 ? growth : 8)) + 1;
    }
}

static inline int
bench_main (int argc, char **argv, const struct kernel *kernels)
{
  for (const struct kernel *kernel = kernels; kernel->name; kernel++)
    if (argc < 3)
      puts (kernel->name);
    else if (strcmp (kernel->name, argv[1]) == 0)
      return measure (kernel, strtod (argv[2], NULL));
  return argc >= 3;
}

#endif
