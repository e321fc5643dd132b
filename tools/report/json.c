/* A process as JSON; doc/findings.md has the schema.  */

#include "process/process.h"
#include "report/json.h"

/* Half of a team can wait for the other half, and we must stay linear.  */
#define MAX_WAITS_FOR 256

/* Equal stacks and equal waits share one array.  */
struct shared
{
  struct arena arena;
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
integer_if (bool known, uint64_t value)
{
  return known ? json_integer (value) : NULL;
}

static json_t *
tids_to_json (const struct inspect_lwps *lwps, size_t limit)
{
  json_t *array = json_array ();
  for (size_t i = 0; i < lwps->count && i < limit; i++)
    json_array_append_new (array, json_integer (lwps->items[i]));
  return array;
}

static json_t *
frames_to_json (struct shared *shared, const struct inspect_stack *stack)
{
  json_t *array = map_get (&shared->arrays, (uintptr_t)stack);
  if (array)
    return array;
  array = share (shared, stack, json_array ());
  for (size_t i = 0; i < stack->count; i++)
    {
      const struct inspect_line *line = &stack->items[i];
      json_array_append_new (
          array,
          json_pack ("{ss ss? so? ss}", "function", line->function, "file",
                     line->file, "line", integer_if (line->file, line->line),
                     "kind", line->kind));
    }
  return array;
}

static json_t *
wait_to_json (const struct inspect_activity *thread)
{
  return thread->wait_kind
             ? json_pack ("{ss ss? so?}", "kind", thread->wait_kind, "object",
                          thread->wait_object, "child",
                          integer_if (thread->child, thread->child))
             : NULL;
}

static json_t *
thread_to_json (struct shared *shared, const struct inspect_activity *thread,
                const struct inspect_stack *stack)
{
  json_t *waits_for = map_get (&shared->arrays, (uintptr_t)thread->waits_for);
  if (!waits_for)
    waits_for = share (shared, thread->waits_for,
                       tids_to_json (thread->waits_for, MAX_WAITS_FOR));
  return json_pack (
      "{sI ss so? so? so? ss? ss? ss? ss? ss? so? sb sO sI sO}", "tid",
      (json_int_t)thread->lwp, "state", thread->state, "thread_num",
      integer_if (thread->in_team, thread->thread_num), "level",
      integer_if (thread->in_team, thread->level), "team_size",
      integer_if (thread->in_team, thread->team_size), "place", thread->path,
      "activity", thread->summary, "details", thread->details, "where",
      *thread->where ? thread->where : NULL, "call", thread->call, "wait",
      wait_to_json (thread), "blocked", thread->blocked, "waits_for",
      waits_for, "waits_for_count", (json_int_t)thread->waits_for->count,
      "frames", frames_to_json (shared, stack));
}

static json_t *
finding_to_json (const struct inspect_finding *finding)
{
  json_t *details = json_array ();
  const struct table *rows = &finding->details;
  for (size_t i = 0; i < rows->count; i++)
    json_array_append_new (
        details, json_pack ("{ss ss}", "text", rows->items[i].cells[0],
                            "where", rows->items[i].cells[1]));
  return json_pack (
      "{ss ss so so ss so ss?}", "kind", finding->kind, "cause",
      finding->cause, "threads", tids_to_json (&finding->threads, SIZE_MAX),
      "waiters", tids_to_json (&finding->waiters, SIZE_MAX), "message",
      finding->message, "details", details, "advice", finding->advice);
}

json_t *
process_to_json (struct process *process)
{
  struct inspect_target *target = process->target;
  struct shared shared = { .owner = json_array () };
  json_t *findings = json_array (), *threads = json_array ();
  json_t *warnings = json_array ();
  struct inspect_finding finding;
  for (size_t i = 0; inspect_finding (target, i, &finding); i++)
    json_array_append_new (findings, finding_to_json (&finding));
  struct inspect_activity thread;
  for (size_t i = 0; inspect_activity (target, i, &thread); i++)
    json_array_append_new (
        threads, thread_to_json (&shared, &thread, inspect_stack (target, i)));
  FOR_EACH (char, warning, process->warnings)
    json_array_append_new (warnings, json_string (warning));
  json_decref (shared.owner);
  arena_clear (&shared.arena);
  return must (json_pack (
      "{sI ss ss? so? so so so}", "pid", (json_int_t)process->pid, "name",
      escape (&process->arena, file_name (process->name)), "host",
      process->host, "rank", integer_if (process->rank >= 0, process->rank),
      "warnings", warnings, "findings", findings, "threads", threads));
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
