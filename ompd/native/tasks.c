/* Finding, listing and describing tasks and taskgroups.  */

#include "tasks.h"
#include "model.h"
#include "ompd/cycle.h"

/* A walk through all tasks remembers 2**MEMBER_CACHE_BITS members, or it would
   need three reads for each task rather than one for hundreds.  */
#define MEMBER_CACHE_BITS 8

static const gompd_task_status_t statuses[] = {
  [GOMP_TASK_BLOCKED] = gompd_task_blocked,
  [GOMP_TASK_QUEUED] = gompd_task_queued,
  [GOMP_TASK_STARTED] = gompd_task_started,
  [GOMP_TASK_DETACHED] = gompd_task_detached,
  [GOMP_TASK_FINISHED] = gompd_task_finished,
};

ompd_rc_t
native_open_task (space_t *space, gompd_id_t id, struct task_facts *facts)
{
  REQUIRE (id, ompd_rc_unavailable);
  return identify_task (space, id, facts, NULL);
}

ompd_rc_t
native_current_task (space_t *space, const struct thread_facts *thread,
                     struct task_facts *facts)
{
  struct thread_record record;
  TRY (reread_thread (space, thread, &record));
  return native_open_task (space, record.task, facts);
}

ompd_rc_t
native_member_task (space_t *space, const struct region_facts *region,
                    int64_t num, struct task_facts *facts)
{
  struct team_record team;
  struct member_record member;
  TRY (reread_member (space, region, num, &team, &member));
  *facts = implicit_facts (member.task, &team);
  return ompd_rc_ok;
}

/* Like reread_view, with fewer reads.  The frames and the scheduler are zeroed
   unless the task is on a stack.  */
static ompd_rc_t
reread_task (space_t *space, const struct task_facts *facts,
             struct task_record *task)
{
  TRY (read_task (&space->target, facts->self.address, task));
  bool current = task->generation == facts->self.generation;
  if (!facts->team)
    {
      REQUIRE (current && task->status != GOMP_TASK_FREE
                   && task->status != GOMP_TASK_FINISHED,
               ompd_rc_stale_handle);
      current = task->status == GOMP_TASK_STARTED;
    }
  /* A region cannot end while the body of one of its implicit tasks runs.  */
  else if (!current || !(task->exit_frame || task->enter_frame)
           || task->wait == GOMP_WAIT_JOIN)
    {
      struct team_record team;
      TRY (reread_team (space, implicit_task_region (facts), &team));
    }
  if (!current)
    task->exit_frame = task->enter_frame = task->scheduler = 0;
  return ompd_rc_ok;
}

ompd_rc_t
native_check_task (space_t *space, const struct task_facts *facts)
{
  struct task_record task;
  return reread_task (space, facts, &task);
}

ompd_rc_t
native_generating_task (space_t *space, const struct task_facts *task,
                        struct task_facts *facts)
{
  struct task_record record;
  TRY (reread_task (space, task, &record));
  return native_open_task (space, record.parent, facts);
}

ompd_rc_t
native_scheduling_task (space_t *space, const struct task_facts *task,
                        struct task_facts *facts)
{
  struct task_record record;
  TRY (reread_task (space, task, &record));
  return native_open_task (space, record.scheduler, facts);
}

ompd_rc_t
native_task_frames (space_t *space, const struct task_facts *task,
                    ompd_addr_t *exit_frame, ompd_addr_t *enter_frame)
{
  struct task_record record;
  TRY (reread_task (space, task, &record));
  *exit_frame = record.exit_frame;
  *enter_frame = record.enter_frame;
  return ompd_rc_ok;
}

static uint32_t
public_flags (uint64_t flags)
{
  return (flags & GOMP_TASK_IMPLICIT ? gompd_task_implicit : 0)
         | (flags & GOMP_TASK_FINAL ? gompd_task_final : 0)
         | (flags & GOMP_TASK_UNDEFERRED ? gompd_task_undeferred : 0)
         | (flags & GOMP_TASK_HAS_EVENT ? gompd_task_has_event : 0)
         | (flags & GOMP_TASK_TASKLOOP ? gompd_task_taskloop : 0)
         | (flags & GOMP_TASK_TARGET ? gompd_task_target : 0);
}

/* The part that implicit and explicit tasks share.  */
static gompd_task_info_t
describe_task (const struct task_record *task,
               const struct member_record *member, gompd_task_status_t status)
{
  gompd_task_info_t info = { .id = task->address,
                             .status = status,
                             .flags = public_flags (task->flags),
                             .parallel = member->team,
                             .thread = member->thread,
                             .thread_num = member->num };
  if (status == gompd_task_started)
    {
      info.exit_frame = task->exit_frame;
      info.enter_frame = task->enter_frame;
      info.enter_site = task->enter_frame ? task->enter_site : 0;
    }
  return info;
}

static gompd_task_info_t
describe_implicit (const struct view *view)
{
  gompd_task_info_t info
      = describe_task (&view->task, &view->member,
                       view->set_up ? gompd_task_started : gompd_task_queued);
  info.function = view->team.function;
  info.parent = view->team.encountering;
  info.site = view->team.encountering ? view->team.site : 0;
  return info;
}

