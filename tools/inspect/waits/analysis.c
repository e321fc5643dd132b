/* The wait-for graph of the whole process.

   A thread's node stands for its taking another step, and every edge is a
   necessary condition of that.  So a thread that the graph finds impossible
   never goes on, while one that can take a step is credited with all that it
   might go on to do.  The graph assumes that a lock is released by its holder;
   certainty.c weighs that assumption.  */

#include "inspect/waits/analysis.h"

#include "inspect/stacks/fold.h"
#include "inspect/stacks/libraries.h"
#include "inspect/waits/conditions.h"
#include "inspect/waits/openmp.h"

/* How far up a stack to look for a signal handler or the program's code.  */
#define SEARCH_DEPTH 64

struct builder
{
  struct inspect_target *target;
  struct graph *graph;
  node_t always, never;
  /* The next two have no edges, which would tie all threads into one cycle.
     They are granted afterwards.  */
  node_t some_step; /* Some of the program's code runs again.  */
  node_t some_wake; /* Any code does.  */
  struct map blockers_by_node;
};

bool
waits_for_anybody (const struct thread *thread)
{
  const struct wait *wait = thread->wait;
  return wait->holder_status == HOLDER_NOT_RECORDED
         || (wait->holder_status == HOLDER_NONE && !waits_in_openmp (thread));
}

bool
is_in_signal_handler (struct inspect_target *target, struct thread *thread)
{
  load_frames (target, thread, SEARCH_DEPTH);
  for (size_t i = 0; i < thread->frames.count; i++)
    if (thread->frames.items[i].flags & INSPECT_FRAME_SIGNAL)
      return true;
  return false;
}

/* Whether THREAD runs only code that passes IS_OWN, and the C library's.  */
static bool
belongs_to_library (struct inspect_target *target, struct thread *thread,
                    bool (*is_own) (struct inspect_target *, uint64_t address))
{
  if (thread->ids.lwp == target->pid
      || (thread->omp && thread->omp->info.is_worker))
    return false;
  load_frames (target, thread, SEARCH_DEPTH);
  bool has_own = false, in_libc = false;
  for (size_t i = 0; i < thread->frames.count; i++)
    {
      uint64_t address = frame_address (&thread->frames.items[i]);
      in_libc = is_system_code (target, address);
      if (!in_libc && !is_own (target, address))
        return false;
      has_own |= !in_libc;
    }
  /* Only a stack that ends in the C library has been unwound to its start.  */
  return has_own && in_libc;
}

static bool
is_mpi_code (struct inspect_target *target, uint64_t address)
{
  return library_at (target, address) == LIBRARY_MPI;
}

/* Clang links the sanitizer into the program, and GCC can.  */
static bool
is_sanitizer_code (struct inspect_target *target, uint64_t address)
{
  if (starts_with (file_name (module_at (target, address)), "libtsan.so"))
    return true;
  const char *symbol = elf_symbol_at (target, address);
  return symbol
         && (strstr (symbol, "__tsan") || strstr (symbol, "__sanitizer"));
}

/* ThreadSanitizer's thread only tidies up its own memory, and wakes nobody. */
static bool
is_sanitizer_thread (struct inspect_target *target, struct thread *thread)
{
  return find_symbol (target, "__tsan_init").count
         && belongs_to_library (target, thread, is_sanitizer_code);
}

bool
is_library_thread (struct inspect_target *target, struct thread *thread)
{
  return belongs_to_library (target, thread, is_mpi_code)
         || is_sanitizer_thread (target, thread);
}

bool
is_at_rest (struct inspect_target *target, struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  /* The reader of GCC's libgomp tells a wait from the loop that a thread spins
     in, so one that spins is known to do nothing else.  */
  bool spins
      = omp && omp->runtime->stock
        && (is_idle (thread) ? omp->info.wait_id != 0
                             : thread->blocked && waits_in_openmp (thread));
  return thread->gone || spins || is_asleep (target, thread)
         || is_sanitizer_thread (target, thread);
}

bool
all_are_at_rest (struct inspect_target *target)
{
  /* These are the likeliest to be awake, and their registers are at hand.  */
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!thread->blocked && !is_idle (thread) && !is_at_rest (target, thread))
      return false;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!is_at_rest (target, thread))
      return false;
  return true;
}

