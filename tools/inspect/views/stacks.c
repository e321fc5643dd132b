/* Stacks as reports show them.  */

#include "inspect/views/stacks.h"

#include <stdlib.h>

#include "inspect/stacks/trace.h"
#include "inspect/views/words.h"

/* Of a longer stack, the middle is left out.  */
#define INNER_LINES 40
#define OUTER_LINES 20

struct group *
inspect_group_stack (struct arena *arena, struct groups *groups,
                     const struct inspect_stack *stack, const void *tag)
{
  size_t count = 0;
  uintptr_t *key = must (calloc (3 * stack->count + 1, sizeof *key));
  key[count++] = (uintptr_t)tag;
  for (size_t i = 0; i < stack->count; i++)
    {
      key[count++] = (uintptr_t)stack->items[i].function;
      key[count++] = (uintptr_t)stack->items[i].file;
      key[count++] = stack->items[i].line;
    }
  struct group *group = group_for (arena, groups, key, count * sizeof *key);
  free (key);
  if (group->data)
    return group;
  struct inspect_stack *copy = group->data = NEW (arena, struct inspect_stack);
  for (size_t i = 0; i < stack->count; i++)
    PUSH (arena, *copy, stack->items[i]);
  return group;
}

static const char *
line_kind_name (enum line_kind kind)
{
  switch (kind)
    {
    case LINE_INLINED:
      return "inlined";
    case LINE_RUNTIME:
    case LINE_WAIT:
      return "runtime";
    case LINE_GAP:
      return "gap";
    default:
      return "frame";
    }
}

const struct inspect_stack *
reported_stack (struct inspect_target *target, struct thread *thread)
{
  if (thread->stack)
    return thread->stack;
  struct trace trace = { 0 };
  if (!is_idle (thread) || thread->ids.signal)
    trace = trace_across_threads (target, thread, &target->scratch);
  /* The thread's state says the same.  */
  if (trace.count && trace.items[0].kind == LINE_WAIT)
    trace.items++, trace.count--;

  struct inspect_stack lines = { 0 };
  for (size_t i = 0; i < trace.count; i++)
    {
      const struct location *location = &trace.items[i].location;
      PUSH (&target->scratch, lines,
            (struct inspect_line){ location->function, location->file,
                                   location->line,
                                   line_kind_name (trace.items[i].kind) });
    }
  struct group *group = inspect_group_stack (
      &target->state.arena, &target->state.stacks, &lines, NULL);
  thread->top_task = trace.count ? trace.items[0].task : NULL;
  arena_clear (&target->scratch);
  return thread->stack = group->data;
}

/* How many lines of STACK from FIRST on are equal.  */
static size_t
count_repeats (const struct inspect_stack *stack, size_t first)
{
  const struct inspect_line *line = &stack->items[first];
  size_t end = first + 1;
  while (end < stack->count && stack->items[end].function == line->function
         && stack->items[end].file == line->file
         && stack->items[end].line == line->line)
    end++;
  return end - first;
}

void
inspect_print_stack (FILE *out, const struct inspect_stack *stack,
                     const char *indent)
{
  struct arena arena = { 0 };
  for (size_t i = 0, printed = 0, repeats; i < stack->count; i += repeats)
    {
      if (printed++ == INNER_LINES && stack->count - i > 2 * OUTER_LINES)
        {
          repeats = stack->count - i - OUTER_LINES;
          fprintf (out, "%s... %zu more frames\n", indent, repeats);
          continue;
        }
      const struct inspect_line *line = &stack->items[i];
      struct location location = { .function = line->function,
                                   .file = line->file,
                                   .line = line->line };
      fprintf (out, "%s%s%s", indent, format_location (&arena, &location),
               starts_with (line->kind, "inlined") ? " (inlined)" : "");
      repeats = count_repeats (stack, i);
      if (repeats > 2)
        fprintf (out, " (%zu times)", repeats);
      else
        repeats = 1;
      putc ('\n', out);
    }
  arena_clear (&arena);
}
