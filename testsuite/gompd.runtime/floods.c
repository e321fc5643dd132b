/* Ten million tasks from one producer run in bounded memory, as do other
   things done often.  Tasks that wait for dependences are all kept, as on
   libgomp, but their memory goes back afterwards.  */

#include "support.h"

enum
{
  TASKS = 10000000,
  MOST_KIB = 32 * 1024,
  BURST = 300000,
  LEFT_KIB = 1536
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
/* A tenth as many would still pass the limit, were they all kept.  */
FLOOD (alone, 1, TASKS / 10, depend (inout : cells[i / 2]))
FLOOD (addresses, 2, TASKS / 10, depend (out : cells[i]))
FLOOD (readers, 2, TASKS / 10, depend (in : cells[0]))
FLOOD (priorities, 2, TASKS / 10, priority (i % 5))

/* Many tasks become ready at once, with DISTINCT priorities.  Return whether
   they ran from the most urgent down.  */
static bool
run_by_rank (int distinct)
{
  int count = 100000, runs = 0, last = distinct, falling = 0;
#pragma omp parallel num_threads(1)
  {
    omp_event_handle_t gate = 0;
#pragma omp task detach(gate) depend(out : count)
    sched_yield ();
    for (int i = 0; i < count; i++)
#pragma omp task depend(in : count) priority(i * 7 % distinct) shared(runs, last, falling)
      {
        runs++;
        falling += i * 7 % distinct <= last;
        last = i * 7 % distinct;
      }
    omp_fulfill_event (gate);
  }
  CHECK (runs == count);
  return falling == count;
}

/* The second has far more priorities than the runtime tells apart.  */
static void
ranks (void)
{
  CHECK (run_by_rank (1000));
  run_by_rank (100000);
}

/* All these tasks exist at once, and then are all queued at once.  */
static void
burst (void)
{
  static char cells[BURST];
  int done = 0;
  CHECK (headcount (2) == 2);
  long before = process_status ("RssAnon:");
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    omp_event_handle_t gate = 0;
    char data[100] = { 0 };
#pragma omp task detach(gate) depend(out : done)
    sched_yield ();
    for (int i = 0; i < BURST; i++)
#pragma omp task depend(in : done) depend(out : cells[i]) firstprivate(data)
      bump (&done + data[0] + cells[0]);
    CHECK (process_status ("RssAnon:") > before + 50 * LEFT_KIB);
    omp_fulfill_event (gate);
  }
  CHECK (done == BURST);
  AWAIT (process_status ("RssAnon:") < before + LEFT_KIB);
}

/* One thread gets far ahead of the other, and needs a workshare for each loop.
 */
static void
far_ahead (void)
{
  int done = 0, sum = 0;
  CHECK (headcount (2) == 2);
  long before = process_status ("RssAnon:");
  for (int round = 0; round < 2; round++)
#pragma omp parallel num_threads(2)
    {
      AWAIT (omp_get_thread_num () || peek (&done) > 2 * round);
      for (int loop = 0; loop < BURST / 2; loop++)
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < 1; i++)
          bump (&sum);
      bump (&done);
    }
  CHECK (sum == BURST && process_status ("RssAnon:") < before + LEFT_KIB);
}

/* Each thread could queue as many tasks as the whole team may.  */
static void
large_team (void)
{
  int made = 0, done = 0;
  CHECK (headcount (64) == 64);
  long before = process_status ("VmHWM:");
#pragma omp parallel num_threads(64)
  {
    for (int i = 0; i < 5000; i++)
#pragma omp task
      bump (&done);
    meet (&made, 64);
  }
  CHECK (done == 64 * 5000 && process_status ("VmHWM:") < before + 4096);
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
        { "alone", alone },
        { "addresses", addresses },
        { "readers", readers },
        { "burst", burst },
        { "far-ahead", far_ahead },
        { "large-team", large_team },
        { "priorities", priorities },
        { "ranks", ranks },
        { "cancelled-regions", cancelled_regions } };

RUN_SCENARIO (scenarios)
