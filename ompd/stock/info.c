/* Describing threads, regions, tasks and dependences by their ids.  */

#include "info.h"
#include "activity.h"
#include "census.h"

/* How many of its predecessors' dependences we compare with a task's.  */
#define MAX_COMPARISONS 65536

static ompd_rc_t
describe_stock_thread (space_t *space, struct thread *thread,
                       gompd_thread_info_t *info)
{
  struct activity activity;
  TRY (find_activity (space, thread, &activity));
  *info = (gompd_thread_info_t){ .id = thread->record.address,
                                 .lwp = thread->native.lwp,
                                 .pthread = thread->native.pthread,
                                 .is_worker = thread->home_num != 0,
                                 .state = activity.state,
                                 .wait_id = activity.object };
  if (thread->region)
    {
      info->task = thread->task;
      info->parallel = thread->region->id;
      info->thread_num = thread->record.num;
    }
  return ompd_rc_ok;
}

ompd_rc_t
stock_get_thread_info (space_t *space, gompd_id_t id,
                       gompd_thread_info_t *info)
{
  USE_MODEL (space);
  struct thread *thread;
  TRY (load_thread (space, id, &thread));
  return describe_stock_thread (space, thread, info);
}

struct visitor
{
  gompd_thread_visitor_t visit;
  void *data;
};

static ompd_rc_t
visit_thread (space_t *space, struct thread *thread, void *data)
{
  const struct visitor *visitor = data;
  gompd_thread_info_t info;
  TRY (describe_stock_thread (space, thread, &info));
  return visitor->visit (&info, visitor->data);
}

ompd_rc_t
stock_for_each_thread (space_t *space, gompd_thread_visitor_t visit,
                       void *data)
{
  USE_MODEL (space);
  return walk_stock_threads (space, visit_thread,
                             &(struct visitor){ visit, data });
}

ompd_rc_t
stock_get_parallel_info (space_t *space, gompd_id_t id,
                         gompd_parallel_info_t *info)
{
  USE_MODEL (space);
  struct region *region;
  struct thread *primary;
  TRY (load_region (space, id, &region));
  TRY (load_stock_member (space, region, 0, &primary));
  *info = (gompd_parallel_info_t){
    .id = id,
    .generator
    = region->level ? ompd_generator_parallel : ompd_generator_program,
    .size = region->size,
    .level = region->level,
    .active_level = region->active_level,
    .cancelled = is_cancelled (&space->target, region),
  };
  if (primary && HAS_FIELD (&space->target, thread, team_num))
    {
      info->league_size = primary->record.last_team_num + 1;
      info->team_num = primary->record.team_num;
    }
  if (region->outer)
    {
      info->enclosing = region->outer->id;
      info->encountering_task = region->encountering;
      info->encountering_thread = primary ? region->primary : 0;
    }
  return ompd_rc_ok;
}

ompd_rc_t
stock_for_each_member (space_t *space, gompd_id_t id,
                       gompd_member_visitor_t visit, void *data)
{
  USE_MODEL (space);
  struct region *region;
  TRY (load_region (space, id, &region));
  TRY (find_arrivals (space, region));
  for (uint32_t num = 0; num < region->size; num++)
    {
      const struct thread *thread = region->members[num];
      gompd_member_info_t info
          = { .thread_num = num,
              .thread = thread ? thread->record.address : 0,
              .task = implicit_task (&space->target, region, num),
              .arrival = arrival_of (region, num) };
      /* A team keeps its last workshare, but a thread alone has one only while
         it is in a loop.  */
      if (thread && !thread->record.team)
        info.loop = thread->record.workshare;
      TRY (visit (&info, data));
    }
  return ompd_rc_ok;
}

/* Add to the gompd_progress_t at DATA what THREAD has done.  */
static ompd_rc_t
add_progress (space_t *space, struct thread *thread, void *data)
{
  const struct target *target = &space->target;
  const struct thread_record *record = &thread->record;
  gompd_progress_t *progress = data;
  if (!thread->region)
    return ompd_rc_ok;
  if (thread->home_num == 0 && record->pool)
    {
      /* The dock has opened once for each region that had workers.  */
      struct pool_record pool;
      uint64_t generation = 0;
      TRY (read_pool (target, record->pool, &pool));
      if (pool.size != 0)
        TRY (read_integer (target, pool.dock, 4, &generation));
      generation /= generation_step (target);
      progress->regions += generation - (generation && record->active_level);
    }
  if (record->num == 0)
    progress->barriers
        += thread->region->team.generation / generation_step (target);
  progress->tasks += thread->region->team.task_count + thread->task;
  progress->chunks += record->static_chunks + record->workshare;
  struct workshare_record workshare;
  /* It is freed just before the thread's link to it is cleared.  */
  if (read_workshare (target, record->workshare, &workshare) == ompd_rc_ok)
    progress->chunks += workshare.next;
  return ompd_rc_ok;
}

ompd_rc_t
stock_get_progress (space_t *space, gompd_progress_t *progress)
{
  USE_MODEL (space);
  *progress = (gompd_progress_t){ 0 };
  return walk_stock_threads (space, add_progress, progress);
}

