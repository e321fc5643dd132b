/* From the wait-for graph to findings.  */

#include "inspect/waits/findings.h"

#include <signal.h>

/* No other walk leaves this mark.  */
#define CLAIMED UINT32_MAX

/* How far below the stack pointer a function may write.  */
#define RED_ZONE 512
#define PAGE 4096

static struct finding *
add_finding (struct inspect_target *target, enum cause cause)
{
  struct finding *finding = NEW (&target->state.arena, struct finding);
  finding->cause = cause;
  PUSH (&target->state.arena, target->state.snapshot->findings, finding);
  return finding;
}

/* The stack pointer at the fault, under any handlers that it set off.  */
static uint64_t
faulting_sp (struct inspect_target *target, struct thread *thread)
{
  load_frames (target, thread, 32);
  uint64_t sp = thread->frames.count ? thread->frames.items[0].sp : 0;
  for (size_t i = 0; i + 1 < thread->frames.count; i++)
    if (thread->frames.items[i].flags & INSPECT_FRAME_SIGNAL)
      sp = thread->frames.items[i + 1].sp;
  return sp;
}

static bool
has_overflowed (struct inspect_target *target, struct thread *thread)
{
  if (thread->ids.signal != SIGSEGV && thread->ids.signal != SIGBUS)
    return false;
  uint64_t sp = faulting_sp (target, thread);
  uint64_t fault = thread->ids.fault_address, top = sp + PAGE;
  const struct omp_thread *omp = thread->omp;
  bool worker = omp && omp->info.is_worker && sp < omp->info.root_sp;
  if (worker)
    top = omp->info.root_sp;
  /* Live stack can only fault if it is not there.  */
  if (sp && fault && fault + RED_ZONE >= sp && fault < top)
    return true;
  /* A large frame may have leapt over the guard page.  */
  return sp && worker && omp->info.stack_size
         && top - sp + (fault ? 0 : 2 * PAGE) > omp->info.stack_size;
}

static void
find_crashes (struct inspect_target *target)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      if (!thread->ids.signal)
        continue;
      bool overflowed = has_overflowed (target, thread);
      /* A waiting thread was sent the signal, to get a core of a hang.  */
      if (!overflowed && (thread->blocked || is_idle (thread)))
        continue;
      struct finding *finding = add_finding (
          target, overflowed ? CAUSE_STACK_OVERFLOW : CAUSE_SIGNAL);
      PUSH (&target->state.arena, finding->threads, thread);
    }
}

static void
add_root (struct inspect_target *target, struct finding *finding,
          struct thread *thread)
{
  thread->finding = finding;
  thread->is_root = true;
  PUSH (&target->state.arena, finding->threads, thread);
}

/* Give FINDING the blocked threads that wait for its own, however indirectly,
   and that no other has.  */
static void
claim_waiters (struct inspect_target *target, struct graph *graph,
               struct finding *finding)
{
  VECTOR (node_t) stack = { 0 };
  FOR_EACH (struct thread, thread, finding->threads)
    PUSH (&target->scratch, stack, thread->node);
  while (stack.count)
    {
      node_t awaited = stack.items[--stack.count];
      FOR_EACH_EDGE (edge, graph, awaited, in)
        {
          struct node *node = &graph->nodes[edge->from];
          if (node->mark == CLAIMED
              || node->possible != graph->nodes[awaited].possible)
            continue;
          node->mark = CLAIMED;
          PUSH (&target->scratch, stack, edge->from);
          struct thread *thread = node->object;
          if (node->kind == NODE_THREAD && thread->blocked && !thread->finding)
            {
              thread->finding = finding;
              PUSH (&target->state.arena, finding->waiters, thread);
            }
        }
    }
  sort_threads (&finding->waiters);
}

/* Whether all of THREADS wait at the barriers of one region.  */
static bool
at_different_barriers (const struct list *threads)
{
  const struct thread *first = threads->items[0];
  FOR_EACH (struct thread, thread, *threads)
    if (!is_barrier_wait (thread->omp->wait.kind)
        || thread->omp->region != first->omp->region)
      return false;
  return threads->count > 1;
}

