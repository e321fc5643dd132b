/* From the runtime's records to threads, regions and tasks.  */

#include "model.h"

static struct membership *
cached_membership (space_t *space, ompd_addr_t task)
{
  return &space->native->cache
              .memberships[gomp_hash (task, MEMBERSHIP_CACHE_BITS)];
}

static struct identity
region_identity (const struct team_record *team)
{
  return (struct identity){ team->address, team->generation };
}

static bool
is_known (const space_t *space, struct identity region,
          struct region_facts *facts)
{
  const struct region_facts *known = space->native->cache.regions;
  for (int i = 0; i < REGION_CACHE_SIZE; i++)
    if (known[i].self.address == region.address
        && known[i].self.generation == region.generation)
      {
        *facts = known[i];
        return true;
      }
  return false;
}

static ompd_rc_t
load_member_at (space_t *space, ompd_addr_t address,
                struct member_record *member)
{
  TRY (read_member (&space->target, address, member));
  EXPECT (member->team);
  *cached_membership (space, member->task)
      = (struct membership){ member->task, member->team, member->num };
  return ompd_rc_ok;
}

ompd_rc_t
load_team (space_t *space, ompd_addr_t address, struct team_record *team)
{
  TRY (read_team (&space->target, address, team));
  REQUIRE (is_live (team->generation), ompd_rc_unavailable);
  EXPECT (team->size >= 1 && team->size <= MAX_THREADS
          && team->generator <= GOMP_GENERATOR_TARGET);
  return ompd_rc_ok;
}

/* Load the team at ADDRESS, if its member NUM takes part.  */
static ompd_rc_t
load_team_of (space_t *space, ompd_addr_t address, uint64_t num,
              struct team_record *team)
{
  TRY (load_team (space, address, team));
  REQUIRE (num < team->size, ompd_rc_unavailable);
  return ompd_rc_ok;
}

ompd_rc_t
load_member (space_t *space, const struct team_record *team, uint64_t num,
             struct member_record *member)
{
  int width = space->target.pointer_size;
  ompd_addr_t address;
  TRY (read_integer (&space->target, team->members + num * width, width,
                     &address));
  TRY (load_member_at (space, address, member));
  EXPECT (member->team == team->address && member->num == num);
  return ompd_rc_ok;
}

static ompd_rc_t
load_task (space_t *space, ompd_addr_t address, struct task_record *task)
{
  TRY (read_task (&space->target, address, task));
  if (is_implicit (task))
    EXPECT (task->member + OFFSET_OF (&space->target, member, task)
            == address);
  else
    {
      REQUIRE (task->status != GOMP_TASK_FREE, ompd_rc_unavailable);
      EXPECT (task->status <= GOMP_TASK_FINISHED);
    }
  return ompd_rc_ok;
}

ompd_rc_t
find_status (const space_t *space, const struct task_record *task,
             uint64_t *status)
{
  *status = task->status;
  if (task->status == GOMP_TASK_DETACHED)
    {
      struct extra_record extra;
      TRY (read_extra (&space->target, task->extra, &extra));
      if (!(extra.event_holds & GOMP_HOLD_EVENT))
        *status = GOMP_TASK_FINISHED;
    }
  return ompd_rc_ok;
}

/* A member's implicit task keeps its values from the team's previous region
   until its thread sets it up.  Replace those by a task's that has yet to
   start.  */
static void
complete_view (struct view *view)
{
  struct task_record *task = &view->task;
  view->set_up
      = !is_implicit (task) || task->generation == view->team.generation;
  if (!view->set_up)
    *task = (struct task_record){ .address = task->address,
                                  .generation = view->team.generation,
                                  .flags = task->flags,
                                  .member = task->member,
                                  .icvs = view->team.icvs };
}

ompd_rc_t
view_task (space_t *space, ompd_addr_t address, struct view *view)
{
  TRY (load_task (space, address, &view->task));
  TRY (load_member_at (space, view->task.member, &view->member));
  TRY (load_team_of (space, view->member.team, view->member.num, &view->team));
  complete_view (view);
  return ompd_rc_ok;
}

ompd_rc_t
walk_members (space_t *space, const struct team_record *team,
              ompd_rc_t (*visit) (space_t *, const struct view *, void *),
              void *data)
{
  struct view view = { .team = *team };
  SCOPED_CURSOR struct cursor members = open_cursor (
      &space->target, team->members, space->target.pointer_size, team->size);
  for (uint64_t num = 0; num < team->size; num++)
    {
      ompd_addr_t address;
      TRY (next_integer (&members, &address));
      TRY (load_member_at (space, address, &view.member));
      EXPECT (view.member.team == team->address && view.member.num == num);
      TRY (load_task (space, view.member.task, &view.task));
      EXPECT (is_implicit (&view.task));
      complete_view (&view);
      TRY (visit (space, &view, data));
    }
  return ompd_rc_ok;
}

struct task_facts
implicit_facts (ompd_addr_t task, const struct team_record *team)
{
  return (struct task_facts){ { task, team->generation },
                              team->function,
                              team->address };
}

/* A worker's record repeats the unchanging fields of its member record, which
   spares us a read of that.  */