static ompd_rc_t
describe_implicit (space_t *space, const struct region *region, uint32_t num,
                   gompd_task_info_t *info)
{
  struct thread *thread;
  TRY (load_stock_member (space, region, num, &thread));
  bool has_started = num == 0 || (thread && !thread->is_idle);
  *info = (gompd_task_info_t){
    .id = implicit_task (&space->target, region, num),
    .status = has_started ? gompd_task_started : gompd_task_queued,
    .flags = gompd_task_implicit,
    .parent = region->encountering,
    .parallel = region->id,
    .thread = thread ? thread->record.address : 0,
    .thread_num = num,
  };
  return ompd_rc_ok;
}

static gompd_task_info_t
describe_explicit (const struct task *task)
{
  /* Tasks are tied, so a parent is still on the thread that created this.  */
  const struct task *host
      = task->kind == TASK_NOT_STARTED && task->parent ? task->parent : task;
  return (gompd_task_info_t){
    .id = task->id,
    .status = task->status,
    .flags = task->flags,
    .function = task->function,
    .parent = task->parent ? task->parent->id : 0,
    .parallel = task->region->id,
    .thread = host->thread ? host->thread->record.address : 0,
    .thread_num = host->thread ? host->thread_num : 0,
    .taskgroup = task->group,
    .scheduler = task->scheduler ? task->scheduler->id : 0,
  };
}

ompd_rc_t
stock_get_task_info (space_t *space, gompd_id_t id, gompd_task_info_t *info)
{
  USE_MODEL (space);
  /* A debugger asks about the implicit task of the thread that has stopped at
     every breakpoint, and that needs no census.  */
  const struct map *implicit_tasks = &space->stock->model.implicit_tasks;
  uint32_t num;
  if (!kept (implicit_tasks, id))
    TRY (take_census (space));
  const struct region *region = kept (implicit_tasks, id);
  if (region && is_implicit_task (&space->target, region, id, &num))
    return describe_implicit (space, region, num, info);
  struct task *task;
  TRY (load_stock_task (space, id, &task));
  *info = describe_explicit (task);
  return ompd_rc_ok;
}

ompd_rc_t
stock_for_each_task (space_t *space, gompd_task_visitor_t visit, void *data)
{
  USE_MODEL (space);
  TRY (take_census (space));
  for (const struct task *task = space->stock->model.first_task; task;
       task = task->next)
    if (task->is_read && !(task->flags & gompd_task_implicit))
      {
        gompd_task_info_t info = describe_explicit (task);
        TRY (visit (&info, data));
      }
  return ompd_rc_ok;
}

ompd_rc_t
stock_get_taskgroup_info (space_t *space, gompd_id_t id,
                          gompd_taskgroup_info_t *info)
{
  struct taskgroup_record group;
  TRY (read_taskgroup (&space->target, id, &group));
  *info = (gompd_taskgroup_info_t){ .id = id,
                                    .outer = group.outer,
                                    .cancelled = group.cancelled };
  return ompd_rc_ok;
}

static ompd_rc_t
open_dependences (const struct target *target, const struct task *task,
                  struct cursor *cursor)
{
  struct task_record record;
  TRY (read_task (target, task->id, &record));
  EXPECT (record.dependence_count <= MAX_LIST_LENGTH);
  *cursor = open_dependence_array (target, record.dependences,
                                   record.dependence_count);
  return ompd_rc_ok;
}

/* Set *BLOCKER to a predecessor of TASK that stands in the way of its
   dependence OWN, or to 0.  Each comparison uses up some of *BUDGET.  */
static ompd_rc_t
find_blocker (const struct target *target, const struct task *task,
              const struct dependence_record *own, size_t *budget,
              gompd_id_t *blocker)
{
  for (const struct predecessor *link = task->predecessors;
       link && *budget && !*blocker; link = link->next)
    {
      SCOPED_CURSOR struct cursor others = { 0 };
      TRY (open_dependences (target, link->task, &others));
      for (; others.left && *budget && !*blocker; --*budget)
        {
          /* The location 0 is omp_all_memory.  */
          struct dependence_record other;
          TRY (next_dependence (&others, &other));
          if ((other.location == own->location || !other.location
               || !own->location)
              && (other.kind != own->kind || own->kind == 0))
            *blocker = link->task->id;
        }
    }
  return ompd_rc_ok;
}

ompd_rc_t
stock_for_each_dependence (space_t *space, gompd_id_t id,
                           gompd_dependence_visitor_t visit, void *data)
{
  static const gompd_depend_kind_t kinds[]
      = { gompd_depend_out, gompd_depend_in, gompd_depend_inoutset };
  USE_MODEL (space);
  struct task *task;
  TRY (load_stock_task (space, id, &task));
  SCOPED_CURSOR struct cursor items = { 0 };
  if (!(task->flags & gompd_task_implicit))
    TRY (open_dependences (&space->target, task, &items));
  for (size_t budget = MAX_COMPARISONS; items.left;)
    {
      struct dependence_record own;
      TRY (next_dependence (&items, &own));
      EXPECT (own.kind < COUNT_OF (kinds));
      gompd_dependence_t dependence
          = { .task = id, .address = own.location, .kind = kinds[own.kind] };
      if (task->status == gompd_task_blocked)
        TRY (find_blocker (&space->target, task, &own, &budget,
                           &dependence.blocker));
      dependence.granted = !dependence.blocker && budget;
      TRY (visit (&dependence, data));
    }
  return ompd_rc_ok;
}
