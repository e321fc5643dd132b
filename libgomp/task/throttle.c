/* Keeping a producer of dependent tasks from running far ahead of them.

   Past a window, the producer runs what it can.  Far past it, it waits, but
   only while some task can run: the rest may depend on an event that it has
   yet to fulfil.  A running task may be waiting for the producer too, so one
   that has stalled lets the producer go on, slowly.

   In a flood of small tasks the producer does not run ahead at all: it runs
   each as it comes, which takes no queues.  That ends as soon as tasks, or the
   gaps between them, have taken FLOOD_NS longer than small ones would.  */

#include "task/depend-table.h"
#include "task/depend.h"
#include "task/scheduler.h"

enum
{
  WINDOW = 512,
  WINDOW_PER_THREAD = 64,
  OVERHANG = 16384,
  STALL_NS = 100000000,
  TASKS_PER_STALL = 4096,
  MAX_SLOWNESS = 10,
  FLOOD_NS = 200000
};

struct backlog
{
  struct gomp_depend_table *table;
  uint32_t tasks; /* As last seen, at time SINCE.  */
  uint64_t since;
  bool shrank, stalled;
};

static bool
has_eased (void *argument)
{
  struct backlog *backlog = argument;
  const struct gomp_depend_table *table = backlog->table;
  uint32_t tasks = load_relaxed (&table->tasks);
  if (tasks <= table->wake_at || !load_relaxed (&table->runnable))
    return true;

  uint64_t now = gomp_now ();
  if (tasks != backlog->tasks)
    {
      backlog->tasks = tasks;
      backlog->since = now;
      backlog->shrank = true;
    }
  backlog->stalled = now - backlog->since > (uint64_t)STALL_NS
                                                << table->slowness;
  return backlog->stalled;
}

static void
await_backlog (struct gomp_thread *self, struct gomp_depend_table *table,
               uint32_t tasks)
{
  struct backlog backlog = { table, tasks, gomp_now (), false, false };
  store_relaxed (&table->wake_at, tasks - WINDOW);
  gomp_work_patiently (self, has_eased, &backlog);
  store_relaxed (&table->wake_at, 0);
  if (!backlog.stalled)
    return;
  /* Tasks that do finish are merely slow, and get longer next time.  */
  if (backlog.shrank && table->slowness < MAX_SLOWNESS)
    table->slowness++;
  table->excused += TASKS_PER_STALL;
}

void
gomp_throttle_dependents (struct gomp_thread *self)
{
  struct gomp_depend_table *table = self->task->child_dependences;
  uint32_t window
      = WINDOW + WINDOW_PER_THREAD * self->task->member->team->size;

  /* Relaxed: these are only estimates.  EXCUSED tasks do not count.  */
  uint32_t tasks = load_relaxed (&table->tasks);
  if (tasks < table->excused || !load_relaxed (&table->runnable))
    table->excused = tasks;
  else if (tasks - table->excused > window && !gomp_run_descendant (self)
           && tasks - table->excused > window + OVERHANG)
    await_backlog (self, table, tasks);
}

void
gomp_weigh_dependent (struct gomp_depend_table *table,
                      const struct gomp_timing *timing)
{
  uint64_t taken = timing->end - timing->start;
  uint64_t sum = table->smallness + GOMP_SMALL_TASK_NS;
  sum = sum > taken ? sum - taken : 0;
  store_relaxed (&table->smallness, sum < 2 * FLOOD_NS ? sum : 2 * FLOOD_NS);
  table->last_end = timing->end;
}

static bool
is_flooded (const struct gomp_depend_table *table)
{
  return table && load_relaxed (&table->smallness) > FLOOD_NS;
}

bool
gomp_dependents_are_small (struct gomp_thread *self)
{
  struct gomp_depend_table *table = self->task->child_dependences;
  while (is_flooded (table))
    if (!gomp_has_dependents (self->task))
      {
        /* Nobody else uses an empty table.  */
        gomp_weigh_dependent (
            table, &(struct gomp_timing){ table->last_end, gomp_now () });
        return is_flooded (table);
      }
    else if (!load_relaxed (&table->runnable) || !gomp_run_descendant (self))
      break;
  return false;
}
