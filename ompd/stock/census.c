/* Finding all tasks.

   libgomp has no list of them.  We start from each thread's task and each
   team's queue, and follow every link: to a task's parent, its children, the
   tasks of its taskgroups, and those that depend on it.  That misses only a
   detached task whose parent has finished and that is in no taskgroup, with
   the tasks that it blocks.  */

#include "ompd/cycle.h"

#include "activity.h"
#include "census.h"

/* There is one node for each priority in use.  */
#define MAX_PRIORITIES 65536

/* One kind of ring: the field that links it, and whose it is.  */
struct ring
{
  struct region *region;
  struct field link;
  gompd_id_t taskgroup;
};

static ompd_rc_t
add_task (space_t *space, struct region *region, gompd_id_t id,
          struct task **result)
{
  struct model *model = &space->stock->model;
  struct task *task = *result = kept (&model->tasks, id);
  if (task)
    return ompd_rc_ok;
  EXPECT (id != 0);
  TRY (keep (space, sizeof *task, &task));
  TRY (map_add (&model->tasks, id, (uintptr_t)task));
  task->id = id;
  task->region = region;
  *(model->last_task ? &model->last_task->next : &model->first_task) = task;
  *result = model->last_task = task;
  return ompd_rc_ok;
}

static ompd_rc_t
add_ring (space_t *space, const struct ring *ring, ompd_addr_t first)
{
  const struct target *target = &space->target;
  uint64_t inset = HAS_FIELD (target, queue, tree) ? ring->link.offset : 0;
  struct cycle_check chain = { 0 };
  for (ompd_addr_t node = first; node;)
    {
      struct task *task;
      TRY (follow (&chain, node));
      TRY (add_task (space, ring->region, node - inset, &task));
      if (ring->taskgroup)
        task->group = ring->taskgroup;
      TRY (read_integer (target, task->id + ring->link.offset,
                         ring->link.width, &node));
      if (node == first)
        break;
    }
  return ompd_rc_ok;
}

static ompd_rc_t
add_queue (space_t *space, const struct ring *ring, ompd_addr_t address)
{
  struct queue_record queue;
  TRY (read_queue (&space->target, address, &queue));
  if (!queue.tree)
    return add_ring (space, ring, queue.ring);

  /* A splay tree may be as deep as it is large, so do not recurse.  */
  SCOPED ompd_addr_t *stack = NULL;
  size_t count = 0, capacity = 0, visited = 0;
  struct cycle_check chain = { 0 };
  for (ompd_addr_t node = queue.tree; node || count;)
    {
      struct priority_record priority;
      EXPECT (++visited <= MAX_PRIORITIES);
      node = node ? node : stack[--count];
      TRY (follow (&chain, node));
      TRY (read_priority (&space->target, node, &priority));
      TRY (add_ring (space, ring, priority.ring));
      TRY (make_room (&stack, sizeof *stack, count, &capacity));
      if (priority.right)
        stack[count++] = priority.right;
      node = priority.left;
    }
  return ompd_rc_ok;
}

static ompd_rc_t
add_taskgroups (space_t *space, struct region *region, gompd_id_t id)
{
  const struct target *target = &space->target;
  struct map *seen = &space->stock->model.taskgroups;
  for (struct taskgroup_record group = { .outer = id };
       group.outer && !kept (seen, group.outer);)
    {
      TRY (map_add (seen, group.outer, 1));
      TRY (read_taskgroup (target, group.outer, &group));
      struct ring ring
          = { region, FIELD_OF (target, task, next_in_group), group.address };
      TRY (add_queue (space, &ring, group.queue));
    }
  return ompd_rc_ok;
}

static ompd_rc_t
add_dependers (space_t *space, struct task *task, ompd_addr_t address)
{
  const struct target *target = &space->target;
  struct dependers_record dependers;
  TRY (read_dependers (target, address, &dependers));
  EXPECT (dependers.count <= MAX_TASKS);
  SCOPED_CURSOR struct cursor items = open_cursor (
      target, dependers.tasks, target->pointer_size, dependers.count);
  while (items.left)
    {
      uint64_t id;
      struct task *depender;
      struct predecessor *link;
      TRY (next_integer (&items, &id));
      TRY (add_task (space, task->region, id, &depender));
      TRY (keep (space, sizeof *link, &link));
      *link = (struct predecessor){ task, depender->predecessors };
      depender->predecessors = link;
    }
  return ompd_rc_ok;
}

