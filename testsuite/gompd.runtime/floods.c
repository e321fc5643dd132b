/* Ten million tasks from one producer run in bounded memory, as do other
   things done often.  */

#include "support.h"

enum
{
  TASKS = 10000000,
  MOST_KIB = 32 * 1024
};

#define FLOOD(name, threads, count, ...)                                      \
  static void name (void)                                                     \
  {                                                                           \
    int done = 0;                                                             \
    char *cells __attribute__ ((unused)) = malloc (TASKS);                    \
    long before = process_status ("VmHWM:");                                  \
    PRAGMA (omp parallel num_threads (threads))                               \
    PRAGMA (omp single)                                                       \
    for (int i = 0; i < count; i++)                                           \
      {                                                                       \
        PRAGMA (omp task __VA_ARGS__)                                         \
        bump (&done);                                                         \
      }                                                                       \
    CHECK (done == count && process_status ("VmHWM:") < before + MOST_KIB);   \
    free (cells);                                                             \
  }

/* clang-format off */
FLOOD (independent, 2, TASKS, untied)
FLOOD (chain, 2, TASKS, depend (inout : cells[0]))
/* A tenth as many would still pass the limit, were they all kept.  */
FLOOD (alone, 1, TASKS / 10, depend (inout : cells[0]))
FLOOD (addresses, 2, TASKS / 10, depend (out : cells[i]))
FLOOD (readers, 2, TASKS / 10, depend (in : cells[0]))
FLOOD (mutexes, 2, TASKS / 10, depend (mutexinoutset : cells[0]))
FLOOD (priorities, 2, TASKS / 10, priority (i % 5))

/* Far more distinct priorities than the runtime tells apart, all ready at once.
   The most urgent come first.  */
static void
ranks (void)
{
  int count = 100000, runs = 0, earliest = 0;
#pragma omp parallel num_threads(1)
  {
    omp_event_handle_t gate = 0;
#pragma omp task detach(gate) depend(out : count)
 ; for (int i = 0; i < count; i++)
#pragma omp task depend(in : count) priority(i) shared(runs, earliest)
      earliest = runs++ ? earliest : i;
    omp_fulfill_event (gate);
  }
  CHECK (runs == count && earliest == count - 1);
}

/* What a cancelled region leaves unused is used by the next.  */
static void
cancelled_regions (void)
/* clang-format on */
{
  long before = process_status ("VmHWM:");
  for (int round = 0; round < 5000; round++)
#pragma omp parallel num_threads(3)
    {
      /* In the other rounds, workers are late for the loop.  */
      if (round % 2)
        {
#pragma omp barrier
        }
#pragma omp for schedule(dynamic)
      for (int i = 0; i < 9; i++)
        continue;
#pragma omp cancel parallel
    }
  CHECK (process_status ("VmHWM:") < before + 1024);
}

static const struct scenario scenarios[]
    = { { "independent", independent },
        { "chain", chain },
        { "alone", alone },
        { "addresses", addresses },
        { "readers", readers },
        { "mutexes", mutexes },
        { "priorities", priorities },
        { "ranks", ranks },
        { "cancelled-regions", cancelled_regions } };

RUN_SCENARIO (scenarios)
