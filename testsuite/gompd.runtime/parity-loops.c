/* The order of a dynamic loop's chunks, and the fences that constructs imply.
   Each scenario also runs on GCC's libgomp.  */

#include "support.h"

enum
{
  TINY = 300000,
  ROUNDS = 200000
};

/* A thread that keeps the first of several equal values relies on this.  */
static void
rising (void)
{
  for (int size = 2; size <= 8; size *= 2)
#pragma omp parallel num_threads(size)
    {
      int last = -1;
#pragma omp for schedule(dynamic)
      for (int i = 0; i < TINY; i++)
        {
          CHECK (i > last);
          last = i;
          if (i % 50000 < 20)
            sched_yield ();
        }
    }
}

/* However tiny the earlier chunks were, the next ones go to the free threads.
   A search, or a list with the longest jobs first, is fast only then.  */
static void
in_order (void)
{
  int arrivals[40] = { 0 };
#pragma omp parallel for schedule(dynamic) num_threads(4)
  for (int i = 0; i < TINY; i++)
    if (i % 30000 < 16)
      meet (&arrivals[i / 30000 * 4 + i % 30000 / 4], 4);
}

static omp_lock_t locks[2][32];

/* Two threads each store, pass a construct, and load what the other stored.
   With a full flush in between, they cannot both miss the other's store.  */
#define LITMUS(name, before, ...)                                             \
  static void name (void)                                                     \
  {                                                                           \
    static volatile int stored[2][ROUNDS], round[2][32];                      \
    static bool missed[2][ROUNDS];                                            \
    PRAGMA (omp parallel num_threads (2))                                     \
    for (int i = 0, me = omp_get_thread_num (); i < ROUNDS; i++)              \
      {                                                                       \
        int at = i % 64 * (ROUNDS / 64) + i / 64;                             \
        if (i % 64 == 0)                                                      \
          {                                                                   \
            round[me][0] = i + 1;                                             \
            for (int polls = 0; round[!me][0] <= i && polls < 9999; polls++)  \
              continue;                                                       \
          }                                                                   \
        before;                                                               \
        stored[me][at] = 1;                                                   \
        __VA_ARGS__;                                                          \
        missed[me][at] = !stored[!me][at];                                    \
        PRAGMA (omp taskwait)                                                 \
      }                                                                       \
    for (int i = 0; i < ROUNDS; i++)                                          \
      CHECK (!missed[0][i] || !missed[1][i]);                                 \
  }

static volatile int sink;

/* clang-format off */
LITMUS (unlock, omp_set_lock (locks[me]), omp_unset_lock (locks[me]))
LITMUS (task, , PRAGMA (omp task) sink = 1)
LITMUS (region, , PRAGMA (omp parallel num_threads (1)) sink = 1)

static void
fences (void)
/* clang-format on */
{
  omp_init_lock (locks[0]);
  omp_init_lock (locks[1]);
  unlock ();
  task ();
  region ();
}

static const struct scenario scenarios[]
    = { { "rising", rising }, { "in-order", in_order }, { "fences", fences } };

RUN_SCENARIO (scenarios)
