/* The text report on one process: findings, then stacks by region.  */

#include "inspect/findings/warnings.h"
#include "inspect/report.h"
#include "inspect/views/activity.h"
#include "inspect/views/findings.h"
#include "inspect/views/stacks.h"

static const char *
section_title (struct inspect_target *target, struct thread *thread)
{
  const struct region *region = thread->omp ? thread->omp->region : NULL;
  bool in_region = region && (region->info.level || region->info.function);
  if (!in_region && in_foreign_runtime (target, thread))
    return SAY (target, "threads of %s", file_name (foreign_runtime (target)));
  if (!in_region)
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
  const char *details = activity_details (target, first);
  FOR_EACH (struct thread, thread, *threads)
    if (strcmp (activity_details (target, thread), details) != 0)
      return activity_summary (target, first);
  return details;
}

/* The roots of the most important finding come first.  */
static size_t
importance (const struct thread *thread)
{
  return thread->ids.signal && !thread->blocked ? 0
         : thread->is_root ? 1U + heading_of (thread->finding).rank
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

/* Whether THREAD's stack has more than the lines that its whole team shares,
   which are all that is left in the closing barrier.  */
static bool
is_telling (struct inspect_target *target, struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  return reported_stack (target, thread)->count && !thread->gone
         && (!omp || omp->wait.kind != gompd_wait_closing_barrier
             || thread->top_task != omp->task);
}

static void
print_section (FILE *out, struct inspect_target *target,
               const struct list *threads)
{
  struct arena arena = { 0 };
  struct groups stacks = { 0 };
  FOR_EACH (struct thread, thread, *threads)
    {
      const void *key[] = { reported_stack (target, thread),
                            activity_summary (target, thread) };
      struct group *group = group_for (&arena, &stacks, key, sizeof key);
      PUSH (&arena, group->members, thread);
      arena_clear (&target->scratch);
    }

  int width = 0;
  bool has_telling_stack = false;
  FOR_EACH (struct group, group, stacks.all)
    {
      int length = strlen (thread_names (target, &group->members));
      has_telling_stack |= is_telling (target, group->members.items[0]);
      width = length > width && length < 24 ? length : width;
    }
  FOR_EACH (struct group, group, stacks.all)
    {
      struct thread *first = group->members.items[0];
      const char *activity = common_activity (target, &group->members);
      fprintf (out, "  %-*s%s%s\n", *activity ? width : 0,
               thread_names (target, &group->members), *activity ? "  " : "",
               activity);
      if (!has_telling_stack || is_telling (target, first))
        inspect_print_stack (out, reported_stack (target, first), "      ");
    }
  arena_clear (&arena);
}

void
inspect_print_report (FILE *out, struct inspect_target *target, bool color)
{
  struct arena *arena = &target->state.arena;
  print_findings (out, target, false, color);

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
