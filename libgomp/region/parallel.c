/* The parallel construct.  */

#include <string.h>

#include "task/barrier.h"
#include "debug/breakpoints.h"
#include "region/parallel.h"
#include "task/reduction.h"
#include "region/region.h"
#include "debug/resume.h"

enum
{
  PROC_BIND_MASK = 7
};

/* Charge up to WANTED workers to the contention group of INITIAL.  */
static unsigned
reserve_workers (struct gomp_team *initial, unsigned limit, unsigned wanted)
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

/* The team for a region that SELF meets; store its size in *SIZE, which is
   what the num_threads clause asked for, or 0.  */
INLINE struct gomp_team *
choose_team (struct gomp_thread *self, unsigned *size)
{
  const struct gomp_icvs *icvs = &self->task->icvs;
  struct gomp_member *member = self->task->member;
  unsigned wanted = *size ? *size : icvs->nthreads, reserved = 0;

  if (member->team->active_level >= icvs->max_active_levels)
    wanted = 1;
  if (unlikely (icvs->dynamic) && wanted > 1)
    {
      unsigned most = gomp_dynamic_team_size ();
      wanted = wanted < most ? wanted : most;
    }
  if (unlikely (icvs->thread_limit != GOMP_NO_THREAD_LIMIT) && wanted > 1)
    {
      reserved = reserve_workers (member->team->initial, icvs->thread_limit,
                                  wanted - 1);
      wanted = reserved + 1;
    }

  struct gomp_team *team;
  if (wanted <= 1)
    {
      team = gomp_serial_team (member);
      GOMP_UPDATE (team->root, member->team->root);
      *size = 1;
      return team;
    }
  team = gomp_claim_team (self, member);
  team->reserved = reserved;
  *size = likely (wanted <= team->staffed) ? wanted
                                           : gomp_staff_team (team, wanted);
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

/* Change TEAM's size, but leave the workers that it gains on their benches. */
static NOINLINE void
resize (struct gomp_team *team, unsigned size)
{
  for (uint32_t i = size; i < team->size; i++)
    store_relaxed (&team->members[i]->orders, GOMP_BENCHED);
  for (uint32_t i = team->size; i < size; i++)
    store_relaxed (&team->members[i]->workshare_serial, team->last_serial);
  /* Release: a late worker that sees the size must see the members.  */
  store_release (&team->size, size);
}

static NOINLINE void
enlist (struct gomp_team *team, unsigned first, uint32_t phase)
{
  for (uint32_t i = first; i < team->size; i++)
    {
      store_seq_cst (&team->members[i]->orders, phase | GOMP_ENLISTED);
      gomp_notify (&team->members[i]->wakeups, GOMP_WAKE_ALL);
    }
}

/* Start REGION, and make SELF its primary.  If RESUMABLE, the calling function
   lasts as long as the region.  */
INLINE struct gomp_team *
fork_team (struct gomp_thread *self, const struct gomp_parallel *region,
           bool resumable)
{
  struct gomp_task *task = self->task;
  const struct gomp_team *outer = task->member->team;
  unsigned size = region->num_threads;
  struct gomp_team *team = choose_team (self, &size);
  unsigned old_size = team->size;

  gomp_prepare_team (self, team, region->fn, region->data);
  if (unlikely (size != old_size))
    resize (team, size);
  GOMP_UPDATE (team->generator, GOMP_GENERATOR_PARALLEL);
  GOMP_UPDATE (team->level, outer->level + 1);
  GOMP_UPDATE (team->active_level, outer->active_level + (size > 1));
  GOMP_UPDATE (team->initial, outer->initial);
  GOMP_UPDATE (team->group, region->reductions);
  inherit_icvs (self, team, region->flags);
  if (unlikely (region->reductions))
    region->reductions->reductions
        = gomp_allocate_reductions (region->reductions->reductions, size);
  if (region->loop && !gomp_same_loop (&team->first_loop, region->loop))
    team->first_loop = *region->loop;
  GOMP_UPDATE (team->has_first_loop, region->loop != NULL);
  team->encountering = task;
  team->site = task->enter_site;
  team->members[0]->task.stack_depth = task->stack_depth + 1;
  if (resumable)
    gomp_record_resume (&team->resume);

  uint32_t phase = gomp_publish_team (team);
  gomp_announce_team (self, team, ompd_bp_parallel_begin);
  if (size > 1 || old_size > 1)
    gomp_open_join_gate (team, phase);
  if (unlikely (size > old_size))
    enlist (team, old_size, phase);
  gomp_set_up_member (self, team->members[0], phase);
  return team;
}

INLINE void
join_team (struct gomp_thread *self, struct gomp_team *team)
{
  struct gomp_task *task = team->encountering;
  gomp_join_as_primary (self, team->members[0]);
  gomp_switch_region (self, task);
  gomp_announce_team (self, team, ompd_bp_parallel_end);
  gomp_retract_team (team);

  if (team == task->member->serial_team || unlikely (team->forked))
    return;
  if (unlikely (team->reserved))
    fetch_sub (&team->initial->busy_workers, team->reserved, RELAXED);
  /* Release: hands the team to whoever claims it next.  */
  store_release (&team->claimed, false);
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
  gomp_announce (ompd_bp_task_begin);
  self->task->exit_frame = frame;
}

EXPORT void
GOMP_parallel_end (void)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_team *team = self->task->member->team;
  struct gomp_task *task = team->encountering;

  self->task->exit_frame = NULL;
  gomp_announce (ompd_bp_task_end);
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
