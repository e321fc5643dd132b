/* Target regions, and the teams of a league.  Each is a region at level 0, of
   one thread around an initial task.  The host runs a league's teams one after
   the other.  */

#include "region/teams.h"
#include "base/self.h"
#include "debug/events.h"
#include "region/tsan/league.h"
#include "task/barrier.h"
#include "task/execute.h"
#include "team/region.h"
#include "team/team.h"
#include "team/thread.h"

enum
{
  /* As many as programs built for GCC's runtime are used to.  */
  DEFAULT_HOST_LEAGUE = 3
};

static struct gomp_team *
prepare_nested (struct gomp_thread *self, enum gomp_generator generator,
                void (*fn) (void *), void *data)
{
  struct gomp_task *task = self->task;
  struct gomp_team *team = gomp_team_in (&task->member->serial_team);
  gomp_prepare_initial (self, team, generator, fn, data);
  team->encountering = task;
  team->site = task->enter_site;
  team->members[0]->task.stack_depth = task->stack_depth + 1;
  return team;
}

static void
limit_threads (struct gomp_icvs *icvs, unsigned limit)
{
  if (limit)
    icvs->thread_limit
        = limit < GOMP_NO_THREAD_LIMIT ? limit : GOMP_NO_THREAD_LIMIT;
}

void
gomp_run_target_region (struct gomp_thread *self, void (*fn) (void *),
                        void *data, unsigned thread_limit)
{
  struct gomp_team *team
      = prepare_nested (self, GOMP_GENERATOR_TARGET, fn, data);
  limit_threads (&team->icvs, thread_limit);
  gomp_set_up_member (self, team->members[0], gomp_publish_team (team));
  gomp_on_target_begin ();
  gomp_run_body (self->task, fn, data);
  gomp_join_as_primary (self, team->members[0]);
  gomp_end_wait (self->task);
  gomp_on_target_end ();
  gomp_switch_region (self, team->encountering);
  gomp_retract_team (team);
  /* On libgomp a target region has workers of its own, which end with it.  */
  if (team->members[0]->active_team)
    gomp_park_workers (team->members[0]->active_team);
}

static void
begin_league_team (struct gomp_thread *self, void (*fn) (void *), void *data,
                   unsigned num, unsigned size, unsigned thread_limit)
{
  const struct gomp_task *task = self->task;
  struct gomp_team *team
      = prepare_nested (self, GOMP_GENERATOR_TEAMS, fn, data);
  team->league_size = size;
  team->team_num = num;
  team->icvs = task->icvs;
  team->allocator = task->member->allocator;
  team->partition = task->member->partition;
  limit_threads (&team->icvs,
                 thread_limit ? thread_limit
                              : (unsigned)gomp_settings.teams_thread_limit);

  uint32_t phase = gomp_publish_team (team);
  if (num == 0)
    gomp_on_teams_begin (self, team);
  gomp_set_up_member (self, team->members[0], phase);
}

static void
end_league_team (struct gomp_thread *self)
{
  struct gomp_team *team = self->task->member->team;
  gomp_join_as_primary (self, team->members[0]);
  gomp_switch_region (self, team->encountering);
  if (team->team_num + 1 == team->league_size)
    gomp_on_teams_end (self, team);
  gomp_retract_team (team);
}

/* Which teams SELF runs: all of them, except in the variant.  */

INLINE unsigned
first_team (struct gomp_thread *self, struct gomp_league_spec *spec)
{
  return GOMP_TSAN ? gomp_first_league_team (self, spec) : 0;
}

INLINE unsigned
next_team (struct gomp_thread *self, unsigned num)
{
  return GOMP_TSAN ? gomp_next_league_team (self, num) : num + 1;
}

void
GOMP_teams_reg (void (*fn) (void *), void *data, unsigned num_teams,
                unsigned thread_limit, unsigned flags UNUSED)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  if (!num_teams)
    num_teams = gomp_settings.num_teams ? gomp_settings.num_teams
                                        : DEFAULT_HOST_LEAGUE;
  struct gomp_league_spec spec = { fn, data, num_teams, thread_limit, false };
  for (unsigned num = first_team (self, &spec); num < num_teams;
       num = next_team (self, num))
    {
      begin_league_team (self, fn, data, num, num_teams, thread_limit);
      gomp_run_body (self->task, fn, data);
      end_league_team (self);
    }
}

/* Both bounds are 0 without a num_teams clause.  One team would show no race
   between teams.  */
INLINE unsigned
target_league_size (unsigned fewest, unsigned most)
{
  if (GOMP_TSAN && fewest < 2
      && (most ? most != 1 : gomp_settings.num_teams != 1))
    return 2;
  return fewest ? fewest : 1;
}

/* A target region's function calls this before each team's turn and after the
   last.  The teams have no function or frames but the target's.  */
EXPORT bool
GOMP_teams4 (unsigned fewest, unsigned most, unsigned thread_limit, bool first)
{
  struct gomp_thread *self = gomp_self ();
  const struct gomp_team *team = self->task->member->team;
  unsigned num, size;
  if (first)
    {
      struct gomp_league_spec spec
          = { team->fn, team->data, target_league_size (fewest, most),
              thread_limit, true };
      num = first_team (self, &spec);
      size = spec.size;
    }
  else
    {
      num = team->team_num;
      size = team->league_size;
      self->task->exit_frame = NULL;
      gomp_on_body_end ();
      end_league_team (self);
      num = next_team (self, num);
    }

  struct gomp_task *task = self->task;
  if (num == size)
    {
      gomp_leave (&task);
      return false;
    }
  const struct gomp_team *target = task->member->team;
  gomp_enter (task, task->exit_frame, GOMP_CALL_SITE);
  begin_league_team (self, target->fn, target->data, num, size, thread_limit);
  gomp_on_body_begin ();
  self->task->exit_frame = task->exit_frame;
  return true;
}

/* Before GCC 12 the host ran a target region as the only team.  */
EXPORT void
GOMP_teams (unsigned num_teams UNUSED, unsigned thread_limit)
{
  limit_threads (&gomp_self ()->task->icvs, thread_limit);
}
