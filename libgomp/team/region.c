/* Initial regions, and the repair of a team whose last region went wrong.  */

#include "team/region.h"
#include "sync/barrier.h"
#include "team/team.h"
#include "team/workshare.h"

void
gomp_prepare_initial (struct gomp_thread *self, struct gomp_team *team,
                      enum gomp_generator generator, void (*fn) (void *),
                      void *data)
{
  gomp_prepare_team (self, team, fn, data);
  team->generator = generator;
  team->level = team->active_level = 0;
  team->initial = team;
  team->group = NULL;
  team->icvs = gomp_settings.initial;
  team->allocator = gomp_settings.default_allocator;
  team->partition = (struct gomp_partition){ 0, gomp_settings.num_places };
  team->requested = 1;
  team->by_clause = false;
  team->shortfall = GOMP_SHORTFALL_NONE;
  team->league_size = 1;
  team->team_num = 0;
}

void
gomp_begin_program_region (struct gomp_thread *self)
{
  struct gomp_team *team = gomp_new_team ();
  gomp_prepare_initial (self, team, GOMP_GENERATOR_PROGRAM, NULL, NULL);
  team->encountering = NULL;
  team->site = NULL;
  team->members[0]->task.stack_depth = 0;
  gomp_set_up_member (self, team->members[0], gomp_publish_team (team));
}

void
gomp_recover_team (struct gomp_team *team)
{
  store_relaxed (&team->cancelled, false);
  gomp_reset_barrier (team, gomp_team_capacity (team));
  gomp_skip_workshares (team);
}
