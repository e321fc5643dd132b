/* Many processes folded into one report, outliers first.  Only what is
   distinct is kept, with the ranges of processes that have it.  */

#include "report/job.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#define MAX_HOSTS_NAMED 4
#define MAX_FINDINGS 20
#define MAX_DETAILS 50

struct member
{
  const char *host, *name; /* May be null.  */
  json_int_t pid, rank;    /* The rank may be -1.  */
};

struct span
{
  size_t first, last;
};

/* A distinct stack, finding or warning.  */
struct item
{
  size_t order;
  VECTOR (struct span) spans; /* Of the members that have it.  */
  size_t members, threads;
  int severity; /* The lower, the earlier.  */
  const char *title, *text;
  const struct inspect_stack *trace;
  struct table details;
};

struct job
{
  struct arena arena, scratch;
  VECTOR (struct member) members;
  struct groups strings, traces, problems;
  struct map items; /* By their group.  */
  struct list stacks, findings, warnings;
  size_t threads, idle;
};

struct job *
job_new (void)
{
  return must (calloc (1, sizeof (struct job)));
}

void
job_free (struct job *job)
{
  arena_clear (&job->arena);
  arena_clear (&job->scratch);
  free (job);
}

/* Visit the array at KEY in OBJECT, if there is one.  */
#define FOR_EACH_VALUE(value, object, key)                                    \
  for (json_t *value##_array = json_object_get (object, key), *value;         \
       value##_array; value##_array = NULL)                                   \
    for (size_t value##_index = 0;                                            \
         (value = json_array_get (value##_array, value##_index));             \
         value##_index++)

static const char *
string_at (json_t *object, const char *key)
{
  return json_string_value (json_object_get (object, key));
}

const char *
check_process (json_t *process)
{
  if (!json_is_integer (json_object_get (process, "pid")))
    return "a process has no pid";
  if (!json_is_array (json_object_get (process, "threads"))
      || !json_is_array (json_object_get (process, "findings")))
    return "a process lacks its threads or findings";
  FOR_EACH_VALUE (thread, process, "threads")
    {
      if (!string_at (thread, "state")
          || !json_is_array (json_object_get (thread, "frames")))
        return "a thread lacks its state or frames";
      FOR_EACH_VALUE (frame, thread, "frames")
        if (!json_is_object (frame))
          return "a frame is not an object";
    }
  FOR_EACH_VALUE (finding, process, "findings")
    if (!string_at (finding, "kind") || !string_at (finding, "message"))
      return "a finding lacks its kind or message";
  return NULL;
}

static struct inspect_heading
heading_of (json_t *finding)
{
  return inspect_heading (string_at (finding, "kind"),
                          string_at (finding, "cause"));
}

int
verdict_of (json_t *process)
{
  int verdict = 0;
  FOR_EACH_VALUE (finding, process, "findings")
    verdict |= heading_of (finding).verdict;
  return verdict;
}

/* Return the one escaped copy of TEXT, or OTHERWISE if that is null.  */
static const char *
keep (struct job *job, const char *text, const char *otherwise)
{
  if (!text)
    return otherwise;
  struct group *group = group_for_text (&job->arena, &job->strings, text);
  if (!group->data)
    group->data = (void *)escape (&job->arena, text);
  return group->data;
}

/* Note that the latest member has the item for GROUP, which belongs in LIST.
 */
static struct item *
note_item (struct job *job, struct list *list, const struct group *group)
{
  size_t member = job->members.count - 1;
  struct item *item = map_get (&job->items, (uintptr_t)group);
  if (!item)
    {
      item = NEW (&job->arena, struct item);
      item->order = list->count;
      map_put (&job->arena, &job->items, (uintptr_t)group, item);
      PUSH (&job->arena, *list, item);
    }
  struct span *span
      = item->members ? &item->spans.items[item->spans.count - 1] : NULL;
  item->members += !span || span->last != member;
  if (span && span->last + 1 >= member)
    span->last = member;
  else
    PUSH (&job->arena, item->spans, (struct span){ member, member });
  return item;
}

static bool
is_mpi_routine (const char *function)
{
  return starts_with (function, "MPI_") || starts_with (function, "PMPI_");
}

/* Ranks in one collective call poll at different places inside the library,
   and would all seem to be outliers.  */
static void
drop_mpi_internals (struct inspect_stack *trace)
{
  size_t entry = 0;
  while (entry < trace->count
         && !is_mpi_routine (trace->items[entry].function))
    entry++;
  if (entry == trace->count)
    return;
  trace->items += entry;
  trace->count -= entry;
}

static void
add_thread (struct job *job, json_t *thread, bool crashed)
{
  const char *state = string_at (thread, "state");
  job->threads++;
  if (strcmp (state, "ompt_state_idle") == 0)
    {
      job->idle++;
      return;
    }
  struct inspect_stack trace = { 0 };
  FOR_EACH_VALUE (frame, thread, "frames")
    {
      const char *kind = string_at (frame, "kind");
      json_int_t line = json_integer_value (json_object_get (frame, "line"));
      PUSH (&job->scratch, trace,
            (struct inspect_line){
                keep (job, string_at (frame, "function"), "??"),
                keep (job, string_at (frame, "file"), NULL),
                line > 0 && line <= INT_MAX ? line : 0,
                keep (job, kind, "frame") });
    }
  if (!crashed)
    drop_mpi_internals (&trace);
  json_t *activity = json_object_get (thread, "activity");
  const char *text
      = keep (job, activity ? json_string_value (activity) : state, "");
  struct group *group
      = inspect_group_stack (&job->arena, &job->traces, &trace, text);
  struct item *item = note_item (job, &job->stacks, group);
  item->text = text;
  item->trace = group->data;
  item->threads++;
}

static void
add_finding (struct job *job, json_t *finding)
{
  /* Messages name threads, so the places tell better what is the same.  */
  struct inspect_heading heading = heading_of (finding);
  json_t *details = json_object_get (finding, "details");
  const char *place = string_at (json_array_get (details, 0), "where");
  const char *message = string_at (finding, "message");
  const char *key = arena_format (&job->scratch, "%d %s", heading.rank,
                                  place && *place ? place : message);
  struct item *item = note_item (
      job, &job->findings, group_for_text (&job->arena, &job->problems, key));
  if (item->text)
    return;
  item->title = heading.title;
  item->severity = heading.rank;
  item->text = keep (job, message, "");
  FOR_EACH_VALUE (detail, finding, "details")
    if (item->details.count < MAX_DETAILS)
      ADD_ROW (&job->arena, item->details,
               keep (job, string_at (detail, "text"), ""),
               keep (job, string_at (detail, "where"), ""));
}

void
job_add (struct job *job, json_t *process)
{
  json_t *rank = json_object_get (process, "rank");
  PUSH (&job->arena, job->members,
        (struct member){ keep (job, string_at (process, "host"), NULL),
                         keep (job, string_at (process, "name"), NULL),
                         json_integer_value (json_object_get (process, "pid")),
                         json_is_integer (rank) ? json_integer_value (rank)
                                                : -1 });
  bool crashed = verdict_of (process) & INSPECT_CRASH;
  FOR_EACH_VALUE (thread, process, "threads")
    {
      add_thread (job, thread, crashed);
      arena_clear (&job->scratch);
    }
  FOR_EACH_VALUE (finding, process, "findings")
    add_finding (job, finding);
  FOR_EACH_VALUE (warning, process, "warnings")
    {
      const char *text = keep (job, json_string_value (warning), NULL);
      if (text)
        note_item (job, &job->warnings,
                   group_for (&job->arena, &job->problems, &text, sizeof text))
            ->text
            = text;
    }
  arena_clear (&job->scratch);
}

/* Return "ranks 0-2 on n1, n2", or "rank 3 on n2 (process 17, solver)".  */
static const char *
name_members (struct job *job, const struct span *spans, size_t span_count)
{
  struct arena *arena = &job->scratch;
  VECTOR (struct numeral) ranks = { 0 }, pids = { 0 };
  struct map hosts = { 0 };
  const char *on = "";
  for (const struct span *span = spans; span < spans + span_count; span++)
    for (size_t i = span->first; i <= span->last; i++)
      {
        const struct member *member = &job->members.items[i];
        if (member->rank >= 0)
          PUSH (arena, ranks, (struct numeral){ "", member->rank });
        else
          PUSH (arena, pids, (struct numeral){ "", member->pid });
        if (!member->host || map_get (&hosts, (uintptr_t)member->host))
          continue;
        map_put (arena, &hosts, (uintptr_t)member->host, job);
        on = hosts.count > MAX_HOSTS_NAMED
                 ? ""
                 : arena_format (arena, "%s%s%s", on, *on ? ", " : " on ",
                                 member->host);
      }
  if (hosts.count > MAX_HOSTS_NAMED)
    on = arena_format (arena, " on %zu hosts", hosts.count);

  const char *text = "";
  if (ranks.count)
    text = arena_format (arena, "rank%s %s%s", plural (ranks.count),
                         format_ranges (arena, ranks.items, ranks.count),
                         pids.count ? " and " : "");
  if (pids.count)
    text = arena_format (arena, "%sprocess%s %s", text,
                         pids.count == 1 ? "" : "es",
                         format_ranges (arena, pids.items, pids.count));
  const struct member *first = &job->members.items[spans->first];
  if (ranks.count == 1 && !pids.count)
    return arena_format (arena, "%s%s (process %" JSON_INTEGER_FORMAT "%s%s)",
                         text, on, first->pid, first->name ? ", " : "",
                         first->name ? first->name : "");
  if (pids.count == 1 && !ranks.count && first->name)
    return arena_format (arena, "%s (%s)%s", text, first->name, on);
  return arena_format (arena, "%s%s", text, on);
}

static const char *
name_owners (struct job *job, const struct item *item)
{
  arena_clear (&job->scratch);
  return name_members (job, item->spans.items, item->spans.count);
}

static bool
have_same_owners (const struct item *a, const struct item *b)
{
  return a->spans.count == b->spans.count
         && memcmp (a->spans.items, b->spans.items,
                    a->spans.count * sizeof *a->spans.items)
                == 0;
}

static int
outliers_first (const void *a, const void *b)
{
  const struct item *left = *(struct item *const *)a;
  const struct item *right = *(struct item *const *)b;
  return left->severity != right->severity
             ? COMPARE (left->severity, right->severity)
         : left->members != right->members
             ? COMPARE (left->members, right->members)
             : COMPARE (left->order, right->order);
}

static void
print_job_findings (FILE *out, struct job *job, bool color)
{
  list_sort (&job->findings, outliers_first);
  for (size_t i = 0; i < job->findings.count && i < MAX_FINDINGS; i++)
    {
      const struct item *item = job->findings.items[i];
      inspect_print_headline (out, item->title, name_owners (job, item),
                              item->text, color);
      size_t first = item->spans.items[0].first;
      if (item->details.count)
        putc ('\n', out);
      if (item->details.count && item->members > 1)
        fprintf (out, "  For example, in %s:\n",
                 name_members (job, &(struct span){ first, first }, 1));
      print_table (out, &item->details, "  ");
      putc ('\n', out);
    }
  if (job->findings.count > MAX_FINDINGS)
    fprintf (out, "%zu more findings are not shown.\n\n",
             job->findings.count - MAX_FINDINGS);
}

void
job_print (FILE *out, struct job *job, bool color)
{
  print_job_findings (out, job, color);
  fprintf (out,
           "%zu process%s with %zu thread%s and %zu distinct stack%s, the "
           "rarest first.\n",
           job->members.count, job->members.count == 1 ? "" : "es",
           job->threads, plural (job->threads), job->stacks.count,
           plural (job->stacks.count));
  FOR_EACH (struct item, item, job->warnings)
    fprintf (out, "In %s: %s\n", name_owners (job, item), item->text);
  list_sort (&job->stacks, outliers_first);
  const struct item *previous = NULL;
  FOR_EACH (struct item, item, job->stacks)
    {
      if (!previous || !have_same_owners (item, previous))
        fprintf (out, "\n%s%s%s\n", color ? BOLD : "", name_owners (job, item),
                 color ? PLAIN : "");
      previous = item;
      fprintf (out, "  %zu thread%s%s%s\n", item->threads,
               plural (item->threads), *item->text ? " " : "", item->text);
      inspect_print_stack (out, item->trace, "      ");
    }
  if (job->idle)
    fprintf (out, "\n%zu idle worker%s\n", job->idle, plural (job->idle));
}
