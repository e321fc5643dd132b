/* Findings in words.  */

#include <inttypes.h>
#include <string.h>

#include "inspect/waits/findings.h"
#include "inspect/stacks/frames.h"

#define MAX_FINDINGS 10
#define MAX_ROWS 20

static const struct
{
  const char *kind, *name, *title;
} causes[] = {
  [CAUSE_STACK_OVERFLOW] = { "crash", "stack_overflow", "Stack overflow" },
  [CAUSE_SIGNAL] = { "crash", "signal", "Crash" },
  [CAUSE_CYCLE] = { "deadlock", "cycle", "Deadlock" },
  [CAUSE_BARRIER_MISMATCH] = { "deadlock", "barrier_mismatch", "Deadlock" },
  [CAUSE_ENDED_HOLDER] = { "deadlock", "ended_holder", "Deadlock" },
  [CAUSE_IDLE_HOLDER] = { "deadlock", "idle_holder", "Deadlock" },
  [CAUSE_EVENT] = { "waiting", "unfulfilled_event", NULL },
  [CAUSE_BUSY_THREAD] = { "waiting", "busy_thread", NULL },
};

const char *
finding_kind (enum cause cause)
{
  return causes[cause].kind;
}

const char *
cause_name (enum cause cause)
{
  return causes[cause].name;
}

const char *
cause_title (enum cause cause)
{
  return causes[cause].title;
}

struct inspect_heading
inspect_heading (const char *kind, const char *name)
{
  enum cause result = CAUSE_BUSY_THREAD;
  for (int cause = CAUSE_BUSY_THREAD; cause >= 0; cause--)
    if (strcmp (kind, causes[cause].kind) == 0
        && (cause != CAUSE_STACK_OVERFLOW
            || (name && strcmp (name, causes[cause].name) == 0)))
      result = cause;
  return (struct inspect_heading){ causes[result].title ? causes[result].title
                                                        : "Waiting",
                                   is_deadlock (result)     ? INSPECT_DEADLOCK
                                   : result <= CAUSE_SIGNAL ? INSPECT_CRASH
                                                            : 0,
                                   result };
}

void
inspect_print_headline (FILE *out, const char *title, const char *subject,
                        const char *message, bool color)
{
  print_headline (out, strcmp (title, "Waiting") ? title : NULL, subject,
                  message, color);
}

static const char *
threads_wait (struct inspect_target *target, size_t count)
{
  return SAY (target, "%zu %s", count,
              count == 1 ? "thread waits" : "threads wait");
}

static const char *
overflow_message (struct inspect_target *target, const struct thread *thread)
{
  const char *name = thread_name (target, thread, true);
  if (!thread->omp || !thread->omp->info.is_worker)
    return SAY (target,
                "%s overflowed its stack, whose size comes from 'ulimit -s' "
                "or pthread_create.",
                name);
  return SAY (target,
              "%s, a worker, overflowed its stack of %" PRIu64
              " KiB; raise OMP_STACKSIZE.",
              name, thread->omp->info.stack_size / 1024);
}

/* " in transfer at bank.c:21", or nothing.  */
static const char *
in_location (struct inspect_target *target, struct thread *thread)
{
  const char *location = where (target, thread);
  return *location ? SAY (target, " in %s", location) : "";
}

static const char *
busy_message (struct inspect_target *target, const struct finding *finding)
{
  const char *start = threads_wait (target, finding->waiters.count);
  if (!finding->threads.count)
    return SAY (target, "%s, but not for any thread that can be named.",
                start);
  const char *names = thread_names (target, &finding->threads);
  if (finding->threads.count > 1)
    return SAY (target, "%s for %s, which OpenMP does not block.", start,
                names);
  struct thread *thread = finding->threads.items[0];
  return SAY (target, "%s for %s, which is %s%s.", start,
              thread_name (target, thread, thread->label),
              activity_details (target, thread), in_location (target, thread));
}

/* The message of a finding whose threads are blocked, without its waiters.  */
static const char *
blocked_message (struct inspect_target *target, const struct finding *finding)
{
  size_t count = finding->threads.count;
  const char *start = threads_wait (target, count);
  const struct thread *first = finding->threads.items[0];
  const gompd_wait_info_t *wait = &first->omp->wait;
  switch (finding->cause)
    {
    case CAUSE_BARRIER_MISMATCH:
      return SAY (target, "%s at different barriers of the %s", start,
                  region_name (first->omp->region));
    case CAUSE_ENDED_HOLDER:
    case CAUSE_IDLE_HOLDER:
      return SAY (target, "%s for %s, whose holder %s without releasing it",
                  start, mutex_name (target, wait->kind, wait->object),
                  finding->cause == CAUSE_ENDED_HOLDER
                      ? "has ended"
                      : "has left its region");
    case CAUSE_EVENT:
      return SAY (target,
                  "%s for the event of the detached %s, which nobody "
                  "has fulfilled",
                  start, task_name (first->blockers->events.items[0]));
    default:
      return SAY (target, "%s for %s", start,
                  count == 1 ? "itself" : "each other");
    }
}