/* Pass from *GROUP out through the taskgroups that TASK has opened.  */
static ompd_rc_t
skip_own_groups (const space_t *space, ompd_addr_t task, gompd_id_t *group)
{
  for (struct cycle_check chain = { 0 }; *group;)
    {
      struct taskgroup_record record;
      TRY (follow (&chain, *group));
      TRY (read_taskgroup (&space->target, *group, &record));
      if (record.owner != task)
        break;
      *group = record.outer;
    }
  return ompd_rc_ok;
}

/* Set *COUNT to the number of other tasks that TASK's record stands for.  */
static ompd_rc_t
count_followers (const struct target *target, const struct task_record *task,
                 uint64_t *count)
{
  if (!(task->flags & GOMP_TASK_TASKLOOP) || !task->extra)
    return ompd_rc_ok;
  struct extra_record extra;
  struct range_record range = { 0 };
  TRY (read_extra (target, task->extra, &extra));
  if (extra.has_range)
    TRY (read_range (target, extra.links, &range));
  /* A 32-bit target stores each bound in two halves.  */
  if (range.first < range.last)
    *count = range.last - range.first - 1;
  return ompd_rc_ok;
}

static ompd_rc_t
describe_explicit (const space_t *space, const struct task_record *task,
                   const struct member_record *member, gompd_task_info_t *info)
{
  uint64_t status;
  TRY (find_status (space, task, &status));
  *info = describe_task (task, member, statuses[status]);
  info->function = task->function;
  info->parent = task->parent;
  info->site = task->site;
  if (status == GOMP_TASK_FINISHED)
    return ompd_rc_ok;
  info->taskgroup = task->group;
  TRY (count_followers (&space->target, task, &info->followers));
  if (status != GOMP_TASK_STARTED)
    return ompd_rc_ok;
  info->scheduler = task->scheduler;
  return skip_own_groups (space, task->address, &info->taskgroup);
}

ompd_rc_t
native_get_task_info (space_t *space, gompd_id_t task, gompd_task_info_t *info)
{
  struct view view;
  gompd_task_info_t found;
  TRY (view_task (space, task, &view));
  if (is_implicit (&view.task))
    found = describe_implicit (&view);
  else
    TRY (describe_explicit (space, &view.task, &view.member, &found));
  *info = found;
  return ompd_rc_ok;
}

/* A member that tasks belong to, and whether its region goes on.  */
struct known_member
{
  struct member_record member;
  bool live;
};

struct walk
{
  space_t *space;
  gompd_task_visitor_t visit;
  void *data;
  struct known_member members[1 << MEMBER_CACHE_BITS];
};

static ompd_rc_t
visit_task (struct walk *walk, const struct task_record *task)
{
  EXPECT (task->status <= GOMP_TASK_FINISHED && !is_implicit (task)
          && task->member);
  struct known_member *known
      = &walk->members[gomp_hash (task->member, MEMBER_CACHE_BITS)];
  if (known->member.address != task->member)
    {
      struct view view;
      ompd_rc_t rc = view_task (walk->space, task->address, &view);
      if (rc != ompd_rc_unavailable)
        TRY (rc);
      known->member.address = task->member;
      known->live = rc == ompd_rc_ok;
      if (known->live)
        known->member = view.member;
    }
  if (!known->live)
    return ompd_rc_ok;
  gompd_task_info_t info;
  TRY (describe_explicit (walk->space, task, &known->member, &info));
  return walk->visit (&info, walk->data);
}

static ompd_rc_t
visit_slab (struct walk *walk, const struct slab_record *slab)
{
  SCOPED_CURSOR struct cursor tasks
      = open_task_array (&walk->space->target, slab->records, slab->used);
  while (tasks.left)
    {
      struct task_record task;
      TRY (next_task (&tasks, &task));
      if (task.status != GOMP_TASK_FREE)
        TRY (visit_task (walk, &task));
    }
  return ompd_rc_ok;
}

ompd_rc_t
native_for_each_task (space_t *space, gompd_task_visitor_t visit, void *data)
{
  struct roots_record roots;
  TRY (load_roots (space, &roots));

  struct walk walk = { .space = space, .visit = visit, .data = data };
  struct cycle_check chain = { 0 };
  uint64_t room = MAX_TASKS;
  for (struct slab_record slab = { .next = roots.task_slabs }; slab.next;)
    {
      TRY (follow (&chain, slab.next));
      TRY (read_slab (&space->target, slab.next, &slab));
      EXPECT (slab.used <= room);
      room -= slab.used;
      TRY (visit_slab (&walk, &slab));
    }
  return ompd_rc_ok;
}

ompd_rc_t
native_get_taskgroup_info (space_t *space, gompd_id_t taskgroup,
                           gompd_taskgroup_info_t *info)
{
  struct taskgroup_record group;
  TRY (read_taskgroup (&space->target, taskgroup, &group));
  *info = (gompd_taskgroup_info_t){ .id = taskgroup,
                                    .outer = group.outer,
                                    .owner = group.owner,
                                    .cancelled = group.cancelled };
  return ompd_rc_ok;
}