/* Return whether THREAD, which will never go on, is a cause of that.  If so,
   set *CAUSE, and *KEY to what it shares with the rest of the cause.  */
static bool
causes_deadlock (const struct graph *graph, const struct thread *thread,
                 enum cause *cause, uint64_t *key)
{
  const gompd_wait_info_t *wait = &thread->omp->wait;
  const struct list *awaited = &thread->blockers->threads;
  *key = graph->nodes[thread->node].cycle;
  *cause = CAUSE_CYCLE;
  if (*key || !is_mutex_wait (wait->kind))
    return *key;
  *key = wait->object;
  *cause = awaited->count ? CAUSE_IDLE_HOLDER : CAUSE_ENDED_HOLDER;
  return !awaited->count || is_idle (awaited->items[0]);
}

static void
find_deadlocks (struct inspect_target *target, struct graph *graph)
{
  struct groups causes = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      enum cause cause;
      uint64_t key[2];
      if (!thread->blocked || graph->nodes[thread->node].possible
          || !causes_deadlock (graph, thread, &cause, &key[0]))
        continue;
      key[1] = cause;
      struct group *group
          = group_for (&target->scratch, &causes, key, sizeof key);
      if (!group->data)
        group->data = add_finding (target, cause);
      add_root (target, group->data, thread);
    }
  FOR_EACH (struct group, group, causes.all)
    {
      struct finding *finding = group->data;
      if (at_different_barriers (&finding->threads))
        finding->cause = CAUSE_BARRIER_MISMATCH;
      claim_waiters (target, graph, finding);
    }
}

/* Those who wait for a crashed thread are no news of their own.  */
static void
blame_crashes (struct inspect_target *target, struct graph *graph)
{
  FOR_EACH (struct finding, finding, target->state.snapshot->findings)
    {
      struct thread *thread = finding->threads.items[0];
      if (thread->finding)
        continue;
      thread->finding = finding;
      thread->is_root = true;
      claim_waiters (target, graph, finding);
    }
}

static void
find_events (struct inspect_target *target, struct graph *graph)
{
  struct finding *finding = NULL;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->blocked && !thread->finding && thread->blockers->events.count
        && thread->blockers->all_blocked)
      {
        if (!finding)
          finding = add_finding (target, CAUSE_EVENT);
        add_root (target, finding, thread);
      }
  if (finding)
    claim_waiters (target, graph, finding);
}

/* All other blocked threads wait for some that are not.  */
static void
find_busy_threads (struct inspect_target *target)
{
  struct arena *arena = &target->state.arena;
  struct finding *finding = NULL;
  struct map seen = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      if (!thread->blocked || thread->finding)
        continue;
      if (!finding)
        finding = add_finding (target, CAUSE_BUSY_THREAD);
      thread->finding = finding;
      PUSH (arena, finding->waiters, thread);
      if (map_get (&seen, (uintptr_t)thread->blockers))
        continue;
      map_put (&target->scratch, &seen, (uintptr_t)thread->blockers, thread);
      FOR_EACH (struct thread, awaited, thread->blockers->threads)
        if (!awaited->blocked && !awaited->finding)
          add_root (target, finding, awaited);
    }
  if (finding)
    sort_threads (&finding->threads);
}

const struct list *
diagnose (struct inspect_target *target)
{
  struct snapshot *snapshot = take_snapshot (target);
  if (snapshot->diagnosed)
    return &snapshot->findings;
  snapshot->diagnosed = true;

  struct graph graph;
  graph_init (&graph);
  analyze_waits (target, &graph);
  find_crashes (target);
  /* What was read while a thread ran proves nothing.  */
  if (!snapshot->moving)
    find_deadlocks (target, &graph);
  blame_crashes (target, &graph);
  find_events (target, &graph);
  find_busy_threads (target);
  graph_release (&graph);
  return &snapshot->findings;
}