static void
note_membership (space_t *space, const struct thread_record *thread)
{
  ompd_addr_t task
      = thread->own_member + OFFSET_OF (&space->target, member, task);
  if (thread->own_member)
    *cached_membership (space, task)
        = (struct membership){ task, thread->own_team, thread->own_num };
}

/* Find the membership of the member at ADDRESS.  */
static ompd_rc_t
recall_membership (space_t *space, ompd_addr_t address,
                   struct membership *membership)
{
  ompd_addr_t task = address + OFFSET_OF (&space->target, member, task);
  struct member_record member;
  if (!task || cached_membership (space, task)->task != task)
    TRY (load_member_at (space, address, &member));
  *membership = *cached_membership (space, task);
  return ompd_rc_ok;
}

ompd_rc_t
load_running_task (space_t *space, const struct thread_record *thread,
                   struct running_task *running)
{
  struct view view;
  struct membership membership;
  REQUIRE (thread->task, ompd_rc_unavailable);
  TRY (load_task (space, thread->task, &view.task));
  note_membership (space, thread);
  TRY (recall_membership (space, view.task.member, &membership));

  /* A team that has workers is a parallel region, and cannot end while a task
     of a worker runs its body.  So the team need not be read.  */
  if (view.task.member == thread->own_member && view.task.exit_frame)
    *running = (struct running_task){ view.task, membership, true, true };
  else
    {
      TRY (load_team_of (space, membership.team, membership.num, &view.team));
      complete_view (&view);
      *running = (struct running_task){ view.task, membership, view.set_up,
                                        view.team.level != 0 };
    }
  return ompd_rc_ok;
}

ompd_rc_t
identify_task (space_t *space, ompd_addr_t address, struct task_facts *facts,
               struct team_record *team)
{
  /* A task that is known to be implicit need not be read at all.  */
  struct membership membership = *cached_membership (space, address);
  bool implicit = true;
  if (!address || membership.task != address)
    {
      struct task_record task;
      TRY (load_task (space, address, &task));
      implicit = is_implicit (&task);
      if (!implicit)
        {
          REQUIRE (task.status != GOMP_TASK_FINISHED, ompd_rc_unavailable);
          *facts = (struct task_facts){ { address, task.generation },
                                        task.function,
                                        0 };
          if (!team)
            return ompd_rc_ok;
        }
      TRY (recall_membership (space, task.member, &membership));
    }

  struct team_record unwanted;
  team = team ? team : &unwanted;
  TRY (load_team_of (space, membership.team, membership.num, team));
  if (implicit)
    *facts = implicit_facts (address, team);
  return ompd_rc_ok;
}

ompd_rc_t
identify_region (space_t *space, const struct team_record *team,
                 struct region_facts *facts)
{
  if (is_known (space, region_identity (team), facts))
    return ompd_rc_ok;
  *facts = (struct region_facts){ .self = region_identity (team),
                                  .size = team->size,
                                  .level = team->level,
                                  .active_level = team->active_level };
  if (team->encountering)
    {
      struct team_record outer;
      ompd_rc_t rc = identify_task (space, team->encountering,
                                    &facts->encountering, &outer);
      /* A region cannot outlast the task that met it.  */
      EXPECT (rc != ompd_rc_unavailable);
      TRY (rc);
      facts->enclosing = region_identity (&outer);
    }
  struct cache *cache = &space->native->cache;
  cache->regions[cache->regions_added++ % REGION_CACHE_SIZE] = *facts;
  return ompd_rc_ok;
}

ompd_rc_t
recall_region (space_t *space, struct identity region,
               struct region_facts *facts)
{
  if (is_known (space, region, facts))
    return ompd_rc_ok;
  struct team_record team;
  TRY (reread_team (space, region, &team));
  return identify_region (space, &team, facts);
}

ompd_rc_t
reread_thread (space_t *space, const struct thread_facts *facts,
               struct thread_record *thread)
{
  TRY (read_thread (&space->target, facts->self.address, thread));
  REQUIRE (thread->generation == facts->self.generation
               && thread->lwp == facts->lwp,
           ompd_rc_stale_handle);
  note_membership (space, thread);
  return ompd_rc_ok;
}

ompd_rc_t
reread_team (space_t *space, struct identity region, struct team_record *team)
{
  TRY (stale_if_unavailable (load_team (space, region.address, team)));
  REQUIRE (team->generation == region.generation, ompd_rc_stale_handle);
  return ompd_rc_ok;
}

ompd_rc_t
reread_view (space_t *space, const struct task_facts *facts, struct view *view)
{
  struct identity self = facts->self;
  TRY (stale_if_unavailable (view_task (space, self.address, view)));
  REQUIRE (view->task.generation == self.generation
               && (is_implicit (&view->task)
                   || view->task.status != GOMP_TASK_FINISHED),
           ompd_rc_stale_handle);
  return ompd_rc_ok;
}

ompd_rc_t
reread_member (space_t *space, const struct region_facts *region, int64_t num,
               struct team_record *team, struct member_record *member)
{
  TRY (reread_team (space, region->self, team));
  REQUIRE (num >= 0 && (uint64_t)num < team->size, ompd_rc_bad_input);
  return load_member (space, team, num, member);
}
