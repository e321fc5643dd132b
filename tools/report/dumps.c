/* Reading a file of dumps, and skipping the bad ones.

   A launcher puts the dumps of all nodes into one stream, perhaps cut short or
   between words of its own.  So the stream is cut wherever a dump starts
   before it is parsed, and a bad piece cannot swallow the next.  */

#include "report/dumps.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "report/job.h"
#include "report/report.h"

#define MAX_PIECE_MIB 256
#define FIRST_CAPACITY 4096

/* How dumps start, also after a tool has sorted or indented them.  None of
   these can be inside a string.  */
static const char *const starts[]
    = { "{\"version\":", "{\"processes\":", "\n{\n", "\n{\r" };

/* What print_json_process puts between two processes.  */
#define NEXT_PROCESS "{\"pid\":"
#define BETWEEN_PROCESSES ",\n" NEXT_PROCESS

struct reader
{
  struct output *output;
  FILE *errors;
  const char *name;
  char *text; /* The piece so far.  */
  size_t size, capacity;
  size_t line; /* The number of lines that have been parsed.  */
  bool empty;
};

void
complain (FILE *errors, const char *name, const char *problem)
{
  struct arena arena = { 0 };
  fprintf (errors, "gompd: %s: %s\n", escape (&arena, name),
           escape (&arena, problem));
  arena_clear (&arena);
}

static const char *
check_dump (json_t *dump)
{
  json_int_t version = json_integer_value (json_object_get (dump, "version"));
  json_t *processes = json_object_get (dump, "processes");
  if (version > JSON_VERSION)
    return "the dump's version is too new for this gompd";
  if (version < 1 || !json_is_array (processes))
    return "not a dump from 'gompd stack --json'";
  const char *problem
      = json_array_size (processes) ? NULL : "the dump has no process";
  for (size_t i = 0; !problem && i < json_array_size (processes); i++)
    problem = check_process (json_array_get (processes, i));
  return problem;
}

static void
add_dump (struct output *output, json_t *dump)
{
  json_t *processes = json_object_get (dump, "processes"), *process;
  for (size_t i = 0; (process = json_array_get (processes, i)); i++)
    output_dumped (output, process);
}

static size_t
count_lines (const char *text, const char *end)
{
  size_t count = 0;
  for (; (text = memchr (text, '\n', end - text)); text++)
    count++;
  return count;
}

/* Add the dump at TEXT, which ends by END.  Return where to go on.  */
static const char *
parse_dump (struct reader *reader, const char *text, const char *end)
{
  json_error_t error;
  json_t *dump = json_loadb (text, end - text, JSON_DISABLE_EOF_CHECK, &error);
  const char *problem = dump ? check_dump (dump) : error.text;
  if (problem)
    {
      struct arena arena = { 0 };
      complain (
          reader->errors,
          arena_format (&arena, "%s:%zu", reader->name, reader->line + 1),
          arena_format (&arena, "%s%s", dump ? "" : "bad JSON: ", problem));
      arena_clear (&arena);
    }
  else
    add_dump (reader->output, dump);
  reader->empty = false;
  const char *next = dump ? text + error.position : end;
  json_decref (dump);
  return next;
}

/* Blanks and byte order marks.  */
static bool
is_filler (unsigned char c)
{
  return isspace (c) || c == 0xef || c == 0xbb || c == 0xbf;
}

/* Parse and drop all but the last KEPT bytes, which start another dump.  */
static void
finish_piece (struct reader *reader, size_t kept)
{
  const char *end = reader->text + reader->size - kept;
  /* The label that "srun -l" or "mpirun --tag-output" gives that dump.  */
  const char *label = end;
  while (kept && label > reader->text && label[-1] != '{' && label[-1] != '\n')
    label--;
  for (const char *at = reader->text, *next; at < label; at = next)
    {
      next = is_filler (*at) ? at + 1 : parse_dump (reader, at, end);
      reader->line += count_lines (at, next);
    }
  memmove (reader->text, end, kept);
  reader->size = kept;
}

static void
append (struct reader *reader, const char *text, size_t size)
{
  if (reader->size + size > reader->capacity)
    reader->text = must (realloc (reader->text, reader->capacity *= 2));
  memcpy (reader->text + reader->size, text, size);
  reader->size += size;
}

static bool
ends_with (const struct reader *reader, const char *ending)
{
  size_t size = strlen (ending);
  return reader->size >= size
         && memcmp (reader->text + reader->size - size, ending, size) == 0;
}

/* Cut the piece if what was read last calls for that.  */
static void
consider_cut (struct reader *reader)
{
  for (size_t i = 0; i < LENGTH (starts); i++)
    if (ends_with (reader, starts[i]))
      finish_piece (reader, strlen (starts[i]));

  /* Take a dump of a whole job as one for each process, to save memory.  */
  if (ends_with (reader, BETWEEN_PROCESSES)
      && reader->size > strlen (JSON_START)
      && memcmp (reader->text, JSON_START, strlen (JSON_START)) == 0)
    {
      reader->size -= strlen (BETWEEN_PROCESSES);
      append (reader, JSON_END, strlen (JSON_END));
      finish_piece (reader, 0);
      append (reader, JSON_START NEXT_PROCESS,
              strlen (JSON_START NEXT_PROCESS));
    }
}

void
merge_file (struct output *output, FILE *in, const char *name, FILE *errors)
{
  struct reader reader = { output,
                           errors,
                           name,
                           must (malloc (FIRST_CAPACITY)),
                           .capacity = FIRST_CAPACITY,
                           .empty = true };
  const size_t limit = (size_t)MAX_PIECE_MIB << 20;
  for (int c; reader.size < limit && (c = getc_unlocked (in)) != EOF;)
    {
      append (&reader, &(char){ c }, 1);
      if (c == ':' || c == '\n' || c == '\r')
        consider_cut (&reader);
    }
  const char *problem = ferror (in) ? strerror (errno) : NULL;
  if (reader.size >= limit)
    problem = "no dump ends within " TEXT_OF (MAX_PIECE_MIB) " MiB";
  else
    finish_piece (&reader, 0);
  if (problem || reader.empty)
    complain (errors, name, problem ? problem : "the file is empty");
  free (reader.text);
}