/* Fill in TASK, an explicit one, from its RECORD.  */
static ompd_rc_t
describe_explicit (space_t *space, struct task *task,
                   const struct task_record *record)
{
  EXPECT (record->kind > TASK_IMPLICIT && record->kind <= TASK_DETACHED);
  bool is_deferred = record->kind != TASK_UNDEFERRED;
  bool is_blocked = record->dependence_count && record->unmet_dependences;
  task->status = record->kind == TASK_DETACHED      ? gompd_task_detached
                 : record->kind != TASK_NOT_STARTED ? gompd_task_started
                 : is_blocked                       ? gompd_task_blocked
                                                    : gompd_task_queued;
  task->function = is_deferred ? record->function : 0;
  task->flags = (record->is_final ? gompd_task_final : 0)
                | (is_deferred ? 0 : gompd_task_undeferred)
                | (record->event ? gompd_task_has_event : 0)
                | (is_deferred && !record->function ? gompd_task_target : 0);
  task->parent_waits = record->parent_waits;
  if (record->kind == TASK_NOT_STARTED)
    task->group = record->taskgroup;

  /* A parent that finishes clears its children's links to it, but not those of
     the blocked ones.  Their predecessors are their siblings.  */
  gompd_id_t parent;
  if (task->predecessors)
    task->parent = task->predecessors->task->parent;
  else if (record->parent || (!is_deferred && task->region->level == 0))
    {
      TRY (identify_stock_task (space, task->region, record->parent, &parent));
      TRY (add_task (space, task->region, parent, &task->parent));
    }
  if (task->parent && task->status == gompd_task_started)
    task->parent->started_children++;
  return record->dependers ? add_dependers (space, task, record->dependers)
                           : ompd_rc_ok;
}

/* Read TASK, and add all tasks that it leads to.  */
static ompd_rc_t
read_and_follow (space_t *space, struct task *task)
{
  const struct target *target = &space->target;
  struct region *region = task->region;
  struct task_record record = { 0 };
  ompd_addr_t address;
  TRY (locate_task (space, region, task->id, &address));
  if (address)
    {
      TRY (read_task (target, address, &record));
      TRY (map_add (&space->stock->model.tasks_by_record, address,
                    (uintptr_t)task));
    }
  task->kind = record.kind;
  task->current_group = record.taskgroup;
  if (is_implicit_task (target, region, task->id, &task->thread_num))
    {
      task->flags = gompd_task_implicit;
      task->status = gompd_task_started;
    }
  else
    TRY (describe_explicit (space, task, &record));
  task->is_read = true;
  if (!address || task->status == gompd_task_blocked)
    return ompd_rc_ok;
  struct ring children = { region, FIELD_OF (target, task, next_child), 0 };
  TRY (add_queue (space, &children, record.children));
  return add_taskgroups (space, region, record.taskgroup);
}

/* While a member is inside the runtime, its team's records may be half
   changed, and we make do with what we could read.  */
static ompd_rc_t
excuse (space_t *space, struct region *region, ompd_rc_t rc)
{
  if (!is_bad_data (rc))
    return rc;
  TRY (find_arrivals (space, region));
  return region->is_settled ? rc : ompd_rc_ok;
}

/* Call VISIT for the top task of THREAD in each region that it is in.  */
static ompd_rc_t
walk_stack (space_t *space, struct thread *thread, void *data)
{
  ompd_rc_t (*const *visit) (space_t *, struct task *) = data;
  struct region *region = thread->region;
  gompd_id_t id = thread->task;
  for (uint32_t num = thread->record.num; region;)
    {
      struct task *task;
      TRY (add_task (space, region, id, &task));
      task->thread = thread;
      task->thread_num = num;
      TRY ((*visit) (space, task));
      if (num != 0)
        break;
      id = region->encountering;
      num = region->outer_num;
      region = region->outer;
    }
  return ompd_rc_ok;
}

static ompd_rc_t
for_each_top_task (space_t *space,
                   ompd_rc_t (*visit) (space_t *, struct task *))
{
  return walk_stock_threads (space, walk_stack, &visit);
}

/* Add what only TOP, which is on top of a thread, leads to.  */
static ompd_rc_t
add_roots (space_t *space, struct task *top)
{
  const struct target *target = &space->target;
  struct region *region = top->region;
  struct task *task;
  if (top->thread->detached_child && top->id == top->thread->task)
    TRY (add_task (space, region, top->thread->detached_child, &task));
  TRY (add_task (space, region,
                 implicit_task (target, region, top->thread_num), &task));
  task->thread = top->thread;
  if (!region->team.address || region->has_queue)
    return ompd_rc_ok;
  region->has_queue = true;
  TRY (load_members (space, region));
  struct ring queued = { region, FIELD_OF (target, task, next_queued), 0 };
  return excuse (space, region,
                 add_queue (space, &queued, region->team.queue));
}

