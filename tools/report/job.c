/* Many processes folded into one report, outliers first.  Only what is
   distinct is kept, with the ranges of processes that have it.  */

#include "report/job.h"

#include <limits.h>
#include <stdlib.h>

#include "report/mpi-calls.h"
#include "report/sample.h"
#include "report/values.h"

#define MAX_FINDINGS 20
#define MAX_DETAILS 50
#define MAX_WAITING_PARENTS 8

/* A distinct stack, finding, warning or outcome of sampling.  */
struct item
{
  size_t order;
  struct subset members; /* Those that have it.  */
  size_t threads;
  int severity; /* The lower, the earlier.  */
  struct inspect_heading heading;
  const char *text, *advice;
  const struct inspect_stack *stack;
  struct table details;
  json_t *sample; /* Of the first of its members.  */
};

struct job
{
  struct arena arena, scratch;
  struct members members;
  struct groups strings, distinct_stacks, keys;
  struct map items; /* By their group.  */
  struct list stacks, findings, warnings, samples;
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
  FOR_EACH (struct item, item, job->samples)
    json_decref (item->sample);
  arena_clear (&job->arena);
  arena_clear (&job->scratch);
  free (job);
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
  struct item *item = map_get (&job->items, (uintptr_t)group);
  if (!item)
    {
      item = NEW (&job->arena, struct item);
      item->order = list->count;
      map_put (&job->arena, &job->items, (uintptr_t)group, item);
      PUSH (&job->arena, *list, item);
    }
  add_to_subset (&job->arena, &item->members, job->members.count - 1);
  return item;
}

/* Likewise for the item that NUMBER and TEXT stand for in LIST.  */
static struct item *
note_keyed_item (struct job *job, struct list *list, int number,
                 const char *text)
{
  uintptr_t key[]
      = { (uintptr_t)list, number, (uintptr_t)keep (job, text, NULL) };
  return note_item (job, list,
                    group_for (&job->arena, &job->keys, key, sizeof key));
}

static struct inspect_stack
read_stack (struct job *job, json_t *thread)
{
  struct inspect_stack stack = { 0 };
  FOR_EACH_VALUE (frame, thread, "frames")
    {
      json_int_t line = integer_at (frame, "line", 0);
      PUSH (&job->scratch, stack,
            (struct inspect_line){
                keep (job, string_at (frame, "function"), "??"),
                keep (job, string_at (frame, "file"), NULL),
                line > 0 && line <= INT_MAX ? line : 0,
                keep (job, string_at (frame, "kind"), "frame") });
    }
  return stack;
}

/* Note what THREAD says about MEMBER as a whole.  */
static void
describe_member (struct job *job, struct member *member, json_t *thread)
{
  member->uses_openmp
      |= strcmp (string_at (thread, "state"), "ompt_state_undefined") != 0;
  if (integer_at (thread, "tid", -1) == member->pid)
    member->position = keep (job, string_at (thread, "where"), NULL);
  json_t *wait = json_object_get (thread, "wait");
  const char *kind = string_at (wait, "kind");
  if (kind && strcmp (kind, "child") == 0)
    member->awaited_child = member->awaited_child
                                ? ANY_CHILD
                                : integer_at (wait, "child", ANY_CHILD);
}

static void
add_thread (struct job *job, struct member *member, json_t *thread,
            bool crashed)
{
  const char *state = string_at (thread, "state");
  job->threads++;
  if (strcmp (state, "ompt_state_idle") == 0)
    {
      job->idle++;
      return;
    }
  struct inspect_stack stack = read_stack (job, thread);
  size_t inside;
  const char *call = find_mpi_call (&job->scratch, &stack, &inside);
  if (!member->mpi_call)
    member->mpi_call = keep (job, call, NULL);
  json_t *activity = json_object_get (thread, "activity");
  const char *text
      = keep (job, activity ? json_string_value (activity) : state, "");
  /* Ranks in one call poll at different places inside the library, and would
     all seem to be outliers.  */
  if (call && !crashed)
    {
      stack.items += inside;
      stack.count -= inside;
      text = keep (job, *text ? "running" : "", NULL);
    }
  struct group *group
      = inspect_group_stack (&job->arena, &job->distinct_stacks, &stack, text);
  struct item *item = note_item (job, &job->stacks, group);
  item->text = text;
  item->stack = group->data;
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
  struct item *item = note_keyed_item (job, &job->findings, heading.rank,
                                       place && *place ? place : message);
  if (item->text)
    return;
  item->heading = heading;
  item->severity = heading.rank;
  item->text = keep (job, message, "");
  item->advice = keep (job, string_at (finding, "advice"), NULL);
  FOR_EACH_VALUE (detail, finding, "details")
    if (item->details.count < MAX_DETAILS)
      ADD_ROW (&job->arena, item->details,
               keep (job, string_at (detail, "text"), ""),
               keep (job, string_at (detail, "where"), ""));
}

static void
add_sample (struct job *job, json_t *process)
{
  json_t *progress = json_object_get (process, "progress");
  if (!progress)
    return;
  int severity = json_is_false (progress)  ? 0
                 : json_is_true (progress) ? 1
                                           : 2;
  struct item *item = note_keyed_item (job, &job->samples, severity, NULL);
  item->severity = severity;
  if (!item->sample)
    item->sample = json_pack ("{sO sO?}", "progress", progress, "sample",
                              json_object_get (process, "sample"));
}

