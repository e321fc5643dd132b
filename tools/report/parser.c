/* Parsing a stream of dumps as it arrives, and skipping the bad ones.

   Jansson parses every key and value.  Only the braces of a dump and the
   brackets around its processes are stepped over here, so that one process at
   a time is in memory, and so that a dump which is cut short still yields its
   whole processes and cannot swallow the next.  */

#include "report/parser.h"

#include <ctype.h>
#include <stdlib.h>

#include "report/job.h"
#include "report/json.h"

#define NOT_A_DUMP "not a dump from 'gompd stack --json'"
/* How often to look for a dump within text that has failed to parse.  */
#define MAX_RETRIES 8
/* Enough to see the first key of a dump, however it is indented.  */
#define LOOKAHEAD 256

/* A place in the parser's text.  */
struct cursor
{
  const char *at, *end;
  bool final;   /* No more text will come.  */
  bool starved; /* The step needs more text, and has changed nothing.  */
  json_error_t error;
};

void
complain (FILE *errors, const char *name, const char *problem)
{
  struct arena arena = { 0 };
  fprintf (errors, "gompd: %s: %s\n", escape (&arena, name),
           escape (&arena, problem));
  arena_clear (&arena);
}

static void
reject (struct parser *parser, const char *prefix, const char *problem)
{
  struct arena arena = { 0 };
  complain (parser->errors,
            arena_format (&arena, "%s:%zu", parser->name, parser->first_line),
            arena_format (&arena, "%s%s", prefix, problem));
  arena_clear (&arena);
  parser->was_in_processes = parser->state == IN_PROCESSES;
  parser->state = AFTER_ERROR;
}

/* Skip blanks and byte order marks.  Return the next character, or EOF.  */
static int
peek (struct cursor *cursor)
{
  for (; cursor->at < cursor->end; cursor->at++)
    {
      unsigned char c = *cursor->at;
      if (!isspace (c) && c != 0xef && c != 0xbb && c != 0xbf)
        return c;
    }
  cursor->starved = !cursor->final;
  return EOF;
}

static bool
take (struct cursor *cursor, int c)
{
  if (peek (cursor) != c)
    return false;
  cursor->at++;
  return true;
}

/* On failure, the cursor is left as far on as Jansson got.  */
static json_t *
take_value (struct cursor *cursor)
{
  json_t *value
      = json_loadb (cursor->at, cursor->end - cursor->at,
                    JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &cursor->error);
  cursor->at += cursor->error.position;
  /* More text may also complete a number, or what looks like a bad word.  */
  if (cursor->at == cursor->end && !cursor->final && !json_is_object (value))
    {
      cursor->starved = true;
      json_decref (value);
      return NULL;
    }
  return value;
}

/* Return the next value; or else null, and complain unless that takes more
   text.  */
static json_t *
require_value (struct parser *parser, struct cursor *cursor)
{
  json_t *value = take_value (cursor);
  if (!value && !cursor->starved)
    reject (parser, "bad JSON: ", cursor->error.text);
  return value;
}

static bool
is_key (json_t *key, const char *name)
{
  return json_is_string (key) && strcmp (json_string_value (key), name) == 0;
}

/* Well-formed JSON hides no dump, so go on right after it.  */
static void
reject_whole (struct parser *parser, const char *problem)
{
  reject (parser, "", problem);
  parser->state = BETWEEN_DUMPS;
}

static void
begin_dump (struct parser *parser)
{
  parser->state = IN_DUMP;
  parser->processes = parser->version = 0;
  parser->has_processes = false;
  json_decref (parser->early_processes);
  parser->early_processes = NULL;
}

/* Expect the start of a dump, or of an array of them.  */
static void
step_between_dumps (struct parser *parser, struct cursor *cursor)
{
  parser->found_something = true;
  parser->first_line = parser->line;
  struct cursor ahead = *cursor;
  if (take (cursor, '{'))
    begin_dump (parser);
  else if (parser->in_array && (take (cursor, ',') || take (cursor, ']')))
    parser->in_array = cursor->at[-1] == ',';
  else if (take (&ahead, '[') && (peek (&ahead) == '{' || ahead.starved))
    {
      *cursor = ahead;
      parser->in_array = true;
    }
  else
    {
      json_t *value = require_value (parser, cursor);
      if (value)
        reject_whole (parser, NOT_A_DUMP);
      json_decref (value);
    }
}

static void
add_process (struct parser *parser, json_t *process)
{
  const char *problem = check_process (process);
  if (problem)
    reject (parser, "", problem);
  else
    output_dumped (parser->output, process);
  parser->processes++;
}

static void
end_dump (struct parser *parser)
{
  if (parser->version < 1 || !parser->has_processes)
    {
      reject_whole (parser, NOT_A_DUMP);
      return;
    }
  for (size_t i = 0; i < json_array_size (parser->early_processes); i++)
    add_process (parser, json_array_get (parser->early_processes, i));
  parser->state = BETWEEN_DUMPS;
  if (!parser->processes)
    reject_whole (parser, "the dump has no process");
}

static void
take_member (struct parser *parser, struct cursor *cursor, json_t *key)
{
  if (is_key (key, "processes") && parser->version >= 1 && take (cursor, '['))
    {
      parser->has_processes = true;
      parser->state = IN_PROCESSES;
      return;
    }
  json_t *value = require_value (parser, cursor);
  if (value && is_key (key, "version"))
    parser->version = json_integer_value (value);
  if (parser->version > JSON_VERSION)
    reject (parser, "", "the dump's version is too new for this gompd");
  if (json_is_array (value) && is_key (key, "processes")
      && !parser->has_processes)
    {
      parser->has_processes = true;
      parser->early_processes = json_incref (value);
    }
  json_decref (value);
}

