/* OpenMP's barriers and waits for tasks, as conditions in the wait-for graph.

   Every edge is a necessary condition, and whatever is unknown, half done or
   damaged gets none.  Events need nothing, as any thread might fulfil them. */

#include "inspect/waits/conditions.h"

static node_t
lazy_node (struct graph *graph, node_t *node, enum node_kind kind,
           void *object)
{
  if (!*node)
    *node = graph_add_node (graph, kind, object);
  return *node;
}

static node_t
thread_node (struct runtime *runtime, gompd_id_t id)
{
  struct thread *thread = thread_of (runtime, id);
  return thread ? thread->node : 0;
}

static node_t
task_node (struct runtime *runtime, gompd_id_t id)
{
  struct task *task = map_get (&runtime->tasks, id);
  return task ? task->node : 0;
}

/* The thread of MEMBER, unless it has yet to notice the region.  */
static node_t
member_node (struct region *region, const gompd_member_info_t *member)
{
  struct omp_thread *omp = get_omp_thread (region->runtime, member->thread);
  return omp && (omp->task || (omp->thread && omp->thread->gone))
             ? thread_node (region->runtime, member->thread)
             : 0;
}

/* All tasks in a taskgroup, and in those inside it, can finish.  */
static node_t
taskgroup_node (struct graph *graph, struct runtime *runtime, gompd_id_t id)
{
  node_t first = 0, inner = 0;
  while (id)
    {
      node_t node = (uintptr_t)map_get (&runtime->taskgroups, id);
      gompd_taskgroup_info_t info = { 0 };
      if (!node)
        {
          node = graph_add_node (graph, NODE_ALL, NULL);
          map_put (&runtime->target->state.arena, &runtime->taskgroups, id,
                   (void *)(uintptr_t)node);
          succeeded (runtime,
                     gompd_get_taskgroup_info (runtime->space, id, &info),
                     "a taskgroup");
        }
      graph_add_edge (graph, node, inner);
      first = first ? first : node;
      inner = node;
      id = info.outer;
    }
  return first;
}

/* Some member of REGION can take a step, and so might run a task.  */
static node_t
runner_node (struct graph *graph, struct region *region)
{
  if (region->runner_node)
    return region->runner_node;
  for (size_t i = 0; i < region->members.count; i++)
    if (!member_node (region, &region->members.items[i]))
      return region->runner_node = graph_add_node (graph, NODE_ALL, NULL);
  region->runner_node = graph_add_node (graph, NODE_ANY, NULL);
  for (size_t i = 0; i < region->members.count; i++)
    graph_add_edge (graph, region->runner_node,
                    member_node (region, &region->members.items[i]));
  return region->runner_node;
}

static node_t
barrier_node (struct graph *graph, struct region *region, bool closing)
{
  node_t *node = &region->barrier_nodes[closing];
  if (*node)
    return *node;
  *node = graph_add_node (graph, NODE_ALL, NULL);
  graph_add_edge (graph, *node, region->tasks_node);
  for (size_t i = 0; i < region->members.count; i++)
    {
      const gompd_member_info_t *member = &region->members.items[i];
      if (member->arrival
          != (closing ? gompd_arrival_closing : gompd_arrival_inner))
        graph_add_edge (graph, *node, member_node (region, member));
    }
  if (closing || !region->runtime->target->state.snapshot->cancellation)
    return *node;

  /* Or any member that runs might cancel the region.  */
  node_t either = graph_add_node (graph, NODE_ANY, NULL);
  graph_add_edge (graph, either, *node);
  node_t canceller = graph_add_node (graph, NODE_ANY, NULL);
  graph_add_edge (graph, either, canceller);
  for (size_t i = 0; i < region->members.count; i++)
    if (region->members.items[i].arrival == gompd_arrival_none)
      {
        node_t member = member_node (region, &region->members.items[i]);
        graph_add_edge (graph, canceller,
                        member ? member : runner_node (graph, region));
      }
  return *node = either;
}

static struct task *
parent_in_region (struct task *task)
{
  return is_implicit (task) ? NULL
                            : get_task (task->runtime, task->info.parent);
}