const char *
finding_message (struct inspect_target *target, const struct finding *finding)
{
  if (finding->cause == CAUSE_BUSY_THREAD)
    return busy_message (target, finding);
  struct thread *first = finding->threads.items[0];
  if (finding->cause == CAUSE_STACK_OVERFLOW)
    return overflow_message (target, first);
  if (finding->cause == CAUSE_SIGNAL)
    return SAY (target, "%s got %s%s.", thread_name (target, first, true),
                signal_name (target, first->ids.signal),
                in_location (target, first));

  const char *message = blocked_message (target, finding);
  size_t more = finding->waiters.count;
  if (!more)
    return SAY (target, "%s.", message);
  return SAY (target, "%s%c %zu more wait%s for %s.", message,
              strchr (message, ',') ? ';' : ',', more, more == 1 ? "s" : "",
              finding->threads.count == 1 ? "that thread" : "them");
}

static const char *
full_names (struct inspect_target *target, const struct list *threads)
{
  const struct thread *first = threads->items[0];
  if (threads->count == 1)
    return thread_name (target, first, true);
  const char *locations = first->label ? nest_paths (target, threads) : "";
  return *locations ? SAY (target, "%s (OpenMP threads %s)",
                           thread_names (target, threads), locations)
                    : thread_names (target, threads);
}

/* What follows the verb in THREAD's row.  A thread that is running as far as
   OpenMP knows may well be stuck in the C library.  */
static const char *
row_text (struct inspect_target *target, struct thread *thread)
{
  if (thread->blocked)
    return wait_details (target, thread);
  const char *call = library_call (target, thread);
  const char *activity = activity_details (target, thread);
  return call ? SAY (target, "%s, inside %s", activity, call) : activity;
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
                 bool with_waiters)
{
  struct table table = { 0 };
  add_rows (target, &table, &finding->threads);
  if (with_waiters || finding->cause == CAUSE_BUSY_THREAD)
    add_rows (target, &table, &finding->waiters);
  return table;
}

void
print_headline (FILE *out, const char *title, const char *subject,
                const char *message, bool color)
{
  if (color)
    fputs (title ? RED : BOLD, out);
  fprintf (out, "%s in %s:%s %s\n", title ? title : "Waiting", subject,
           color ? PLAIN : "", message);
}

/* The runtime lets threads meet at a barrier from different directives, which
   is how a skipped one shows before the region's end.  The optimizer can also
   give one barrier several lines, so this is only a hint.  */
static void
print_barrier_hints (FILE *out, struct inspect_target *target)
{
  struct map first_places = { 0 }, reported = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      const struct omp_thread *omp = thread->omp;
      if (!thread->blocked || reported.count == MAX_FINDINGS
          || (omp->wait.kind != gompd_wait_barrier
              && omp->wait.kind != gompd_wait_workshare_barrier))
        continue;
      uint64_t id = omp->region->info.id;
      const struct location *location = task_call_location (omp->task);
      const struct location *first = map_get (&first_places, id);
      if (!first)
        map_put (&target->scratch, &first_places, id, (void *)location);
      else if (first->file && location->file && !map_get (&reported, id)
               && (first->file != location->file
                   || first->line != location->line))
        {
          map_put (&target->scratch, &reported, id, thread);
          fprintf (out,
                   "\nThreads of one team may be at different barriers: %s, "
                   "and %s.\n",
                   format_location (&target->scratch, first),
                   format_location (&target->scratch, location));
        }
    }
}

const char *
snapshot_caveat (struct inspect_target *target)
{
  if (target->state.damage)
    return SAY (target, "This is incomplete: %s.", target->state.damage);
  if (target->state.snapshot && target->state.snapshot->moving)
    return "Not all threads are stopped, so this may be inconsistent and "
           "proves nothing.";
  return NULL;
}

void
print_findings (FILE *out, struct inspect_target *target, bool with_waiters,
                bool color)
{
  const struct list *findings = diagnose (target);
  const char *subject
      = SAY (target, "process %" PRIu64 " (%s)", target->pid, target->name);
  if (!findings->count)
    fprintf (
        out,
        target->state.damage
            ? "No blocked thread can be found in %s.\n"
            : "Nothing is blocked in %s, as far as OpenMP is concerned.\n",
        subject);
  for (size_t i = 0; i < findings->count && i < MAX_FINDINGS; i++)
    {
      const struct finding *finding = findings->items[i];
      if (i)
        putc ('\n', out);
      print_headline (out, cause_title (finding->cause), subject,
                      finding_message (target, finding), color);
      putc ('\n', out);
      struct table details = finding_details (target, finding, with_waiters);
      print_table (out, &details, "  ");
    }
  if (findings->count > MAX_FINDINGS)
    fprintf (out, "\n%zu more findings are not shown.\n",
             findings->count - MAX_FINDINGS);
  print_barrier_hints (out, target);
}
