/* The views of threads: their states and stacks.  */

#include "inspect/findings/warnings.h"
#include "inspect/stacks/location.h"
#include "inspect/stacks/trace.h"
#include "inspect/views/activity.h"
#include "inspect/views/findings.h"
#include "inspect/views/views.h"

int
print_why (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  print_findings (out, target, true, false);
  struct list idle = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    if (is_idle (thread) && !thread->finding)
      PUSH (&target->scratch, idle, thread);
  if (idle.count && target->state.snapshot->findings.count)
    fprintf (out, "\n%zu idle worker%s: %s\n", idle.count, plural (idle.count),
             thread_names (target, &idle));
  return 0;
}

int
print_threads (FILE *out, struct inspect_target *target,
               struct thread *selected)
{
  struct arena *arena = &target->scratch;
  diagnose (target);
  struct groups groups = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      const struct region *region = thread->omp ? thread->omp->region : NULL;
      const char *key = arena_format (
          arena, "%d %d %u %u\n%s\n%s", thread == selected,
          in_foreign_runtime (target, thread), region ? region->info.level : 0,
          region ? region->info.size : 0, activity_details (target, thread),
          where (target, thread));
      struct group *group = group_for_text (arena, &groups, key);
      PUSH (arena, group->members, thread);
    }

  struct table table = { 0 };
  ADD_ROW (arena, table, "  Id", "OpenMP thread", "State", "Where");
  FOR_EACH (struct group, group, groups.all)
    {
      struct thread *first = group->members.items[0];
      const char *paths = nest_paths (target, &group->members);
      if (*paths)
        paths = SAY (target, "%s of %u", paths, first->omp->region->info.size);
      else if (in_foreign_runtime (target, first))
        paths = SAY (target, "of %s", file_name (foreign_runtime (target)));
      else
        paths = first->omp && first->omp->task ? "initial" : "-";
      ADD_ROW (arena, table,
               SAY (target, "%c %s", first == selected ? '*' : ' ',
                    thread_labels (target, &group->members)),
               paths, activity_details (target, first), where (target, first));
    }
  print_table (out, &table, "");
  return 0;
}

int
print_backtrace (FILE *out, struct inspect_target *target,
                 struct thread *selected)
{
  struct trace trace
      = trace_across_threads (target, selected, &target->scratch);
  for (size_t i = 0; i < trace.count; i++)
    {
      const struct line *line = &trace.items[i];
      const struct thread *next
          = i + 1 < trace.count ? line[1].thread : line->thread;
      const char *note = line->kind == LINE_INLINED ? "inlined" : line->note;
      if (next != line->thread && next->label)
        note = SAY (target, "continues on thread %s", next->label);
      fprintf (out, "#%-2zu %s%s%s%s\n", i,
               format_location (&target->scratch, &line->location),
               note ? " (" : "", note ? note : "", note ? ")" : "");
    }
  return trace.count ? 0 : FAIL (target, "This thread has no frames.");
}