static void
step_in_dump (struct parser *parser, struct cursor *cursor)
{
  if (take (cursor, ','))
    return;
  if (take (cursor, '}'))
    {
      end_dump (parser);
      return;
    }
  json_t *key = require_value (parser, cursor);
  if (json_is_string (key) && take (cursor, ':'))
    take_member (parser, cursor, key);
  else if (key && !cursor->starved)
    reject (parser, "bad JSON: ", "a key and ':' expected");
  json_decref (key);
}

static void
step_in_processes (struct parser *parser, struct cursor *cursor)
{
  if (take (cursor, ']'))
    parser->state = IN_DUMP;
  else if (!take (cursor, ','))
    {
      json_t *process = require_value (parser, cursor);
      if (process)
        add_process (parser, process);
      json_decref (process);
    }
}

/* Whether the object at the cursor starts with KEY.  This may set STARVED.  */
static bool
starts_with_key (struct cursor *cursor, const char *key)
{
  struct cursor ahead = *cursor;
  if (ahead.end - ahead.at > LOOKAHEAD)
    ahead = (struct cursor){ .at = ahead.at,
                             .end = ahead.at + LOOKAHEAD,
                             .final = true };
  json_t *first = take (&ahead, '{') && peek (&ahead) == '"'
                      ? take_value (&ahead)
                      : NULL;
  bool found = is_key (first, key);
  json_decref (first);
  cursor->starved = ahead.starved;
  return found;
}

/* Skip to the next dump, or to the next process of a dump that was good so
   far, as after a warning that got mixed in.  */
static void
step_after_error (struct parser *parser, struct cursor *cursor)
{
  if (starts_with_key (cursor, "version")
      || starts_with_key (cursor, "processes"))
    parser->state = BETWEEN_DUMPS;
  else if (parser->was_in_processes && starts_with_key (cursor, "pid"))
    parser->state = IN_PROCESSES;
  else
    {
      const char *brace
          = memchr (cursor->at + 1, '{', cursor->end - cursor->at - 1);
      cursor->at = brace ? brace : cursor->end;
    }
}

/* A step from START has failed at the cursor.  If the cause is a dump that was
   cut short, the next one began in between, so go back.  But not for ever, or
   nested dumps would take quadratic time.  */
static void
recover (struct parser *parser, struct cursor *cursor, const char *start)
{
  parser->retries = parser->unparsed_again ? parser->retries + 1 : 0;
  if (parser->retries > MAX_RETRIES)
    return;
  if ((size_t)(cursor->at - start) > parser->unparsed_again)
    parser->unparsed_again = cursor->at - start;
  cursor->at = start;
  /* That process is the bad one.  */
  cursor->at += starts_with_key (cursor, "pid");
  cursor->starved = false;
}

/* Account for the text from START to END as dealt with.  */
static void
consume (struct parser *parser, const char *start, const char *end)
{
  size_t size = end - start;
  parser->unparsed_again
      -= size < parser->unparsed_again ? size : parser->unparsed_again;
  for (; (start = memchr (start, '\n', end - start)); start++)
    parser->line++;
}

static void
parse (struct parser *parser, bool final)
{
  static void (*const steps[]) (struct parser *, struct cursor *)
      = { [BETWEEN_DUMPS] = step_between_dumps,
          [IN_DUMP] = step_in_dump,
          [IN_PROCESSES] = step_in_processes,
          [AFTER_ERROR] = step_after_error };
  struct cursor cursor = { .at = parser->text,
                           .end = parser->text + parser->size,
                           .final = final };
  const char *start;
  for (;;)
    {
      start = cursor.at;
      int next = peek (&cursor);
      consume (parser, start, cursor.at);
      start = cursor.at;
      if (next == EOF && !(final && is_inside_dump (parser)))
        break;
      bool was_good = parser->state != AFTER_ERROR;
      steps[parser->state](parser, &cursor);
      if (cursor.starved)
        break;
      if (was_good && parser->state == AFTER_ERROR)
        recover (parser, &cursor, start);
      consume (parser, start, cursor.at);
    }
  parser->tried_size = parser->size = cursor.end - start;
  memmove (parser->text, start, parser->size);
}

/* Whether the last FRESH bytes of the text, at least one, may end a process.
 */
static bool
is_worth_parsing (const struct parser *parser, size_t fresh)
{
  const char *last = parser->text + parser->size - 1;
  while (--fresh && (isspace ((unsigned char)*last) || *last == ','))
    last--;
  /* By doubling, the failed tries take no longer than the good one.  */
  return *last == '}' && parser->size >= 2 * parser->tried_size;
}

static void
release_text (struct parser *parser)
{
  free (parser->text);
  parser->text = NULL;
  parser->capacity = 0;
}

void
feed_parser (struct parser *parser, const char *text, size_t size, size_t line)
{
  if (!size)
    return;
  if (!parser->size)
    parser->line = line;
  if (parser->size + size > parser->capacity)
    {
      parser->capacity = parser->size + size + parser->size / 2;
      parser->text = must (realloc (parser->text, parser->capacity));
    }
  memcpy (parser->text + parser->size, text, size);
  parser->size += size;
  if (is_worth_parsing (parser, size))
    parse (parser, false);
  /* A job may have a parser for each of its ranks.  */
  if (!parser->size)
    release_text (parser);
}

void
finish_parser (struct parser *parser)
{
  if (!parser->text)
    parser->text = must (malloc (1));
  parse (parser, true);
  release_text (parser);
  json_decref (parser->early_processes);
}
