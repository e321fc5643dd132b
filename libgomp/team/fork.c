/* Surviving a fork.  The child has only the thread that called it.  */

#include "team/fork.h"
#include "debug/registry.h"
#include "records.h"
#include "sync/mutex.h"
#include "sync/spinlock.h"
#include "team/pool.h"
#include "team/team.h"
#include "team/thread.h"

uint32_t gomp_loader_mutex;

static void
before_fork (void)
{
  gomp_mutex_lock (&gomp_loader_mutex);
  gomp_mutex_lock (&gomp_registry_mutex);
  gomp_mutex_lock (&gomp_depot_mutex);
}

static void
after_fork (void)
{
  gomp_mutex_unlock (&gomp_depot_mutex);
  gomp_mutex_unlock (&gomp_registry_mutex);
  gomp_mutex_unlock (&gomp_loader_mutex);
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
  for (uint32_t i = 0; i < team->member_count; i++)
    if (team->members[i]->thread != self)
      team->members[i]->thread = NULL;
  team->forked = true;
}

static void
after_fork_in_child (void)
{
  struct gomp_thread *self = gomp_known_self ();
  gomp_mutexes_after_fork (self ? self->holder_id : 0);
  gomp_spinlock_mark++;
  gomp_registry_after_fork (self);

  for (struct gomp_team *team = gomp_all_teams; team; team = team->next_made)
    {
      if (team->member_count > 1)
        drop_lost_members (team, self);
      if (!is_inside (self, team))
        team->generation &= ~GOMP_GENERATION_LIVE;
      team->reserved = team->busy_workers = 0;
    }
  after_fork ();
}

void
gomp_watch_forks (void)
{
  pthread_atfork (before_fork, after_fork, after_fork_in_child);
}