static bool
is_blocked (struct inspect_target *target, struct thread *thread)
{
  const struct wait *wait = wait_of_thread (target, thread);
  if (!wait->held_up || wait->kind->activity || thread->ids.running)
    return false;
  /* Runtimes differ in which tasks a waiting thread takes.  */
  return !waits_in_openmp (thread) || !may_run_a_task (thread->omp)
         || is_asleep (target, thread);
}

/* The condition that ends THREAD's wait, or 0 if none is known.  */
static node_t
condition_of (struct builder *builder, const struct thread *thread)
{
  const struct wait *wait = thread->wait;
  /* An idle worker that is awake may be on its way out, in which it runs
     destructors and ends a join.  */
  if (wait->holder && !waits_in_openmp (thread) && is_idle (wait->holder)
      && !is_at_rest (builder->target, wait->holder))
    return 0;
  if (wait->holder)
    return wait->holder->node;
  if (wait->holder_status == HOLDER_ENDED
      || wait->holder_status == HOLDER_REFUSED
      || wait->holder_status == HOLDER_INVALID)
    return builder->never;
  if (!waits_in_openmp (thread))
    return wait->asleep ? builder->some_wake : 0;
  return waits_for_anybody (thread) ? builder->some_step
         : wait->kind->is_lock
             ? 0
             : openmp_condition (builder->graph, thread->omp);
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
          /* The task that stands for a "taskwait depend" has no function.  */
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

static void
add_wait (struct builder *builder, struct thread *thread)
{
  struct graph *graph = builder->graph;
  node_t condition = condition_of (builder, thread);
  thread->blockers = map_get (&builder->blockers_by_node, condition);
  if (!thread->blockers)
    {
      thread->blockers = find_blockers (builder, condition);
      map_put (&builder->target->state.arena, &builder->blockers_by_node,
               condition, thread->blockers);
    }
  if (thread->wait->open_ended)
    {
      node_t either = graph_add_node (graph, NODE_ANY, NULL);
      graph_add_edge (graph, either, condition);
      graph_add_edge (graph, either, builder->always);
      condition = either;
    }
  graph_add_edge (graph, thread->node, condition);
}

/* Whether some thread is possible, or an event may make one so.  Unless
   ANY_CODE, it must be a thread that can run the program's own.  */
static bool
some_thread_is_possible (const struct builder *builder, bool any_code)
{
  const struct state *state = &builder->target->state;
  /* Damage may hide a thread.  */
  if (state->damage)
    return true;
  FOR_EACH (struct thread, thread, state->threads)
    if (builder->graph->nodes[thread->node].possible
        && !(any_code ? is_sanitizer_thread (builder->target, thread)
                      : is_library_thread (builder->target, thread)))
      return true;
  FOR_EACH (struct task, task, state->snapshot->tasks)
    if (task->info.status == gompd_task_detached)
      return true;
  return false;
}

void
analyze_waits (struct inspect_target *target, struct graph *graph)
{
  take_snapshot (target);
  struct builder builder = { .target = target, .graph = graph };
  builder.always = graph_add_node (graph, NODE_ALL, NULL);
  builder.never = graph_add_node (graph, NODE_ANY, NULL);
  builder.some_step = graph_add_node (graph, NODE_ANY, NULL);
  builder.some_wake = graph_add_node (graph, NODE_ANY, NULL);
  FOR_EACH (struct thread, thread, target->state.threads)
    thread->node = graph_add_node (graph, NODE_THREAD, thread);
  add_task_conditions (target, graph);
  FOR_EACH (struct thread, thread, target->state.threads)
    thread->blocked = is_blocked (target, thread);

  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->blocked)
      add_wait (&builder, thread);
    else if (thread->gone)
      graph_add_edge (graph, thread->node, builder.never);
    else if (is_idle (thread) && !thread->omp->in_team)
      /* It may yet release a lock that it has kept, in a later region.  */
      graph_add_edge (graph, thread->node, builder.some_step);

  graph_propagate (graph);
  /* A thread that is idle or blocked, yet awake, may be about to wake another
     through one of the runtime's own futexes, or be on its way out.  */
  bool stirs = graph->nodes[builder.some_wake].first_in
               && !some_thread_is_possible (&builder, true)
               && !all_are_at_rest (target);
  if (stirs || some_thread_is_possible (&builder, true))
    graph_grant (graph, builder.some_wake);
  if (stirs || some_thread_is_possible (&builder, false))
    graph_grant (graph, builder.some_step);
  graph_find_cycles (graph);
}