/* Whether the parent of TASK, which has started, is right below it on its
   stack.  A deferred task does not record that.  But a parent that is on top
   of no thread has been set aside for one of its descendants, and outside
   taskgroups for one of its children.  */
static bool
stands_on_parent (const struct task *task)
{
  const struct task *parent = task->parent;
  return parent && parent->is_read
         && (task->kind == TASK_UNDEFERRED
             || (!parent->thread && parent->status == gompd_task_started
                 && parent->started_children == 1
                 && (!parent->current_group || task->region->size == 1)
                 && task->region->is_settled));
}

/* Put the tasks that are known to be below TOP on its thread.  */
static ompd_rc_t
place_below (space_t *space, struct task *top)
{
  struct thread *thread = top->thread;
  if (!(top->flags & gompd_task_implicit))
    TRY (find_arrivals (space, top->region));
  for (struct task *task = top; !task->scheduler && stands_on_parent (task);
       task = task->parent)
    {
      task->scheduler = task->parent;
      task->scheduler_is_exact = true;
      task->parent->thread = thread;
      task->parent->thread_num = top->thread_num;
    }
  if (thread->detached_child && top->id == thread->task)
    {
      struct task *child
          = kept (&space->stock->model.tasks, thread->detached_child);
      child->status = gompd_task_detached;
    }
  return ompd_rc_ok;
}

/* Give each placed task that has no scheduler yet the implicit task of its
   thread, which is at the bottom of the stack.  */
static void
place_on_implicit_tasks (space_t *space)
{
  struct model *model = &space->stock->model;
  for (struct task *task = model->first_task; task; task = task->next)
    if (task->status == gompd_task_started && !task->thread
        && !(task->flags & gompd_task_implicit))
      task->region->has_unplaced_tasks = true;
  for (struct task *task = model->first_task; task; task = task->next)
    if (task->thread && !task->scheduler
        && !(task->flags & gompd_task_implicit))
      {
        task->scheduler
            = kept (&model->tasks, implicit_task (&space->target, task->region,
                                                  task->thread_num));
        task->scheduler_is_exact = task->scheduler == task->parent
                                   || !task->region->has_unplaced_tasks;
      }
}

/* Note TASK as what its parent, its region and its taskgroups wait for.  */
static ompd_rc_t
note_unfinished (space_t *space, struct task *task)
{
  struct map *unfinished = &space->stock->model.unfinished;
  if (task->kind == TASK_UNDEFERRED && task->parent)
    task->group = task->parent->current_group;
  TRY (map_add (unfinished, task->region->id, task->id));
  if (task->parent)
    TRY (map_add (unfinished, task->parent->id, task->id));
  if (task->parent && task->parent_waits)
    TRY (map_add (unfinished, dependences_of (task->parent->id), task->id));
  struct taskgroup_record group = { .outer = task->group };
  while (group.outer && !kept (unfinished, group.outer))
    {
      TRY (map_add (unfinished, group.outer, task->id));
      TRY (read_taskgroup (&space->target, group.outer, &group));
    }
  return ompd_rc_ok;
}

static ompd_rc_t
find_all_tasks (space_t *space)
{
  struct model *model = &space->stock->model;
  TRY (for_each_top_task (space, add_roots));
  for (struct task *task = model->first_task; task; task = task->next)
    TRY (excuse (space, task->region, read_and_follow (space, task)));
  TRY (for_each_top_task (space, place_below));
  place_on_implicit_tasks (space);
  for (struct task *task = model->first_task; task; task = task->next)
    if (task->is_read && !(task->flags & gompd_task_implicit))
      TRY (excuse (space, task->region, note_unfinished (space, task)));
  return ompd_rc_ok;
}

ompd_rc_t
take_census (space_t *space)
{
  struct model *model = &space->stock->model;
  if (!model->has_census)
    model->census_result = find_all_tasks (space);
  model->has_census = true;
  return model->census_result;
}

ompd_rc_t
load_stock_task (space_t *space, gompd_id_t id, struct task **task)
{
  TRY (take_census (space));
  *task = kept (&space->stock->model.tasks, id);
  return *task && (*task)->is_read ? ompd_rc_ok : ompd_rc_unavailable;
}
