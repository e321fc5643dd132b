/* The wait-for graph, for Graphviz.  Equal threads share a node.  */

#include <inttypes.h>

#include "inspect/report.h"
#include "inspect/findings/findings.h"
#include "inspect/stacks/location.h"
#include "inspect/views/activity.h"

#define MAX_EVENTS 4

/* Print TEXT inside a quoted string.  Graphviz expands entities there too.  */
static void
print_quoted (FILE *out, const char *text)
{
  for (; *text; text++)
    if (*text == '\n')
      fputs ("\\n", out);
    else if (*text == '&')
      fputs ("&amp;", out);
    else
      fprintf (out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
}

void
inspect_print_label (FILE *out, const char *text)
{
  fputs ("label=\"", out);
  print_quoted (out, text);
  putc ('"', out);
}

static bool
is_culprit (const struct thread *thread)
{
  return thread->is_root && thread->finding->kind == KIND_DEADLOCK;
}

/* Sort the threads into nodes.  NODES leads from each one to its node.  */
static struct groups
group_threads (struct inspect_target *target, struct map *nodes)
{
  struct arena *arena = &target->state.arena;
  struct map holders = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->blocked
        && !(thread->omp && is_barrier_wait (thread->omp->wait.kind))
        && thread->blockers->threads.count == 1)
      map_put (arena, &holders, (uintptr_t)thread->blockers->threads.items[0],
               thread);

  struct groups groups = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      const char *key
          = SAY (target, "%p %p %d\n%s\n%s",
                 map_get (&holders, (uintptr_t)thread) ? (void *)thread : NULL,
                 (void *)thread->blockers, thread->is_root,
                 activity_details (target, thread), where (target, thread));
      struct group *group = group_for_text (arena, &groups, key);
      PUSH (arena, group->members, thread);
      map_put (arena, nodes, (uintptr_t)thread, group->members.items[0]);
    }
  return groups;
}

/* What the wait of THREAD leads to, if that is neither threads nor tasks.  */
static const char *
dead_end (const struct thread *thread)
{
  switch (thread->wait->holder_status)
    {
    case HOLDER_ENDED:
      return "a thread that has ended";
    case HOLDER_INVALID:
      return "nobody: never initialized";
    case HOLDER_ELSEWHERE:
      return "another process";
    case HOLDER_NOT_RECORDED:
      return "a holder that is not recorded";
    default:
      return thread->wait->child          ? "a child process"
             : waits_for_anybody (thread) ? "any thread"
                                          : NULL;
    }
}

/* Print the edges of THREAD, the first of its node, in process NUMBER.  */
static void
print_edges (FILE *out, struct inspect_target *target, size_t number,
             const struct thread *thread, const struct map *nodes)
{
  const char *object = object_name (target, thread->wait);
  const char *label = object ? object : "";
  struct list awaited = { 0 };
  FOR_EACH (struct thread, other, thread->blockers->threads)
    PUSH (&target->scratch, awaited, map_get (nodes, (uintptr_t)other));
  sort_threads (&awaited);
  FOR_EACH (struct thread, other, awaited)
    {
      fprintf (out, "    t%zu_%zu -> t%zu_%zu [", number, thread->order,
               number, other->order);
      inspect_print_label (out, label);
      fputs (is_culprit (thread) && other->finding == thread->finding
                 ? ", color=red, penwidth=2];\n"
                 : "];\n",
             out);
    }
  const char *end = dead_end (thread);
  if (end)
    {
      /* Waits for one object lead to one node.  */
      uint64_t id = thread->wait->object;
      fprintf (out, "    o%zu_%" PRIx64 " [style=dashed, ", number, id);
      inspect_print_label (out, end);
      fprintf (out, "];\n    t%zu_%zu -> o%zu_%" PRIx64 " [%s", number,
               thread->order, number, id,
               is_culprit (thread) ? "color=red, " : "");
      inspect_print_label (out, label);
      fputs ("];\n", out);
    }
  for (size_t i = 0; i < thread->blockers->events.count && i < MAX_EVENTS; i++)
    {
      const struct task *task = thread->blockers->events.items[i];
      fprintf (out, "    e%zu_%" PRIx64 " [shape=ellipse, ", number,
               task->info.id);
      inspect_print_label (
          out, SAY (target, "unfulfilled event of the\n%s", task_name (task)));
      fprintf (out, "];\n    t%zu_%zu -> e%zu_%" PRIx64 ";\n", number,
               thread->order, number, task->info.id);
    }
}

void
inspect_print_graph (FILE *out, struct inspect_target *target, size_t number)
{
  diagnose (target);
  struct map nodes = { 0 };
  struct groups groups = group_threads (target, &nodes);
  FOR_EACH (struct group, group, groups.all)
    {
      struct thread *first = group->members.items[0];
      fprintf (out, "    t%zu_%zu [", number, first->order);
      const char *location = where (target, first);
      inspect_print_label (out,
                           SAY (target, "%s\n%s%s%s",
                                group->members.count == 1
                                    ? thread_name (target, first, true)
                                    : thread_names (target, &group->members),
                                activity_summary (target, first),
                                *location ? "\n" : "", location));
      fputs (is_culprit (first) || (first->ids.signal && !first->blocked)
                 ? ", color=red, penwidth=2];\n"
                 : "];\n",
             out);
      if (first->blocked)
        print_edges (out, target, number, first, &nodes);
    }
}
