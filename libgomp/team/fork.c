/* Surviving a fork.  The child has only the thread that called it.  */

#include "team/fork.h"
#include "sync/mutex.h"
#include "sync/pool.h"
#include "debug/registry.h"
#include "team/team.h"

/* The holder id of the thread that forked.  */
static uint32_t survivor;

bool
gomp_lost_in_fork (uint32_t holder)
{
  return holder <= gomp_roots.last_inherited && holder != survivor;
}

static void
before_fork (void)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  gomp_mutex_lock (&gomp_depot_mutex);
}

static void
after_fork (void)
{
  gomp_mutex_unlock (&gomp_depot_mutex);
  gomp_mutex_unlock (&gomp_registry_mutex);
}

static bool
is_inside (const struct gomp_thread *self, const struct gomp_team *team)
{
  const struct gomp_task *task = self ? self->task : NULL;
  while (task && task->member->team != team)
    task = task->member->team->encountering;
  return task;
}

/* The surviving thread keeps its number, and the team its size: compiled code
   may have read one of them already.  The team is never used again.  */
static void
drop_lost_members (struct gomp_team *team, const struct gomp_thread *self)
{
  for (uint32_t i = 0; i < team->staffed; i++)
    if (team->members[i]->thread != self)
      team->members[i]->thread = NULL;
  team->forked = true;
  team->claimed = true;
}

static void
after_fork_in_child (void)
{
  struct gomp_thread *self = gomp_known_self ();
  gomp_roots.last_inherited = gomp_last_holder_id ();
  survivor = self ? self->holder_id : 0;
  gomp_registry_after_fork (self);
  gomp_mutex_sleepers = 0;

  for (struct gomp_team *team = gomp_all_teams; team; team = team->next_made)
    {
      bool inside = is_inside (self, team);
      if (team->staffed > 1)
        drop_lost_members (team, self);
      if (!inside)
        team->generation &= ~GOMP_GENERATION_LIVE;
      team->root = inside ? self : NULL;
      team->reserved = team->busy_workers = 0;
    }
  if (self)
    self->outer_team = self->nested_teams = NULL;
  after_fork ();
}

void
gomp_watch_forks (void)
{
  pthread_atfork (before_fork, after_fork, after_fork_in_child);
}
