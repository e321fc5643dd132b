/* The parallel construct.  */

#include <string.h>

#include "region/parallel.h"
#include "base/self.h"
#include "debug/events.h"
#include "debug/resume.h"
#include "region/worker.h"
#include "sync/barrier.h"
#include "task/barrier.h"
#include "task/execute.h"
#include "task/reduction.h"
#include "team/places.h"
#include "team/pool.h"
#include "team/region.h"
#include "team/team.h"
#include "team/thread.h"
#include "team/workshare.h"

enum
{
  PROC_BIND_MASK = 7
};

/* Charge up to WANTED workers to the contention group of INITIAL.  */
static unsigned
charge_workers (struct gomp_team *initial, unsigned limit, unsigned wanted)
{
  uint32_t busy = load_relaxed (&initial->busy_workers), granted;
  do
    {
      uint32_t room = limit > busy + 1 ? limit - busy - 1 : 0;
      granted = wanted < room ? wanted : room;
    }
  while (granted
         && !compare_exchange (&initial->busy_workers, &busy, busy + granted,
                               RELAXED));
  return granted;
}

/* How many threads a region asked for, gets, and why not more.  */
struct team_size
{
  unsigned requested, size, charged;
  enum gomp_shortfall shortfall;
};

INLINE void
limit_size (struct team_size *size, unsigned most, enum gomp_shortfall why)
{
  if (size->size <= most)
    return;
  size->size = most;
  size->shortfall = why;
}

/* What the ICVs allow a region that TASK meets, with NUM_THREADS or 0.  */
INLINE struct team_size
choose_size (const struct gomp_task *task, unsigned num_threads)
{
  const struct gomp_icvs *icvs = &task->icvs;
  const struct gomp_team *outer = task->member->team;
  unsigned requested = num_threads ? num_threads : icvs->nthreads;
  struct team_size size = { .requested = requested, .size = requested };

  if (outer->active_level >= icvs->max_active_levels)
    limit_size (&size, 1, GOMP_SHORTFALL_LEVELS);
  if (unlikely (icvs->dynamic) && size.size > 1)
    limit_size (&size, gomp_dynamic_team_size (icvs->nthreads),
                GOMP_SHORTFALL_DYNAMIC);
  if (unlikely (icvs->thread_limit != GOMP_NO_THREAD_LIMIT) && size.size > 1)
    {
      size.charged
          = charge_workers (outer->initial, icvs->thread_limit, size.size - 1);
      limit_size (&size, size.charged + 1, GOMP_SHORTFALL_THREAD_LIMIT);
    }
  return size;
}

/* The team for a region that SELF meets, with enough workers for *SIZE, which
   this may lower.  */
INLINE struct gomp_team *
choose_team (struct gomp_thread *self, struct team_size *size)
{
  struct gomp_member *member = self->task->member;
  if (size->size == 1)
    return gomp_team_in (&member->serial_team);

  /* A league uses the workers of the region around it.  */
  while (unlikely (member->team->generator == GOMP_GENERATOR_TEAMS))
    member = member->team->encountering->member;
  struct gomp_team *team = gomp_team_in (&member->active_team);
  if (unlikely (size->size > team->size))
    limit_size (size, gomp_reserve_workers (team, size->size),
                GOMP_SHORTFALL_RESOURCES);
  /* Only now: new workers would inherit the narrow mask.  */
  if (unlikely (gomp_settings.num_places) && self->place < 0)
    gomp_place_initial_thread (self);
  return team;
}

INLINE void
inherit_icvs (struct gomp_thread *self, struct gomp_team *team, unsigned flags)
{
  const struct gomp_member *member = self->task->member;
  struct gomp_icvs icvs = self->task->icvs;

  unsigned clause = flags & PROC_BIND_MASK;
  GOMP_UPDATE (team->bind, icvs.bind && clause && clause <= GOMP_BIND_SPREAD
                               ? clause
                               : icvs.bind);
  if (unlikely (team->level < gomp_settings.nthreads_count))
    icvs.nthreads = gomp_settings.nthreads_list[team->level];
  if (unlikely (team->level < gomp_settings.bind_count))
    icvs.bind = gomp_settings.bind_list[team->level];
  if (unlikely (memcmp (&team->icvs, &icvs, sizeof icvs) != 0))
    team->icvs = icvs;
  GOMP_UPDATE (team->allocator, member->allocator);
  GOMP_UPDATE (team->partition.first, member->partition.first);
  GOMP_UPDATE (team->partition.count, member->partition.count);
  GOMP_UPDATE (team->primary_place, self->place);
}

/* Write LOOP only if it differs from the last, which the workers have cached.
 */
INLINE void
update_first_loop (struct gomp_team *team, const struct gomp_loop_spec *loop)
{
  const struct gomp_loop_spec *last = &team->first_loop;
  if (last->start != loop->start || last->end != loop->end
      || last->step != loop->step || last->chunk != loop->chunk
      || last->schedule != loop->schedule || last->sections != loop->sections)
    team->first_loop = *loop;
}

