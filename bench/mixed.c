/* Programs that mix tiny and long work, locks and flags.  They are what a
   scheduler that is tuned to the other benchmarks gets wrong.  */

#include "../testsuite/gompd.runtime/mixed-program.h"
#include "bench.h"

enum
{
  SEEDS = 12
};

static long
mixed (long count, int kind)
{
  for (long round = 0; round < count; round++)
    for (unsigned seed = 0; seed < SEEDS; seed++)
      if (!run_stage (kind, 977 * seed + kind))
        return 0;
  return count;
}

/* Find the first match, and skip the iterations after it.  */
static long
search (long count, int match)
{
  for (long round = 0; round < count; round++)
    {
      int best = 1 << 30;
#pragma omp parallel for schedule(dynamic)
      for (int i = 0; i < 20 * match; i++)
        if (i >= match / 2 && i < __atomic_load_n (&best, __ATOMIC_RELAXED))
          {
            churn (i, 5000);
            if (i == match)
              __atomic_store_n (&best, i, __ATOMIC_RELAXED);
          }
      if (best != match)
        return 0;
    }
  return count;
}

int
main (int argc, char **argv)
{
  static const struct kernel kernels[] = {
    { "streams of tasks", mixed, 0 },
    { "chains of dependences", mixed, 1 },
    { "trees of tasks", mixed, 2 },
    { "tasks created under a lock", mixed, 3 },
    { "tasks that wait for flags", mixed, 4 },
    { "taskloops", mixed, 5 },
    { "dynamic loops", mixed, 6 },
    { "ordered loops", mixed, 7 },
    { "search with a dynamic loop", search, 2000 },
    { NULL, NULL, 0 },
  };
  return bench_main (argc, argv, kernels);
}