/* Whether a thread that waits for tasks would run TASK.  */
static bool
has_helper (struct task *task)
{
  /* Marking on the way up also ends a cycle.  */
  struct task *at = task, *last = task;
  for (; at && at->helper == HELPER_UNKNOWN; at = parent_in_region (at))
    {
      at->helper = HELPER_ABSENT;
      last = at;
    }
  if (at ? at->helper == HELPER_ABSENT : is_implicit (last))
    return false;
  for (at = task; at && at->helper == HELPER_ABSENT;
       at = parent_in_region (at))
    at->helper = HELPER_PRESENT;
  return true;
}

static void
add_task_edges (struct graph *graph, struct task *task)
{
  struct runtime *runtime = task->runtime;
  struct region *region = get_region (runtime, task->info.parallel);
  struct task *parent = parent_in_region (task);
  if (!region || !region->collected || !parent)
    return;

  graph_add_edge (graph,
                  lazy_node (graph, &region->tasks_node, NODE_ALL, NULL),
                  task->node);
  graph_add_edge (graph, parent->children_node, task->node);
  graph_add_edge (graph, taskgroup_node (graph, runtime, task->info.taskgroup),
                  task->node);

  if (task->info.status == gompd_task_started)
    {
      /* It goes on only when its thread does, being on top or below.  One that
         is on no stack is just being started or finished.  */
      if (task->on_stack)
        graph_add_edge (graph, task->node,
                        thread_node (runtime, task->info.thread));
      return;
    }
  if (task->info.status == gompd_task_detached)
    return;

  for (struct dependence *on = task->dependences; on; on = on->next)
    graph_add_edge (graph, task->node, task_node (runtime, on->blocker));
  if (!region->has_barrier_waiter && !has_helper (task))
    graph_add_edge (graph, task->node, runner_node (graph, region));
}

/* Note who could run the queued TASK right now.  */
static void
offer_task (struct task *task)
{
  struct region *region = get_region (task->runtime, task->info.parallel);
  if (region && !(task->info.flags & gompd_task_undeferred))
    region->has_queued = true;
  for (struct task *above = parent_in_region (task);
       above && !above->has_queued_descendant;
       above = parent_in_region (above))
    above->has_queued_descendant = true;
}

node_t
openmp_condition (struct graph *graph, const struct omp_thread *omp)
{
  const gompd_wait_info_t *wait = &omp->wait;
  struct runtime *runtime = omp->runtime;
  if (is_barrier_wait (wait->kind))
    return barrier_node (graph, omp->region,
                         wait->kind == gompd_wait_closing_barrier);
  if (wait->kind == gompd_wait_taskwait)
    return omp->task->children_node;
  if (wait->kind == gompd_wait_taskgroup)
    return taskgroup_node (graph, runtime, wait->object);
  if (is_task_wait (wait->kind))
    return task_node (runtime, wait->task);
  return thread_node (runtime, wait->thread);
}

bool
may_run_a_task (const struct omp_thread *omp)
{
  return is_barrier_wait (omp->wait.kind)
             ? omp->region->has_queued
             : is_task_wait (omp->wait.kind)
                   && omp->task->has_queued_descendant;
}

void
add_task_conditions (struct inspect_target *target, struct graph *graph)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      struct omp_thread *omp = thread->omp;
      if (!omp || !omp->task)
        continue;
      if (is_barrier_wait (omp->wait.kind))
        omp->region->has_barrier_waiter = true;
      if (is_task_wait (omp->wait.kind))
        omp->task->helper = HELPER_PRESENT;
      if (omp->wait.kind == gompd_wait_taskwait)
        lazy_node (graph, &omp->task->children_node, NODE_ALL, NULL);
    }
  const struct list *tasks = &target->state.snapshot->tasks;
  FOR_EACH (struct task, task, *tasks)
    {
      lazy_node (graph, &task->node, NODE_TASK, task);
      if (task->info.status == gompd_task_queued)
        offer_task (task);
      target->state.snapshot->has_loose_task
          |= task->info.status != gompd_task_detached && !task->on_stack
             && !task->dependences;
    }
  FOR_EACH (struct task, task, *tasks)
    add_task_edges (graph, task);
}
