/* Teams that are smaller than the program asked for, or out of step.  */

#include "inspect/findings/teams.h"

#include <inttypes.h>

#include "inspect/views/words.h"
#include "inspect/waits/openmp.h"

struct short_team
{
  const struct region *region;
  gompd_team_request_t request;
  const char *reason;
};

/* Whether THREAD, a member of a team, may be waiting for one that the team
   lacks: others wait for it, or it sleeps outside OpenMP.  */
static bool
seems_held_up (const struct thread *thread)
{
  return thread->is_root || (thread->wait->kind && !waits_in_openmp (thread));
}

static const char *
reason_for (struct runtime *runtime, const struct region *region,
            gompd_shortfall_t shortfall)
{
  switch (shortfall)
    {
    case gompd_shortfall_max_active_levels:
      /* A team of one leaves the active level where the limit has it.  */
      return SAY (runtime->target,
                  "max-active-levels is %u; see OMP_MAX_ACTIVE_LEVELS",
                  region->info.active_level);
    case gompd_shortfall_dynamic:
      return "the runtime may adjust the number; see OMP_DYNAMIC";
    case gompd_shortfall_thread_limit:
      return "of the thread limit; see OMP_THREAD_LIMIT";
    default:
      return "no more threads could be created";
    }
}

/* Whether a finding says why the program is stuck, whatever its teams' sizes.
 */
static bool
is_explained (const struct inspect_target *target)
{
  FOR_EACH (struct finding, finding, target->state.snapshot->findings)
    if (finding->kind != KIND_WAITING && finding->kind != KIND_WARNING
        && finding->cause != CAUSE_ALL_ASLEEP)
      return true;
  return false;
}

/* One stop cannot tell a thread that polls from one that computes.  So a team
   whose size the program has spelled out is named unless all is explained, and
   any other only if it seems to be held up.  */
void
find_short_teams (struct inspect_target *target)
{
  if (is_explained (target))
    return;
  struct arena *arena = &target->state.arena;
  struct map by_construct = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      struct region *region = thread->omp ? thread->omp->region : NULL;
      gompd_team_request_t request;
      if (!region || !region->info.level
          || (waits_in_openmp (thread) && !thread->is_root)
          || gompd_get_team_request (region->runtime->space, region->info.id,
                                     &request)
                 != ompd_rc_ok
          || request.shortfall == gompd_shortfall_none
          || !(request.by_clause || seems_held_up (thread)))
        continue;
      struct finding *finding = map_get (&by_construct, region->info.function);
      if (!finding)
        {
          struct short_team *team = NEW (arena, struct short_team);
          *team = (struct short_team){ region, request,
                                       reason_for (region->runtime, region,
                                                   request.shortfall) };
          finding = add_finding (target, CAUSE_SHORT_TEAM);
          finding->facts = team;
          finding->advice
              = "Code that counts on the number of threads that it "
                "asked for may wait for ever.";
          map_put (arena, &by_construct, region->info.function, finding);
        }
      PUSH (arena, finding->threads, thread);
    }
}

const char *
say_short_team (struct inspect_target *target, const struct finding *finding)
{
  const struct short_team *team = finding->facts;
  return SAY (target, "the %s asked for %u threads and got %u, because %s",
              region_name (team->region), team->request.requested,
              team->region->info.size, team->reason);
}

struct divergences
{
  struct arena *arena;
  gompd_divergence_t *items;
  size_t count;
};

static ompd_rc_t
visit_divergence (const gompd_divergence_t *divergence, void *data)
{
  struct divergences *all = data;
  PUSH (all->arena, *all, *divergence);
  return ompd_rc_ok;
}

const struct divergences *
read_divergences (struct region *region)
{
  struct arena *arena = &region->runtime->target->state.arena;
  struct divergences *all = NEW (arena, struct divergences);
  all->arena = arena;
  gompd_for_each_divergence (region->runtime->space, region->info.id,
                             visit_divergence, all);
  return all;
}

/* Where the barrier is whose call returns to SITE.  */
static const struct location *
barrier_at (struct region *region, uint64_t site)
{
  struct inspect_target *target = region->runtime->target;
  /* After a tail call, the body's directive is the best there is.  */
  return site && is_users_code (target, site - 1)
             ? code_at (target, site - 1)->items
             : construct_at (region->runtime, region->info.function,
                             region->info.site);
}

static const char *
member_name (struct region *region, uint32_t number)
{
  struct inspect_target *target = region->runtime->target;
  struct thread *thread
      = number < region->members.count
            ? thread_of (region->runtime, region->members.items[number].thread)
            : NULL;
  return thread ? thread_name (target, thread, thread->label) : "one thread";
}

const char *
say_divergence (struct region *region, const struct divergences *all)
{
  struct inspect_target *target = region->runtime->target;
  struct arena *arena = &target->state.arena;
  for (size_t i = 0; i < all->count; i++)
    {
      const gompd_divergence_t *at = &all->items[i];
      const struct location *primary = barrier_at (region, at->primary_site);
      const struct location *other = barrier_at (region, at->site);
      /* The optimizer makes copies of calls.  */
      if (primary->function == other->function && primary->file == other->file
          && primary->line == other->line)
        continue;
      bool primary_alone = at->thread_count + 1 == region->info.size;
      const char *who
          = member_name (region, primary_alone ? 0 : at->thread_num);
      return SAY (target,
                  "; the team likely first fell out of step when %s %s met "
                  "the barrier or "
                  "worksharing construct in %s, and %s met that in %s",
                  who,
                  primary_alone || at->thread_count == 1
                      ? "alone"
                      : SAY (target, "and %u more", at->thread_count - 1),
                  format_location (arena, primary_alone ? primary : other),
                  primary_alone ? "the rest" : member_name (region, 0),
                  format_location (arena, primary_alone ? other : primary));
    }
  return "";
}
