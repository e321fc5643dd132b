/* The outcome of --sample, as text.  */

#include "report/sample.h"

#include "inspect/report.h"
#include "report/values.h"

#define MAX_ROWS 20
#define FEW_SAMPLES 20

static const char *
percent_at (struct arena *arena, json_t *row, const char *key)
{
  return arena_format (arena, "%" JSON_INTEGER_FORMAT "%%",
                       integer_at (row, key, 0));
}

static void
print_regions (FILE *out, json_t *sample, struct arena *arena)
{
  struct table table = { 0 };
  ADD_ROW (arena, table, "Share", "Working", "Region");
  FOR_EACH_VALUE (row, sample, "regions")
    {
      const char *region = escape (arena, string_at (row, "region"));
      const char *remark = escape (arena, string_at (row, "remark"));
      if (region && table.count <= MAX_ROWS)
        ADD_ROW (arena, table, percent_at (arena, row, "share"),
                 percent_at (arena, row, "working"),
                 remark ? arena_format (arena, "%s; %s", region, remark)
                        : region);
    }
  if (table.count == 1)
    return;
  putc ('\n', out);
  print_table (out, &table, "  ");
  json_int_t samples = integer_at (sample, "samples", FEW_SAMPLES);
  if (samples < FEW_SAMPLES)
    fprintf (out, "  These are from only %" JSON_INTEGER_FORMAT " samples.\n",
             samples);
}

void
print_sample (FILE *out, json_t *process, const char *subject,
              const char *example, bool color)
{
  struct arena arena = { 0 };
  json_t *progress = json_object_get (process, "progress");
  json_t *sample = json_object_get (process, "sample");
  const char *message = escape (&arena, string_at (sample, "message"));
  const char *title = json_is_true (progress)    ? "Making progress"
                      : json_is_false (progress) ? "No progress"
                                                 : "Unknown progress";
  const char *style = json_is_false (progress) ? RED : BOLD;
  fprintf (out, "%s%s in %s:%s ", color ? style : "", title, subject,
           color ? PLAIN : "");
  if (example)
    fprintf (out, "for example, in %s, ", example);
  fprintf (out, "%s\n", message ? message : "no more is known.");
  /* The findings and stacks say more about a process that stands still.  */
  if (!json_is_false (progress))
    print_regions (out, sample, &arena);
  arena_clear (&arena);
}
