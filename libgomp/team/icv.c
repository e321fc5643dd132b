/* The routines that read and set ICVs, or say where the caller is.  */

#include "team/icv.h"
#include "base/self.h"
#include "records.h"
#include "team/thread.h"

#define SCHED_MONOTONIC 0x80000000u

static const struct gomp_icvs *
icvs (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return self ? &self->task->icvs : &gomp_settings.initial;
}

static struct gomp_icvs *
own_icvs (void)
{
  return &gomp_self ()->task->icvs;
}

static unsigned
task_flags (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return self ? self->task->flags : GOMP_TASK_IMPLICIT;
}

int
omp_get_thread_num (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return likely (self) ? self->num : 0;
}

int
omp_get_num_threads (void)
{
  struct gomp_member *member = gomp_current_member ();
  return likely (member) ? member->team->size : 1;
}

int
omp_get_level (void)
{
  struct gomp_member *member = gomp_current_member ();
  return member ? member->team->level : 0;
}

int
omp_get_active_level (void)
{
  struct gomp_member *member = gomp_current_member ();
  return member ? member->team->active_level : 0;
}

int
omp_in_parallel (void)
{
  return omp_get_active_level () > 0;
}

/* The caller's ancestor at LEVEL, or null unless that is a parallel region. */
static struct gomp_member *
ancestor (int level)
{
  if (level <= 0 || level > omp_get_level ())
    return NULL;
  struct gomp_member *member = gomp_self_if_any ()->task->member;
  while (member->team->level > (unsigned)level)
    member = member->team->encountering->member;
  return member;
}

int
omp_get_ancestor_thread_num (int level)
{
  struct gomp_member *member = ancestor (level);
  return member ? (int)member->num : level == 0 ? 0 : -1;
}

int
omp_get_team_size (int level)
{
  struct gomp_member *member = ancestor (level);
  return member ? (int)member->team->size : level == 0 ? 1 : -1;
}

int
omp_get_num_teams (void)
{
  struct gomp_member *member = gomp_current_member ();
  return member ? member->team->initial->league_size : 1;
}

int
omp_get_team_num (void)
{
  struct gomp_member *member = gomp_current_member ();
  return member ? member->team->initial->team_num : 0;
}

int
omp_in_final (void)
{
  return (task_flags () & GOMP_TASK_FINAL) != 0;
}

int
omp_in_explicit_task (void)
{
  return !(task_flags () & GOMP_TASK_IMPLICIT);
}

void
omp_set_num_threads (int count)
{
  own_icvs ()->nthreads = count > 0 ? count : 1;
}

int
omp_get_max_threads (void)
{
  return icvs ()->nthreads;
}

void
omp_set_dynamic (int enabled)
{
  own_icvs ()->dynamic = enabled != 0;
}

int
omp_get_dynamic (void)
{
  return icvs ()->dynamic;
}

void
omp_set_max_active_levels (int levels)
{
  if (levels > GOMP_SUPPORTED_ACTIVE_LEVELS)
    levels = GOMP_SUPPORTED_ACTIVE_LEVELS;
  if (levels >= 0)
    own_icvs ()->max_active_levels = levels;
}

int
omp_get_max_active_levels (void)
{
  return icvs ()->max_active_levels;
}

int
omp_get_supported_active_levels (void)
{
  return GOMP_SUPPORTED_ACTIVE_LEVELS;
}

void
omp_set_nested (int enabled)
{
  if (enabled)
    omp_set_max_active_levels (GOMP_SUPPORTED_ACTIVE_LEVELS);
  else if (omp_get_max_active_levels () > 1)
    omp_set_max_active_levels (1);
}

int
omp_get_nested (void)
{
  int levels = omp_get_max_active_levels ();
  return levels > 1 && levels > omp_get_active_level ();
}

void
omp_set_schedule (unsigned kind, int chunk)
{
  unsigned plain = kind & ~SCHED_MONOTONIC;
  if (plain < GOMP_SCHEDULE_STATIC || plain > GOMP_SCHEDULE_AUTO)
    return;
  struct gomp_icvs *own = own_icvs ();
  own->run_sched = plain | (kind != plain ? GOMP_SCHEDULE_MONOTONIC : 0);
  if (plain != GOMP_SCHEDULE_AUTO)
    own->run_sched_chunk = chunk > 0 ? chunk : plain != GOMP_SCHEDULE_STATIC;
}

void
omp_get_schedule (unsigned *kind, int *chunk)
{
  const struct gomp_icvs *current = icvs ();
  *kind = current->run_sched & ~GOMP_SCHEDULE_MONOTONIC;
  if (current->run_sched & GOMP_SCHEDULE_MONOTONIC)
    *kind |= SCHED_MONOTONIC;
  *chunk = current->run_sched_chunk;
}

int
omp_get_thread_limit (void)
{
  return icvs ()->thread_limit;
}

int
omp_get_proc_bind (void)
{
  return icvs ()->bind;
}

void
omp_set_default_device (int device)
{
  if (device != GOMP_DEFAULT_DEVICE)
    own_icvs ()->default_device = device;
}

int
omp_get_default_device (void)
{
  return icvs ()->default_device;
}

int
omp_get_cancellation (void)
{
  return gomp_settings.cancellation;
}

int
omp_get_max_task_priority (void)
{
  return gomp_settings.max_task_priority;
}

/* All threads share the next two ICVs, which guard no other data.  */

void
omp_set_num_teams (int count)
{
  if (count >= 0)
    store_relaxed (&gomp_settings.num_teams, count);
}

int
omp_get_max_teams (void)
{
  return load_relaxed (&gomp_settings.num_teams);
}

void
omp_set_teams_thread_limit (int limit)
{
  if (limit >= 0)
    store_relaxed (&gomp_settings.teams_thread_limit, limit);
}

int
omp_get_teams_thread_limit (void)
{
  return load_relaxed (&gomp_settings.teams_thread_limit);
}

void
omp_set_default_allocator (uintptr_t handle)
{
  gomp_self ()->task->member->allocator
      = handle ? handle : gomp_settings.default_allocator;
}
