/* Finding and describing regions and their members.  */

#include "regions.h"
#include "loop.h"

ompd_rc_t
native_open_region (space_t *space, gompd_id_t id, struct region_facts *facts)
{
  struct team_record team;
  TRY (load_team (space, id, &team));
  return identify_region (space, &team, facts);
}

ompd_rc_t
native_current_region (space_t *space, const struct thread_facts *thread,
                       struct region_facts *facts)
{
  struct thread_record record;
  TRY (reread_thread (space, thread, &record));
  /* At ompd_bp_parallel_begin and _end, the region is not the task's.  */
  if (record.announced_team)
    return native_open_region (space, record.announced_team, facts);

  struct team_record team;
  struct task_facts task;
  REQUIRE (record.task, ompd_rc_unavailable);
  TRY (identify_task (space, record.task, &task, &team));
  return identify_region (space, &team, facts);
}

ompd_rc_t
native_task_region (space_t *space, const struct task_facts *task,
                    struct region_facts *facts)
{
  struct view view;
  TRY (reread_view (space, task, &view));
  return identify_region (space, &view.team, facts);
}

ompd_rc_t
native_check_region (space_t *space, const struct region_facts *facts)
{
  struct team_record team;
  return reread_team (space, facts->self, &team);
}

static ompd_rc_t
describe_origin (space_t *space, const struct team_record *team,
                 gompd_parallel_info_t *info)
{
  struct view encountering;
  ompd_rc_t rc = view_task (space, team->encountering, &encountering);
  EXPECT (rc != ompd_rc_unavailable);
  TRY (rc);
  info->enclosing = encountering.team.address;
  info->encountering_task = team->encountering;
  info->encountering_thread = encountering.member.thread;
  info->function = team->function;
  info->site = team->site;
  return ompd_rc_ok;
}

ompd_rc_t
native_get_parallel_info (space_t *space, gompd_id_t parallel,
                          gompd_parallel_info_t *info)
{
  const struct target *target = &space->target;
  struct team_record team;
  struct team_state_record state;
  uint64_t league_size, team_num;
  TRY (load_team (space, parallel, &team));
  TRY (read_team_state (target, parallel, &state));
  TRY (read_path (space, PATH_league_size, parallel, &league_size));
  TRY (read_path (space, PATH_team_num, parallel, &team_num));

  gompd_parallel_info_t found = { .id = parallel,
                                  .generator = team.generator,
                                  .size = team.size,
                                  .level = team.level,
                                  .active_level = team.active_level,
                                  .league_size = league_size,
                                  .team_num = team_num,
                                  .cancelled = state.cancelled,
                                  .forked = team.forked };
  if (team.encountering)
    TRY (describe_origin (space, &team, &found));
  if (found.encountering_thread && state.resume_pc)
    {
      found.resume_pc = state.resume_pc;
      found.resume_sp = state.resume_sp;
      found.resume_fp = state.resume_fp;
      found.resume_record = state.resume;
    }
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
find_arrival (space_t *space, const struct view *member,
              const struct team_state_record *team, gompd_arrival_t *arrival)
{
  uint64_t wait = member->task.wait;
  *arrival
      = wait == GOMP_WAIT_JOIN ? gompd_arrival_closing : gompd_arrival_none;
  if (wait >= GOMP_WAIT_BARRIER && wait <= GOMP_WAIT_COPYPRIVATE
      && !team->cancelled)
    {
      struct member_state_record state;
      TRY (read_member_state (&space->target, member->member.address, &state));
      if (state.inner_phase == (team->inner_barrier & ~GOMP_BARRIER_ARRIVALS))
        *arrival = gompd_arrival_inner;
    }
  return ompd_rc_ok;
}

struct visitor
{
  gompd_member_visitor_t visit;
  void *data;
  struct team_state_record team;
};

static ompd_rc_t
visit_member (space_t *space, const struct view *member, void *data)
{
  const struct visitor *visitor = data;
  gompd_member_info_t info = { .thread_num = member->member.num,
                               .thread = member->member.thread,
                               .task = member->task.address };
  TRY (find_arrival (space, member, &visitor->team, &info.arrival));
  struct loop_record loop;
  TRY (load_loop (space, member, &loop));
  if (loop.kind != GOMP_LOOP_NONE)
    {
      info.loop = loop.workshare;
      info.first = loop.first;
      /* The thread may have stored its new FIRST but not yet its new LAST.  */
      info.last = loop.last < loop.first ? loop.first : loop.last;
    }
  return visitor->visit (&info, visitor->data);
}

ompd_rc_t
native_for_each_member (space_t *space, gompd_id_t parallel,
                        gompd_member_visitor_t visit, void *data)
{
  struct team_record team;
  struct visitor visitor = { .visit = visit, .data = data };
  TRY (load_team (space, parallel, &team));
  TRY (read_team_state (&space->target, parallel, &visitor.team));
  return walk_members (space, &team, visit_member, &visitor);
}

ompd_rc_t
native_get_team_request (space_t *space, gompd_id_t parallel,
                         gompd_team_request_t *result)
{
  static const gompd_shortfall_t shortfalls[] = {
    [GOMP_SHORTFALL_NONE] = gompd_shortfall_none,
    [GOMP_SHORTFALL_LEVELS] = gompd_shortfall_max_active_levels,
    [GOMP_SHORTFALL_DYNAMIC] = gompd_shortfall_dynamic,
    [GOMP_SHORTFALL_THREAD_LIMIT] = gompd_shortfall_thread_limit,
    [GOMP_SHORTFALL_RESOURCES] = gompd_shortfall_resources,
  };
  struct team_record team;
  struct request_record request;
  TRY (load_team (space, parallel, &team));
  TRY (read_request (&space->target, parallel, &request));
  EXPECT (request.requested >= team.size);
  REQUIRE (request.shortfall < COUNT_OF (shortfalls), ompd_rc_unavailable);
  *result
      = (gompd_team_request_t){ .requested = request.requested,
                                .by_clause = request.by_clause,
                                .shortfall = shortfalls[request.shortfall] };
  return ompd_rc_ok;
}

ompd_rc_t
native_for_each_divergence (space_t *space, gompd_id_t parallel,
                            gompd_divergence_visitor_t visit, void *data)
{
  struct team_record team;
  struct divergences_record list;
  TRY (load_team (space, parallel, &team));
  TRY (read_divergences (&space->target, parallel, &list));
  EXPECT (list.count <= GOMP_MAX_DIVERGENCES);

  SCOPED_CURSOR struct cursor notes
      = open_divergence_array (&space->target, list.first, list.count);
  while (notes.left)
    {
      struct divergence_record note;
      TRY (next_divergence (&notes, &note));
      EXPECT (note.num < team.size && note.count < team.size);
      TRY (visit (&(gompd_divergence_t){ .primary_site = note.primary_site,
                                         .site = note.site,
                                         .thread_num = note.num,
                                         .thread_count = note.count },
                  data));
    }
  return ompd_rc_ok;
}
