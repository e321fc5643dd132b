/* Which threads write which cache lines, while nobody sleeps.  Needs a runtime
   that reports its stores to the functions here, and OMP_MAX_TASK_PRIORITY=1.

   Each measure is also taken of a construct that is known to be bad, which
   shows that it can fail.  */

#include "still-clock.h"
#include "support.h"

enum
{
  LINE_SIZE = 64,
  MOST_THREADS = 256,
  MOST_WRITERS = 9,
  PERIODS = 4,
  SLOTS = 16381,
  TASKS = 1024,
  BATCH = 16
};

/* What was done to one line in one period.  */
struct tally
{
  uintptr_t line;
  int stores, writers;
  bool written_by[MOST_THREADS];
};

static struct tally tallies[PERIODS + 1][SLOTS];

/* A thread's stores count towards its own period, or else the team's.  Those
   of period 0 are ignored.  */
static __thread int writer, own_period;
static int team_period;

static struct tally *
tally_of (uintptr_t line, int period)
{
  for (uintptr_t slot = line, tries = 0;; slot++)
    {
      struct tally *tally = &tallies[period][slot % SLOTS];
      uintptr_t found = __sync_val_compare_and_swap (&tally->line, 0, line);
      if (found == 0 || found == line)
        return tally;
      CHECK (++tries < SLOTS);
    }
}

void
__asan_storeN_noabort (void *address, long size)
{
  int period = own_period ? own_period : peek (&team_period);
  for (uintptr_t line = (uintptr_t)address / LINE_SIZE;
       period && line * LINE_SIZE < (uintptr_t)address + size; line++)
    {
      struct tally *tally = tally_of (line, period);
      bump (&tally->stores);
      if (!tally->written_by[writer])
        bump (&tally->writers);
      tally->written_by[writer] = true;
    }
}

#define DEFINE_STORE(size)                                                    \
  void __asan_store##size##_noabort (void *address)                           \
  {                                                                           \
    __asan_storeN_noabort (address, size);                                    \
  }

DEFINE_STORE (1)
DEFINE_STORE (2)
DEFINE_STORE (4)
DEFINE_STORE (8)
DEFINE_STORE (16)

/* The compiler calls these as well.  */

void
__asan_loadN_noabort (void)
{
}

void
__asan_handle_no_return (void)
{
}

/* Stop counting, in a team of SIZE, and start afresh.  */
static void
reset (int size)
{
#pragma omp parallel num_threads(size)
  {
    CHECK (omp_get_num_threads () == size);
    writer = omp_get_thread_num ();
    own_period = 0;
  }
  memset (tallies, 0, sizeof tallies);
}

static int
most_writers (void)
{
  int most = 0;
  for (int period = 1; period <= PERIODS; period++)
    for (struct tally *each = tallies[period]; each < tallies[period] + SLOTS;
         each++)
      most = peek (&each->writers) > most ? peek (&each->writers) : most;
  return most;
}

static void
barrier (void)
{
#pragma omp barrier
}

static void
critical (void)
{
#pragma omp critical
  seem_busy ();
}

static void
nothing (void)
{
}

/* The most threads that write one line in one CONSTRUCT, or else in the end of
   one region and the start of the next.  */
static int
writers_in (void (*construct) (void), int size)
{
  reset (size);
  for (int period = 1; period <= PERIODS; period += 2)
#pragma omp parallel num_threads(size)
    {
      own_period = period;
      construct ();
      own_period = period + 1;
    }
  return most_writers ();
}

static void
barriers (void)
{
  static const int sizes[] = { 2, 9, 10, 65, 74, MOST_THREADS };
  for (int i = 0; i < COUNT_OF (sizes); i++)
    {
      CHECK (writers_in (barrier, sizes[i]) <= MOST_WRITERS);
      CHECK (writers_in (nothing, sizes[i]) <= MOST_WRITERS);
    }
  CHECK (writers_in (critical, MOST_THREADS) == MOST_THREADS);
}

static void
run_own_tasks (int priority)
{
  int cell __attribute__ ((unused));
  for (int made = 0; made < TASKS; made += BATCH)
#pragma omp taskgroup
    for (int i = 0; i < BATCH / 2; i++)
      {
#pragma omp task priority(priority)
        seem_busy ();
#pragma omp task depend(inout : cell)
        seem_busy ();
      }
}

/* The most threads that write one line while each is busy with its own tasks.
   The first run leaves the records at hand.  */
static int
writers_for_own_tasks (int priority)
{
  int warm = 0, done = 0;
  reset (4);
#pragma omp parallel num_threads(4)
  {
    run_own_tasks (priority);
    meet (&warm, 4);
    own_period = 1;
    run_own_tasks (priority);
    own_period = 0;
    meet (&done, 4);
  }
  return most_writers ();
}

static void
have_tasks_stolen (int priority)
{
  int done = 0;
  for (int made = 1; made <= TASKS; made++)
    {
#pragma omp task shared(done) priority(priority)
      {
        seem_busy ();
        bump (&done);
      }
      AWAIT (made % BATCH || peek (&done) == made);
    }
}

/* Threads 0 and 1 take turns at making tasks, which two others steal.  Return
   how many shared lines are written once a task in both turns.  */
static int
team_lines_for_stolen_tasks (int priority)
{
  reset (4);
  bump (&team_period);
#pragma omp parallel num_threads(4)
  if (writer < 2)
    {
      AWAIT (peek (&team_period) == writer + 1);
      have_tasks_stolen (priority);
      __atomic_store_n (&team_period, writer ? 0 : 2, __ATOMIC_SEQ_CST);
      AWAIT (!peek (&team_period));
    }

  int count = 0;
  for (struct tally *each = tallies[1]; each < tallies[1] + SLOTS; each++)
    count += each->writers > 1 && each->stores >= TASKS
             && tally_of (each->line, 2)->stores >= TASKS;
  return count;
}

/* Tasks with a priority do share a queue.  */
static void
tasks (void)
{
  CHECK (writers_for_own_tasks (0) == 1);
  CHECK (team_lines_for_stolen_tasks (0) == 0);
  CHECK (writers_for_own_tasks (1) == 4);
  CHECK (team_lines_for_stolen_tasks (1) > 0);
}

static const struct scenario scenarios[]
    = { { "barriers", barriers }, { "tasks", tasks } };

RUN_SCENARIO (scenarios)
