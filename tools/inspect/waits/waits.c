/* Who waits for whom: OpenMP's rules as a graph of conditions.

   Every edge is a necessary condition, and whatever is unknown, half done or
   damaged gets none.  So a thread that the graph finds impossible is proven
   never to take another step, while one that can take a step is credited with
   all that it might go on to do.  The one assumption is the standard's own,
   that a lock is unset by the thread that set it.  Events need nothing: any
   thread, or a signal handler, might fulfil them.  */

#include "inspect/waits/graph.h"

struct builder
{
  struct inspect_target *target;
  struct snapshot *snapshot;
  struct graph *graph;
  node_t never; /* What a holder that has ended would have to do.  */
};

static node_t
lazy_node (struct builder *builder, node_t *node, enum node_kind kind,
           void *object)
{
  if (!*node)
    *node = graph_add_node (builder->graph, kind, object);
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
  return omp && omp->task ? thread_node (region->runtime, member->thread) : 0;
}

/* All tasks in a taskgroup, and in those inside it, can finish.  */
static node_t
taskgroup_node (struct builder *builder, struct runtime *runtime,
                gompd_id_t id)
{
  node_t first = 0, inner = 0;
  while (id)
    {
      node_t node = (uintptr_t)map_get (&runtime->taskgroups, id);
      gompd_taskgroup_info_t info = { 0 };
      if (!node)
        {
          node = graph_add_node (builder->graph, NODE_ALL, NULL);
          map_put (&builder->target->state.arena, &runtime->taskgroups, id,
                   (void *)(uintptr_t)node);
          succeeded (runtime,
                     gompd_get_taskgroup_info (runtime->space, id, &info),
                     "a taskgroup");
        }
      graph_add_edge (builder->graph, node, inner);
      first = first ? first : node;
      inner = node;
      id = info.outer;
    }
  return first;
}

/* Some member of REGION can take a step, and so might run a task.  */
static node_t
runner_node (struct builder *builder, struct region *region)
{
  if (region->runner_node)
    return region->runner_node;
  for (size_t i = 0; i < region->members.count; i++)
    if (!member_node (region, &region->members.items[i]))
      return region->runner_node
             = graph_add_node (builder->graph, NODE_ALL, NULL);
  region->runner_node = graph_add_node (builder->graph, NODE_ANY, NULL);
  for (size_t i = 0; i < region->members.count; i++)
    graph_add_edge (builder->graph, region->runner_node,
                    member_node (region, &region->members.items[i]));
  return region->runner_node;
}

