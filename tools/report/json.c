/* A process as JSON; doc/commands.md has the schema.  */

#include "inspect/waits/findings.h"
#include "process/process.h"
#include "report/report.h"

/* Half of a team can wait for the other half, and we must stay linear.  */
#define MAX_WAITS_FOR 256

/* Equal stacks and equal waits share one array.  */
struct shared
{
  struct arena arena;
  struct groups stacks;
  struct map arrays;
  json_t *owner;
};

static json_t *
share (struct shared *shared, const void *key, json_t *array)
{
  json_array_append_new (shared->owner, array);
  map_put (&shared->arena, &shared->arrays, (uintptr_t)key, array);
  return array;
}

static json_t *
tids_to_json (const struct list *threads, size_t limit)
{
  json_t *array = json_array ();
  FOR_EACH (struct thread, thread, *threads)
    if (json_array_size (array) < limit)
      json_array_append_new (array, json_integer (thread->ids.lwp));
  return array;
}

static json_t *
frames_to_json (struct inspect_target *target, struct shared *shared,
                struct thread *thread)
{
  static const char *const kinds[] = { [LINE_FRAME] = "frame",
                                       [LINE_INLINED] = "inlined",
                                       [LINE_RUNTIME] = "runtime",
                                       [LINE_WAIT] = "runtime",
                                       [LINE_GAP] = "gap" };
  struct trace trace = reported_trace (target, thread, &target->scratch);
  struct group *stack
      = group_for_trace (&shared->arena, &shared->stacks, &trace, NULL);
  json_t *array = map_get (&shared->arrays, (uintptr_t)stack);
  if (array)
    return array;
  array = share (shared, stack, json_array ());
  for (const struct line *line = trace.items; trace.count--; line++)
    json_array_append_new (
        array,
        json_pack ("{ss ss? so? ss}", "function", line->location.function,
                   "file", line->location.file, "line",
                   line->location.file ? json_integer (line->location.line)
                                       : NULL,
                   "kind", kinds[line->kind]));
  return array;
}

static json_t *
thread_to_json (struct inspect_target *target, struct shared *shared,
                struct thread *thread)
{
  static const struct blockers nobody;
  const struct blockers *blockers
      = thread->blocked ? thread->blockers : &nobody;
  json_t *waits_for = map_get (&shared->arrays, (uintptr_t)blockers);
  if (!waits_for)
    waits_for = share (shared, blockers,
                       tids_to_json (&blockers->threads, MAX_WAITS_FOR));
  const struct omp_thread *omp = thread->omp;
  const struct region *region = omp ? omp->region : NULL;
  bool known = target->symbols.runtimes.count;
  return json_pack (
      "{sI ss so? so? so? ss? ss? ss? sb sO sI sO}", "tid",
      (json_int_t)thread->ids.lwp, "state", state_name (thread), "thread_num",
      region ? json_integer (omp->info.thread_num) : NULL, "level",
      region ? json_integer (region->info.level) : NULL, "team_size",
      region ? json_integer (region->info.size) : NULL, "place",
      nest_path (target, thread), "activity",
      known ? activity_summary (thread) : NULL, "details",
      known ? activity_details (target, thread) : NULL, "blocked",
      thread->blocked, "waits_for", waits_for, "waits_for_count",
      (json_int_t)blockers->threads.count, "frames",
      frames_to_json (target, shared, thread));
}

static json_t *
finding_to_json (struct inspect_target *target, const struct finding *finding)
{
  json_t *details = json_array ();
  struct table rows = finding_details (target, finding, false);
  for (size_t i = 0; i < rows.count; i++)
    json_array_append_new (details, json_pack ("{ss ss}", "text",
                                               rows.items[i].cells[0], "where",
                                               rows.items[i].cells[1]));
  return json_pack ("{ss ss so so ss so}", "kind",
                    finding_kind (finding->cause), "cause",
                    cause_name (finding->cause), "threads",
                    tids_to_json (&finding->threads, SIZE_MAX), "waiters",
                    tids_to_json (&finding->waiters, SIZE_MAX), "message",
                    finding_message (target, finding), "details", details);
}

json_t *
process_to_json (struct process *process)
{
  struct inspect_target *target = process->target;
  struct shared shared = { .owner = json_array () };
  json_t *findings = json_array (), *threads = json_array ();
  json_t *warnings = json_array ();
  FOR_EACH (struct finding, finding, *diagnose (target))
    json_array_append_new (findings, finding_to_json (target, finding));
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      json_array_append_new (threads,
                             thread_to_json (target, &shared, thread));
      arena_clear (&target->scratch);
    }
  FOR_EACH (char, warning, process->warnings)
    json_array_append_new (warnings, json_string (warning));
  json_decref (shared.owner);
  arena_clear (&shared.arena);
  return must (json_pack (
      "{sI ss ss? so? so so so}", "pid", (json_int_t)process->pid, "name",
      target->name, "host", process->host, "rank",
      process->rank >= 0 ? json_integer (process->rank) : NULL, "warnings",
      warnings, "findings", findings, "threads", threads));
}

void
print_json_process (FILE *out, const json_t *process, size_t *count)
{
  fputs ((*count)++ ? ",\n" : JSON_START, out);
  /* A merged dump may have been written by anyone.  */
  json_dumpf (process, out, JSON_COMPACT | JSON_ENSURE_ASCII);
}

void
print_json_end (FILE *out, size_t count)
{
  if (count)
    fputs (JSON_END, out);
}
