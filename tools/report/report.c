/* Standard output, as a place for reports.  */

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

void
print_report (FILE *out, struct inspect_target *target, bool color)
{
  inspect_print_report (out, target, color);
}
