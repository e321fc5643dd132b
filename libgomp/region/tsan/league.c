/* The teams still run one after the other, as on the ordinary runtime, but a
   few threads take turns at them.  ThreadSanitizer does not see the turn pass,
   so to it they run at the same time.

   A helper thread meets the construct anew.  In a target region the teams have
   no function of their own, so there it runs the whole region.  That holds
   nothing else, except for making its private variables.  */

#include <stdlib.h>

#include "region/tsan/league.h"
#include "base/memory.h"
#include "base/self.h"
#include "debug/tsan/spread.h"
#include "region/teams.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "team/thread.h"

enum
{
  MAX_THREADS = 4,
  /* Starting threads is slow, so few runs of a construct get helpers.  */
  SPREAD_RUNS = 8
};

/* One thread's part in a league.  */
struct part
{
  struct league *league;
  unsigned first;
  pthread_t thread;
  const struct gomp_task *task; /* That met the construct, once one has.  */
  struct part *outer;           /* In a league around this one.  */
};

struct league
{
  struct gomp_league_spec spec;
  unsigned threads;
  uint32_t turn; /* The team that may run.  */
  struct gomp_event_count wakeups;
  struct part parts[MAX_THREADS];
};

static __thread struct part *current_part;

static unsigned
await_turn (struct league *league, unsigned num)
{
  struct gomp_waiter waiter
      = { .wakeups = &league->wakeups, .wake_mask = GOMP_WAKE_ALL };
  /* Acquire: pairs with gomp_next_league_team.  */
  while (load_acquire (&league->turn) != num)
    gomp_idle (&waiter);
  return num;
}

static void *
help (void *argument)
{
  struct part *part = current_part = argument;
  const struct gomp_league_spec *spec = &part->league->spec;
  const struct gomp_task *origin = part->league->parts[0].task;
  await_turn (part->league, part->first);

  struct gomp_thread *self = gomp_self ();
  if (spec->in_target)
    {
      GOMP_ENTER (self);
      gomp_run_target_region (self, spec->fn, spec->data,
                              origin->icvs.thread_limit);
      return NULL;
    }
  self->task->icvs = origin->icvs;
  self->task->member->allocator = origin->member->allocator;
  GOMP_teams_reg (spec->fn, spec->data, spec->size, spec->thread_limit, 0);
  return NULL;
}

/* Start them before the first team, which they would otherwise come after.
   With fewer threads the league still runs.  */
static void
start_helpers (struct league *league)
{
  while (league->threads < MAX_THREADS && league->threads < league->spec.size)
    {
      struct part *part = &league->parts[league->threads];
      *part = (struct part){ .league = league, .first = league->threads };
      if (pthread_create (&part->thread, NULL, help, part))
        return;
      league->threads++;
    }
}

unsigned
gomp_first_league_team (struct gomp_thread *self,
                        struct gomp_league_spec *spec)
{
  if (current_part && !current_part->task)
    {
      current_part->task = self->task;
      spec->size = current_part->league->spec.size;
      return current_part->first;
    }
  if (spec->size > 1 && gomp_may_spread (spec->fn, SPREAD_RUNS))
    {
      struct league *league = gomp_allocate (sizeof *league);
      league->spec = *spec;
      league->threads = 1;
      league->parts[0] = (struct part){ .league = league,
                                        .task = self->task,
                                        .outer = current_part };
      current_part = &league->parts[0];
      start_helpers (league);
    }
  return 0;
}

unsigned
gomp_next_league_team (struct gomp_thread *self, unsigned num)
{
  struct part *part = current_part;
  if (!part || part->task != self->task)
    return num + 1;

  struct league *league = part->league;
  unsigned size = league->spec.size;
  store_seq_cst (&league->turn, num + 1);
  gomp_notify (&league->wakeups, GOMP_WAKE_ALL);
  if (size - num > league->threads)
    return await_turn (league, num + league->threads);

  current_part = part->outer;
  if (part->first == 0)
    {
      for (unsigned i = 1; i < league->threads; i++)
        pthread_join (league->parts[i].thread, NULL);
      free (league);
    }
  return size;
}
