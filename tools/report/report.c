/* The text report on one process: findings, then stacks by region.  */

#include "report/report.h"

#include <errno.h>
#include <error.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "inspect/waits/findings.h"

/* Of a longer stack, the middle is left out.  */
#define INNER_LINES 40
#define OUTER_LINES 20

bool
wants_color (void)
{
  const char *refusal = getenv ("NO_COLOR"), *terminal = getenv ("TERM");
  return isatty (STDOUT_FILENO) && !(refusal && *refusal)
         && !(terminal && strcmp (terminal, "dumb") == 0);
}

int
finish_output (size_t processes, bool deadlock)
{
  if (fflush (stdout) == 0 && !ferror (stdout))
    return deadlock ? EXIT_DEADLOCK : processes ? EXIT_SUCCESS : EXIT_FAILURE;
  error (0, errno, "cannot write the report");
  return EXIT_FAILURE;
}

struct trace
reported_trace (struct inspect_target *target, struct thread *thread,
                struct arena *arena)
{
  if (is_idle (thread) && !thread->ids.signal)
    return (struct trace){ 0 };
  struct trace trace = trace_across_threads (target, thread, arena);
  /* The thread's state says the same.  */
  if (trace.count && trace.items[0].kind == LINE_WAIT)
    trace.items++, trace.count--;
  return trace;
}

struct group *
group_for_trace (struct arena *arena, struct groups *groups,
                 const struct trace *trace, const void *tag)
{
  size_t count = 0;
  uintptr_t *key = must (calloc (3 * trace->count + 1, sizeof *key));
  key[count++] = (uintptr_t)tag;
  for (size_t i = 0; i < trace->count; i++)
    {
      const struct location *location = &trace->items[i].location;
      key[count++] = (uintptr_t)location->function;
      key[count++] = (uintptr_t)location->file;
      key[count++] = location->line;
    }
  struct group *group = group_for (arena, groups, key, count * sizeof *key);
  free (key);
  if (group->data)
    return group;
  struct trace *copy = group->data = NEW (arena, struct trace);
  for (size_t i = 0; i < trace->count; i++)
    PUSH (arena, *copy, trace->items[i]);
  return group;
}

/* How many lines of TRACE from FIRST on are equal.  */
static size_t
count_repeats (const struct trace *trace, size_t first)
{
  const struct location *location = &trace->items[first].location;
  size_t end = first + 1;
  while (end < trace->count
         && trace->items[end].location.function == location->function
         && trace->items[end].location.file == location->file
         && trace->items[end].location.line == location->line)
    end++;
  return end - first;
}

void
print_trace (FILE *out, const struct trace *trace, const char *indent)
{
  struct arena arena = { 0 };
  for (size_t i = 0, printed = 0, repeats; i < trace->count; i += repeats)
    {
      if (printed++ == INNER_LINES && trace->count - i > 2 * OUTER_LINES)
        {
          repeats = trace->count - i - OUTER_LINES;
          fprintf (out, "%s... %zu more frames\n", indent, repeats);
          continue;
        }
      const struct line *line = &trace->items[i];
      fprintf (out, "%s%s%s", indent,
               format_location (&arena, &line->location),
               line->kind == LINE_INLINED ? " (inlined)" : "");
      repeats = count_repeats (trace, i);
      if (repeats > 2)
        fprintf (out, " (%zu times)", repeats);
      else
        repeats = 1;
      putc ('\n', out);
    }
  arena_clear (&arena);
}

static const char *
section_title (struct inspect_target *target, const struct thread *thread)
{
  const struct region *region = thread->omp ? thread->omp->region : NULL;
  if (!region || !region->info.function)
    return target->symbols.runtimes.count ? "outside parallel regions"
                                          : "stacks";
  if (!region->info.level)
    return region_name (region);
  return SAY (target, "%s, %u thread%s%s", region_name (region),
              region->info.size, plural (region->info.size),
              region->info.level > 1
                  ? SAY (target, ", level %u", region->info.level)
                  : "");
}

/* What THREADS do: in detail if they all do the same.  */
static const char *
common_activity (struct inspect_target *target, const struct list *threads)
{
  const struct thread *first = threads->items[0];
  if (!target->symbols.runtimes.count)
    return "";
  const char *details = activity_details (target, first);
  FOR_EACH (struct thread, thread, *threads)
    if (strcmp (activity_details (target, thread), details) != 0)
      return activity_summary (first);
  return details;
}

/* The roots of the most important finding come first.  */
static size_t
importance (const struct thread *thread)
{
  return thread->ids.signal && !thread->blocked ? 0
         : thread->is_root                      ? 1 + thread->finding->cause
                                                : SIZE_MAX;
}

static int
compare_importance (const void *a, const void *b)
{
  const struct thread *left = *(struct thread *const *)a;
  const struct thread *right = *(struct thread *const *)b;
  int order = COMPARE (importance (left), importance (right));
  return order ? order : COMPARE (left->order, right->order);
}

static void
print_section (FILE *out, struct inspect_target *target,
               const struct list *threads)
{
  struct arena arena = { 0 };
  struct groups stacks = { 0 };
  FOR_EACH (struct thread, thread, *threads)
    {
      struct trace trace = reported_trace (target, thread, &target->scratch);
      struct group *group = group_for_trace (&arena, &stacks, &trace,
                                             activity_summary (thread));
      PUSH (&arena, group->members, thread);
      arena_clear (&target->scratch);
    }

  int width = 0;
  FOR_EACH (struct group, group, stacks.all)
    {
      int length = strlen (thread_names (target, &group->members));
      width = length > width && length < 24 ? length : width;
    }
  FOR_EACH (struct group, group, stacks.all)
    {
      const struct thread *first = group->members.items[0];
      const char *activity = common_activity (target, &group->members);
      fprintf (out, "  %-*s%s%s\n", *activity ? width : 0,
               thread_names (target, &group->members), *activity ? "  " : "",
               activity);
      /* In the closing barrier, the rest is as for the whole team.  */
      const struct trace *trace = group->data;
      if (!first->omp || first->omp->wait.kind != gompd_wait_closing_barrier
          || stacks.all.count == 1
          || (trace->count && trace->items[0].task != first->omp->task))
        print_trace (out, trace, "      ");
    }
  arena_clear (&arena);
}

void
print_report (FILE *out, struct inspect_target *target, bool color)
{
  struct arena *arena = &target->state.arena;
  if (target->symbols.runtimes.count || diagnose (target)->count)
    print_findings (out, target, false, color);
  else
    fprintf (out, "Process %llu (%s), without OpenMP's view.\n",
             (unsigned long long)target->pid, target->name);

  struct list threads = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    if (!is_idle (thread) || thread->ids.signal)
      PUSH (arena, threads, thread);
  list_sort (&threads, compare_importance);
  struct groups sections = { 0 };
  FOR_EACH (struct thread, thread, threads)
    {
      struct group *section
          = group_for_text (arena, &sections, section_title (target, thread));
      PUSH (arena, section->members, thread);
    }
  FOR_EACH (struct group, section, sections.all)
    {
      fprintf (out, "\n%s%s%s\n", color ? BOLD : "",
               (const char *)section->key, color ? PLAIN : "");
      print_section (out, target, &section->members);
    }
  size_t idle = target->state.threads.count - threads.count;
  if (idle)
    fprintf (out, "%zu idle worker%s\n", idle, plural (idle));
}
