/* Findings as text: a headline, and rows on the threads.  */

#include "inspect/views/findings.h"

#include <inttypes.h>

#include "inspect/model/registers.h"
#include "inspect/stacks/location.h"
#include "inspect/views/activity.h"

#define MAX_FINDINGS 10
#define MAX_ROWS 20

static const char *
full_names (struct inspect_target *target, const struct list *threads)
{
  const struct thread *first = threads->items[0];
  if (threads->count == 1)
    return thread_name (target, first, true);
  const char *paths = first->label ? nest_paths (target, threads) : "";
  return *paths ? SAY (target, "%s (OpenMP threads %s)",
                       thread_names (target, threads), paths)
                : thread_names (target, threads);
}

/* What follows the verb in THREAD's row.  */
static const char *
row_text (struct inspect_target *target, struct thread *thread)
{
  const char *text = thread->blocked ? wait_details (target, thread)
                                     : activity_details (target, thread);
  const char *call = thread->blocked ? NULL : library_call (target, thread);
  if (call)
    text = SAY (target, "%s, inside %s", text, call);
  return thread->iteration ? SAY (target, "%s, at %s", text, thread->iteration)
                           : text;
}

/* Add a row for each set of THREADS that do the same at the same location.  */
static void
add_rows (struct inspect_target *target, struct table *table,
          const struct list *threads)
{
  struct groups groups = { 0 };
  FOR_EACH (struct thread, thread, *threads)
    {
      const char *key
          = arena_format (&target->scratch, "%s\n%s",
                          row_text (target, thread), where (target, thread));
      struct group *group = group_for_text (&target->scratch, &groups, key);
      PUSH (&target->scratch, group->members, thread);
    }
  size_t shown = 0, rows = 0;
  FOR_EACH (struct group, group, groups.all)
    {
      if (rows++ == MAX_ROWS)
        {
          ADD_ROW (&target->state.arena, *table,
                   SAY (target, "and %zu more", threads->count - shown), "");
          break;
        }
      struct thread *first = group->members.items[0];
      bool one = group->members.count == 1;
      const char *verb = first->blocked ? one ? "waits" : "wait"
                         : one          ? "is"
                                        : "are";
      ADD_ROW (&target->state.arena, *table,
               SAY (target, "%s %s %s", full_names (target, &group->members),
                    verb, row_text (target, first)),
               where (target, first));
      shown += group->members.count;
    }
}

struct table
finding_details (struct inspect_target *target, const struct finding *finding,
                 bool all_waiters)
{
  struct table table = { 0 };
  add_rows (target, &table, &finding->threads);
  if (all_waiters || cause_row (finding->cause)->needs_waiters)
    add_rows (target, &table, &finding->waiters);
  return table;
}

void
inspect_print_headline (FILE *out, const char *title, const char *subject,
                        const char *message, bool color)
{
  if (color)
    fputs (strcmp (title, "Waiting") == 0 ? BOLD : RED, out);
  fprintf (out, "%s in %s:%s %s\n", title, subject, color ? PLAIN : "",
           message);
}

const char *
inspect_caveat (struct inspect_target *target)
{
  if (target->state.damage)
    return SAY (target, "This is incomplete: %s.", target->state.damage);
  if (target->state.snapshot && target->state.snapshot->moving)
    return "Not all threads are stopped, so this may be inconsistent and "
           "proves nothing.";
  /* One runtime can be read, and another cannot.  */
  return target->symbols.status == INSPECT_READY ? target->symbols.complaint
                                                 : NULL;
}

static void
print_no_finding (FILE *out, struct inspect_target *target,
                  const char *subject)
{
  bool blocked = false, in_call = false, unknown = false;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->blocked)
      blocked = true;
    else if (thread->wait->kind)
      in_call |= thread->wait->kind->activity != NULL;
    else if (!is_idle (thread))
      unknown |= system_call_of (target, thread)->kind == CALL_UNKNOWN;
  if (target->state.damage || (unknown && !target->symbols.runtimes.count))
    fprintf (out, "No blocked thread can be found in %s", subject);
  else
    fprintf (out, "Nothing is blocked%s in %s%s", blocked ? " for good" : "",
             subject,
             blocked   ? ", as far as one stop can show"
             : unknown ? ", as far as OpenMP is concerned"
             : in_call ? " by another thread"
                       : "");
  /* Whether such a call returns is up to other processes.  */
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      const char *call
          = is_idle (thread) ? NULL : library_call (target, thread);
      if (starts_with (call, "MPI_"))
        {
          fprintf (out, ", but %s is inside %s%s",
                   thread_name (target, thread, false), call,
                   in_location (target, thread));
          break;
        }
    }
  fputs (".\n", out);
}

void
print_findings (FILE *out, struct inspect_target *target, bool all_waiters,
                bool color)
{
  const struct list *findings = diagnose (target);
  const char *subject
      = SAY (target, "process %" PRIu64 " (%s)", target->pid, target->name);
  /* A short team alone is no sign of a hang.  */
  bool fine = true;
  FOR_EACH (struct finding, finding, *findings)
    fine &= finding->cause == CAUSE_SHORT_TEAM;
  if (fine)
    print_no_finding (out, target, subject);
  for (size_t i = 0; i < findings->count && i < MAX_FINDINGS; i++)
    {
      const struct finding *finding = findings->items[i];
      if (i || fine)
        putc ('\n', out);
      inspect_print_headline (out, heading_of (finding).title, subject,
                              finding_message (target, finding), color);
      struct table details = finding_details (target, finding, all_waiters);
      if (details.count)
        putc ('\n', out);
      print_table (out, &details, "  ");
      if (finding->advice)
        fprintf (out, "\n%s\n", finding->advice);
    }
  if (findings->count > MAX_FINDINGS)
    fprintf (out, "\n%zu more findings are not shown.\n",
             findings->count - MAX_FINDINGS);
}