void
job_add (struct job *job, json_t *process)
{
  PUSH (&job->arena, job->members,
        (struct member){ .host = keep (job, string_at (process, "host"), NULL),
                         .name = keep (job, string_at (process, "name"), NULL),
                         .pid = integer_at (process, "pid", 0),
                         .parent = integer_at (process, "parent", -1),
                         .rank = integer_at (process, "rank", -1),
                         .makes_progress = json_is_true (
                             json_object_get (process, "progress")) });
  struct member *member = &job->members.items[job->members.count - 1];
  bool crashed = verdict_of (process) & INSPECT_CRASH;
  FOR_EACH_VALUE (thread, process, "threads")
    {
      describe_member (job, member, thread);
      add_thread (job, member, thread, crashed);
      arena_clear (&job->scratch);
    }
  FOR_EACH_VALUE (finding, process, "findings")
    add_finding (job, finding);
  FOR_EACH_VALUE (warning, process, "warnings")
    if (json_is_string (warning))
      note_keyed_item (job, &job->warnings, 0, json_string_value (warning))
          ->text
          = keep (job, json_string_value (warning), NULL);
  add_sample (job, process);
}

static const char *
name_owners (struct job *job, const struct item *item)
{
  arena_clear (&job->scratch);
  return name_members (&job->scratch, &job->members, &item->members);
}

static const struct member *
first_owner (struct job *job, const struct item *item)
{
  return &job->members.items[item->members.items->first];
}

static int
outliers_first (const void *a, const void *b)
{
  const struct item *left = *(struct item *const *)a;
  const struct item *right = *(struct item *const *)b;
  return left->severity != right->severity
             ? COMPARE (left->severity, right->severity)
         : left->members.size != right->members.size
             ? COMPARE (left->members.size, right->members.size)
             : COMPARE (left->order, right->order);
}

static void
print_waiting_parents (FILE *out, struct job *job, const struct member *child)
{
  const struct member *parent;
  for (int i = 0; i < MAX_WAITING_PARENTS && (parent = child->parent_member)
                  && (parent->awaited_child == child->pid
                      || parent->awaited_child == ANY_CHILD);
       i++, child = parent)
    fprintf (out,
             "  %s waits for its child, process %" JSON_INTEGER_FORMAT "\n",
             name_member (&job->scratch, parent), child->pid);
}

static void
print_finding (FILE *out, struct job *job, const struct item *item, bool color)
{
  inspect_print_headline (out, item->heading.title, name_owners (job, item),
                          item->text, color);
  if (item->details.count)
    putc ('\n', out);
  if (item->details.count && item->members.size > 1)
    fprintf (out, "  For example, in %s:\n",
             name_member (&job->scratch, first_owner (job, item)));
  print_table (out, &item->details, "  ");
  if (item->heading.verdict)
    print_waiting_parents (out, job, first_owner (job, item));
  if (item->advice)
    fprintf (out, "\n%s\n", item->advice);
  putc ('\n', out);
}

/* A rank that has crashed or is deadlocked is why the others wait in MPI.  But
   that they wait there is why their threads do.  */
static void
print_headlines (FILE *out, struct job *job, bool color)
{
  list_sort (&job->findings, outliers_first);
  struct item **findings = (struct item **)job->findings.items;
  size_t count = job->findings.count, next = 0;
  size_t shown = count < MAX_FINDINGS ? count : MAX_FINDINGS;
  while (next < shown && findings[next]->heading.verdict)
    print_finding (out, job, findings[next++], color);
  print_mpi_calls (out, &job->members, color);

  list_sort (&job->samples, outliers_first);
  FOR_EACH (struct item, item, job->samples)
    {
      const char *owners = name_owners (job, item);
      print_sample (out, item->sample, owners,
                    item->members.size > 1
                        ? name_member (&job->scratch, first_owner (job, item))
                        : NULL,
                    color);
      putc ('\n', out);
    }
  while (next < shown)
    print_finding (out, job, findings[next++], color);
  if (count > shown)
    fprintf (out, "%zu more findings are not shown.\n\n", count - shown);
}

/* Launchers and scripts are rare in a job, but not of interest.  */
static bool
is_bystander (const struct member *member)
{
  return !is_rank (member) && !member->uses_openmp && !member->mpi_call;
}

static void
print_stacks (FILE *out, struct job *job, bool color)
{
  FOR_EACH (struct item, item, job->stacks)
    item->severity = is_bystander (first_owner (job, item));
  list_sort (&job->stacks, outliers_first);
  const struct item *previous = NULL;
  FOR_EACH (struct item, item, job->stacks)
    {
      if (!previous || !are_equal_subsets (&item->members, &previous->members))
        fprintf (out, "\n%s%s%s\n", color ? BOLD : "", name_owners (job, item),
                 color ? PLAIN : "");
      previous = item;
      fprintf (out, "  %zu thread%s%s%s\n", item->threads,
               plural (item->threads), *item->text ? " " : "", item->text);
      inspect_print_stack (out, item->stack, "      ");
    }
  if (job->idle)
    fprintf (out, "\n%zu idle worker%s\n", job->idle, plural (job->idle));
}

void
job_print (FILE *out, struct job *job, bool color)
{
  link_members (&job->scratch, &job->members);
  print_headlines (out, job, color);
  fprintf (out,
           "%zu process%s with %zu thread%s and %zu distinct stack%s, the "
           "rarest first.\n",
           job->members.count, job->members.count == 1 ? "" : "es",
           job->threads, plural (job->threads), job->stacks.count,
           plural (job->stacks.count));
  FOR_EACH (struct item, item, job->warnings)
    fprintf (out, "In %s: %s\n", name_owners (job, item), item->text);
  print_stacks (out, job, color);
}
