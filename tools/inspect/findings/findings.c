/* From the wait-for graph to findings.  */

#include "inspect/findings/findings.h"

#include "inspect/findings/certainty.h"
#include "inspect/findings/crashes.h"
#include "inspect/findings/deadlocks.h"
#include "inspect/findings/stack-faults.h"
#include "inspect/findings/teams.h"
#include "inspect/findings/waiting.h"
#include "inspect/findings/warnings.h"
#include "inspect/stacks/location.h"
#include "inspect/waits/openmp.h"

/* No other walk leaves this mark.  */
#define CLAIMED UINT32_MAX

struct finding *
add_finding (struct inspect_target *target, enum cause cause)
{
  struct list *findings = &target->state.snapshot->findings;
  struct finding *finding = NEW (&target->state.arena, struct finding);
  finding->cause = cause;
  finding->kind = cause_row (cause)->kind;
  finding->order = findings->count;
  PUSH (&target->state.arena, *findings, finding);
  return finding;
}

void
add_root (struct inspect_target *target, struct finding *finding,
          struct thread *thread)
{
  if (!thread->finding)
    {
      thread->finding = finding;
      thread->is_root = true;
    }
  PUSH (&target->state.arena, finding->threads, thread);
}

void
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

struct inspect_heading
heading_of (const struct finding *finding)
{
  return inspect_heading (kind_name (finding->kind),
                          cause_row (finding->cause)->name);
}

static int
compare_findings (const void *a, const void *b)
{
  const struct finding *left = *(struct finding *const *)a;
  const struct finding *right = *(struct finding *const *)b;
  int order = COMPARE (heading_of (left).rank, heading_of (right).rank);
  return order ? order : COMPARE (left->order, right->order);
}

bool
misses_openmp_holder (const struct thread *thread)
{
  return thread->blocked && waits_in_openmp (thread)
         && thread->wait->holder_status == HOLDER_NOT_RECORDED
         && thread->omp->runtime->stock;
}

static void
advise_on_holders_once (const struct list *findings)
{
  FOR_EACH (struct finding, finding, *findings)
    FOR_EACH (struct thread, thread, finding->threads)
      if (misses_openmp_holder (thread) && !finding->advice)
        {
          finding->advice = HOLDERS_NOT_RECORDED;
          return;
        }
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
  /* A thread belongs to the first of these that accounts for it.  What was
     read while a thread ran proves no deadlock.  */
  if (!snapshot->moving)
    find_deadlocks (target, &graph);
  find_stray_workers (target, &graph);
  find_crashes (target, &graph);
  find_waiting (target, &graph);
  weigh_deadlocks (target, &graph);
  graph_release (&graph);

  note_iterations (target);
  find_short_teams (target);
  find_warnings (target);
  list_sort (&snapshot->findings, compare_findings);
  advise_on_holders_once (&snapshot->findings);
  return &snapshot->findings;
}

const char *
finding_message (struct inspect_target *target, const struct finding *finding)
{
  const char *message = cause_row (finding->cause)->message (target, finding);
  return finding->unless
             ? SAY (target, "%s, unless %s.", message, finding->unless)
             : SAY (target, "%s.", message);
}

const char *
threads_wait (struct inspect_target *target, size_t count)
{
  return SAY (target, "%zu %s", count,
              count == 1 ? "thread waits" : "threads wait");
}

const char *
with_waiters (struct inspect_target *target, const struct finding *finding,
              const char *message)
{
  size_t more = finding->waiters.count;
  if (!more)
    return message;
  return SAY (target, "%s%c %zu more wait%s for %s", message,
              strchr (message, ',') ? ';' : ',', more, more == 1 ? "s" : "",
              finding->threads.count == 1 ? "that thread" : "them");
}

const char *
in_location (struct inspect_target *target, struct thread *thread)
{
  const char *location = where (target, thread);
  return *location ? SAY (target, " in %s", location) : "";
}