/* Start REGION, and make SELF its primary.  If RESUMABLE, the calling function
   lasts as long as the region.  */
INLINE struct gomp_team *
fork_team (struct gomp_thread *self, const struct gomp_parallel *region,
           bool resumable)
{
  struct gomp_task *task = self->task;
  const struct gomp_team *outer = task->member->team;
  struct team_size chosen = choose_size (task, region->num_threads);
  struct gomp_team *team = choose_team (self, &chosen);
  unsigned size = chosen.size, old_size = team->size;

  gomp_prepare_team (self, team, region->fn, region->data);
  if (unlikely (size != old_size))
    gomp_resize_team (team, size);
  team->requested = chosen.requested;
  team->by_clause = region->num_threads != 0;
  team->shortfall = chosen.shortfall;
  team->reserved = chosen.charged;
  GOMP_UPDATE (team->parks, outer->level > 0);
  GOMP_UPDATE (team->generator, GOMP_GENERATOR_PARALLEL);
  GOMP_UPDATE (team->level, outer->level + 1);
  GOMP_UPDATE (team->active_level, outer->active_level + (size > 1));
  GOMP_UPDATE (team->initial, outer->initial);
  GOMP_UPDATE (team->group, region->reductions);
  inherit_icvs (self, team, region->flags);
  if (unlikely (region->reductions))
    region->reductions->reductions
        = gomp_allocate_reductions (region->reductions->reductions, size);
  if (region->loop)
    update_first_loop (team, region->loop);
  team->encountering = task;
  team->site = task->enter_site;
  team->members[0]->task.stack_depth = task->stack_depth + 1;
  if (resumable)
    gomp_record_resume (&team->resume);

  uint32_t phase = gomp_publish_team (team);
  gomp_on_parallel_begin (self, team);
  /* Either way this is the flush that the start of a region implies.  */
  if (size > 1 || old_size > 1)
    gomp_open_join_barrier (team, phase);
  else
    full_fence ();
  if (unlikely (size > old_size))
    gomp_activate_workers (team, old_size, phase);
  gomp_set_up_member (self, team->members[0], phase);
  return team;
}

INLINE void
join_team (struct gomp_thread *self, struct gomp_team *team)
{
  struct gomp_task *task = team->encountering;
  full_fence ();
  gomp_join_as_primary (self, team->members[0]);
  gomp_switch_region (self, task);
  gomp_on_parallel_end (self, team);
  gomp_retract_team (team);

  gomp_trim_caches (self);
  if (unlikely (team->ring_size > GOMP_KEPT_WORKSHARES))
    gomp_shrink_workshares (team);
  if (unlikely (team->reserved))
    fetch_sub (&team->initial->busy_workers, team->reserved, RELAXED);
  if (!team->parks)
    gomp_count_one (&self->work.regions);
  else if (team->size > 1)
    gomp_park_workers (team);
}

NOINLINE unsigned
gomp_run_parallel (struct gomp_thread *self,
                   const struct gomp_parallel *region)
{
  struct gomp_team *team = fork_team (self, region, true);
  unsigned size = team->size;
  gomp_run_body (self->task, region->fn, region->data);
  join_team (self, team);
  return size;
}

void
gomp_start_parallel (struct gomp_thread *self,
                     const struct gomp_parallel *region)
{
  void *frame = self->task->enter_frame;
  fork_team (self, region, false);
  gomp_on_body_begin ();
  self->task->exit_frame = frame;
}

EXPORT void
GOMP_parallel_end (void)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_team *team = self->task->member->team;
  struct gomp_task *task = team->encountering;

  self->task->exit_frame = NULL;
  gomp_on_body_end ();
  gomp_enter (task, GOMP_THIS_FRAME, task->enter_site);
  join_team (self, team);
  gomp_leave (&task);
}

EXPORT void
GOMP_parallel_start (void (*fn) (void *), void *data, unsigned num_threads)
{
  gomp_parallel_start (
      &(struct gomp_parallel){ fn, data, num_threads, 0, NULL, NULL });
}

EXPORT void
GOMP_parallel (void (*fn) (void *), void *data, unsigned num_threads,
               unsigned flags)
{
  gomp_parallel (
      &(struct gomp_parallel){ fn, data, num_threads, flags, NULL, NULL });
}

/* DATA starts with the reductions.  Return the team's size.  */
EXPORT unsigned
GOMP_parallel_reductions (void (*fn) (void *), void *data,
                          unsigned num_threads, unsigned flags)
{
  struct gomp_taskgroup group
      = { .reductions = *(uintptr_t **)data, .for_reductions = true };
  return gomp_parallel (
      &(struct gomp_parallel){ fn, data, num_threads, flags, NULL, &group });
}
