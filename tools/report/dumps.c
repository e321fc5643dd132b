/* Reading a file of dumps.  A launcher puts the output of all nodes into one
   stream, and may label each line with its source.  The lines of different
   sources come mixed, so each label gets a parser of its own.  */

#include "report/dumps.h"

#include <stdlib.h>

#include "process/input.h"
#include "report/lines.h"
#include "report/parser.h"
#include "report/json.h"

#define MAX_PIECE_MIB 256
#define MAX_PIECE ((size_t)MAX_PIECE_MIB << 20)
#define BLOCK_SIZE ((size_t)1 << 16)

struct source
{
  struct parser parser;
  bool has_blank; /* Its label ends in a blank, as since Open MPI 5.  */
};

struct reader
{
  struct parser model; /* What each parser starts as.  */
  struct arena arena;
  struct groups sources; /* By their labels.  */
  struct source *unlabelled, *last;
  size_t line;
  bool too_long;
};

static struct source *
source_of (struct reader *reader, const struct fragment *fragment)
{
  struct group *group
      = group_for (&reader->arena, &reader->sources, fragment->start,
                   fragment->text - fragment->start);
  if (!group->data)
    {
      group->data = NEW (&reader->arena, struct source);
      *(struct source *)group->data
          = (struct source){ reader->model,
                             fragment->style == OPEN_MPI_LABEL
                                 && fragment->text < fragment->end
                                 && *fragment->text == ' ' };
    }
  return group->data;
}

static void
add_fragment (struct reader *reader, struct fragment fragment)
{
  /* Some launchers label only the first line of what they read at once.  */
  if (fragment.style)
    reader->last = source_of (reader, &fragment);
  else if (!is_inside_dump (&reader->last->parser)
           || is_inside_dump (&reader->unlabelled->parser))
    reader->last = reader->unlabelled;
  struct source *source = reader->last;

  /* srun breaks long lines, even inside a string.  JSON needs no line ends. */
  while (fragment.style && fragment.end > fragment.text
         && (fragment.end[-1] == '\n' || fragment.end[-1] == '\r'))
    fragment.end--;
  if (source->has_blank && fragment.text < fragment.end
      && *fragment.text == ' ')
    fragment.text++;
  feed_parser (&source->parser, fragment.text, fragment.end - fragment.text,
               reader->line);
  reader->too_long |= source->parser.size > MAX_PIECE;
}

static void
add_line (struct reader *reader, const char *start, const char *end)
{
  reader->line++;
  while (start < end)
    {
      struct fragment fragment = first_fragment (start, end);
      add_fragment (reader, fragment);
      start = fragment.end;
    }
}

static void
read_lines (struct reader *reader, struct input *input)
{
  char *text = NULL;
  size_t kept = 0, capacity = 0;
  while (!reader->too_long)
    {
      if (kept + BLOCK_SIZE > capacity)
        text = must (realloc (text, capacity = kept + kept / 2 + BLOCK_SIZE));
      const char *start = text, *at = text + kept;
      const char *end = at + read_input (input, text + kept, BLOCK_SIZE);
      if (at == end)
        {
          add_line (reader, start, end);
          break;
        }
      for (; (at = memchr (at, '\n', end - at)); start = at)
        add_line (reader, start, ++at);
      kept = end - start;
      if (start > text)
        memmove (text, start, kept);
      reader->too_long |= kept > MAX_PIECE;
    }
  free (text);
}

void
merge_file (struct output *output, FILE *in, const char *name, FILE *errors)
{
  struct reader reader = { .model = { output, errors, name } };
  reader.last = reader.unlabelled = source_of (
      &reader, &(struct fragment){ UNLABELLED, name, name, name });
  struct input input;
  open_input (&input, in);
  read_lines (&reader, &input);

  bool empty = true;
  FOR_EACH (struct group, group, reader.sources.all)
    {
      struct source *source = group->data;
      finish_parser (&source->parser);
      empty &= !source->parser.found_something;
    }
  if (reader.too_long)
    complain (errors, name,
              "no dump ends within " TEXT_OF (MAX_PIECE_MIB) " MiB");
  else if (input.error || empty)
    complain (errors, name, input.error ? input.error : "the file is empty");
  close_input (&input);
  arena_clear (&reader.arena);
}