static node_t
barrier_node (struct builder *builder, struct region *region, bool closing)
{
  node_t *node = &region->barrier_nodes[closing];
  if (*node)
    return *node;
  *node = graph_add_node (builder->graph, NODE_ALL, NULL);
  graph_add_edge (builder->graph, *node, region->tasks_node);
  for (size_t i = 0; i < region->members.count; i++)
    {
      const gompd_member_info_t *member = &region->members.items[i];
      if (member->arrival
          != (closing ? gompd_arrival_closing : gompd_arrival_inner))
        graph_add_edge (builder->graph, *node, member_node (region, member));
    }
  if (closing || !builder->snapshot->cancellation)
    return *node;

  /* Or any member that runs might cancel the region.  */
  node_t either = graph_add_node (builder->graph, NODE_ANY, NULL);
  graph_add_edge (builder->graph, either, *node);
  node_t canceller = graph_add_node (builder->graph, NODE_ANY, NULL);
  graph_add_edge (builder->graph, either, canceller);
  for (size_t i = 0; i < region->members.count; i++)
    if (region->members.items[i].arrival == gompd_arrival_none)
      {
        node_t member = member_node (region, &region->members.items[i]);
        graph_add_edge (builder->graph, canceller,
                        member ? member : runner_node (builder, region));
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
add_task_edges (struct builder *builder, struct task *task)
{
  struct graph *graph = builder->graph;
  struct runtime *runtime = task->runtime;
  struct region *region = get_region (runtime, task->info.parallel);
  struct task *parent = parent_in_region (task);
  if (!region || !region->collected || !parent)
    return;

  graph_add_edge (graph,
                  lazy_node (builder, &region->tasks_node, NODE_ALL, NULL),
                  task->node);
  graph_add_edge (graph, parent->children_node, task->node);
  graph_add_edge (graph,
                  taskgroup_node (builder, runtime, task->info.taskgroup),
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
    graph_add_edge (graph, task->node, runner_node (builder, region));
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

/* The condition that ends the wait of OMP, or 0 if there is none.  */
static node_t
wait_node (struct builder *builder, struct omp_thread *omp)
{
  const gompd_wait_info_t *wait = &omp->wait;
  struct runtime *runtime = omp->runtime;
  if (is_barrier_wait (wait->kind))
    return barrier_node (builder, omp->region,
                         wait->kind == gompd_wait_closing_barrier);
  if (wait->kind == gompd_wait_taskwait)
    return omp->task->children_node;
  if (wait->kind == gompd_wait_taskgroup)
    return taskgroup_node (builder, runtime, wait->object);
  if (is_task_wait (wait->kind))
    return task_node (runtime, wait->task);
  if (is_mutex_wait (wait->kind)
      && wait->mutex.status == gompd_mutex_abandoned)
    return lazy_node (builder, &builder->never, NODE_ANY, NULL);
  return thread_node (runtime, wait->thread);
}

static bool
is_held_up (const struct thread *thread)
{
  return thread->omp && thread->omp->wait.held_up && !thread->ids.running;
}

static bool
can_run_a_task (const struct omp_thread *omp)
{
  if (!omp->task)
    return false;
  return is_barrier_wait (omp->wait.kind)
             ? omp->region->has_queued
             : is_task_wait (omp->wait.kind)
                   && omp->task->has_queued_descendant;
}

static void
add_nodes (struct builder *builder)
{
  FOR_EACH (struct thread, thread, builder->target->state.threads)
    {
      thread->node = graph_add_node (builder->graph, NODE_THREAD, thread);
      struct omp_thread *omp = thread->omp;
      if (!omp || !omp->task)
        continue;
      if (is_barrier_wait (omp->wait.kind))
        omp->region->has_barrier_waiter = true;
      if (is_task_wait (omp->wait.kind))
        omp->task->helper = HELPER_PRESENT;
      if (omp->wait.kind == gompd_wait_taskwait)
        lazy_node (builder, &omp->task->children_node, NODE_ALL, NULL);
    }
  FOR_EACH (struct task, task, builder->snapshot->tasks)
    {
      lazy_node (builder, &task->node, NODE_TASK, task);
      if (task->info.status == gompd_task_queued)
        offer_task (task);
    }
  FOR_EACH (struct thread, thread, builder->target->state.threads)
    thread->blocked = is_held_up (thread) && !can_run_a_task (thread->omp);
}

/* An idle worker that has kept a lock might unset it in a later region.  That
   takes a thread to start one, or an event that wakes such a thread.  */
static bool
may_start_region (struct builder *builder)
{
  FOR_EACH (struct thread, thread, builder->target->state.threads)
    if (builder->graph->nodes[thread->node].possible)
      return true;
  FOR_EACH (struct task, task, builder->snapshot->tasks)
    if (task->info.status == gompd_task_detached)
      return true;
  return false;
}

/* Follow the edges from START as far as the first threads.  */
static struct blockers *
find_blockers (struct builder *builder, node_t start)
{
  struct graph *graph = builder->graph;
  struct arena *arena = &builder->target->state.arena;
  struct blockers *blockers = NEW (arena, struct blockers);
  blockers->all_blocked = true;
  VECTOR (node_t) stack = { 0 };
  PUSH (&builder->target->scratch, stack, start);
  graph->nodes[start].mark = start;
  while (stack.count)
    {
      node_t index = stack.items[--stack.count];
      const struct node *node = &graph->nodes[index];
      if (node->kind == NODE_THREAD)
        {
          const struct thread *thread = node->object;
          blockers->all_blocked &= thread->blocked;
          PUSH (arena, blockers->threads, node->object);
          continue;
        }
      if (node->kind == NODE_TASK)
        {
          struct task *task = node->object;
          /* Not the stand-in for a "taskwait depend".  */
          blockers->tasks += (task->info.function != 0) + task->info.followers;
          if (task->info.status == gompd_task_detached)
            PUSH (arena, blockers->events, task);
        }
      FOR_EACH_EDGE (edge, graph, index, out)
        {
          /* Nobody waits for one in particular of those who could help.  */
          struct node *next = &graph->nodes[edge->to];
          if (next->mark != start && next->kind != NODE_ANY)
            PUSH (&builder->target->scratch, stack, edge->to);
          if (next->kind != NODE_ANY)
            next->mark = start;
        }
    }
  sort_threads (&blockers->threads);
  return blockers;
}

void
analyze_waits (struct inspect_target *target, struct graph *graph)
{
  struct builder builder = { target, take_snapshot (target), graph, 0 };
  add_nodes (&builder);
  FOR_EACH (struct task, task, builder.snapshot->tasks)
    add_task_edges (&builder, task);

  struct map blockers_by_node = { 0 };
  node_t new_region = graph_add_node (graph, NODE_ANY, NULL);
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      if (is_idle (thread))
        graph_add_edge (graph, thread->node, new_region);
      if (!is_held_up (thread))
        continue;
      node_t node = wait_node (&builder, thread->omp);
      if (thread->blocked)
        graph_add_edge (graph, thread->node, node);
      thread->blockers = map_get (&blockers_by_node, node);
      if (!thread->blockers)
        {
          thread->blockers = find_blockers (&builder, node);
          map_put (&target->scratch, &blockers_by_node, node,
                   thread->blockers);
        }
    }
  graph_propagate (graph);
  if (may_start_region (&builder))
    {
      graph->nodes[new_region].missing = 0;
      graph_propagate (graph);
    }
  graph_find_cycles (graph);
}
