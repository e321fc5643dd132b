/* The labels that launchers put on the output of their processes.  MPI's label
   each block that they read, so a label may also come in mid-line.  */

#include "report/lines.h"

#include <ctype.h>
#include <string.h>

#define MAX_LABEL 300

/* Skip the characters at TEXT that pass TEST or are among OTHERS.  */
static const char *
skip (const char *text, const char *end, int (*test) (int), const char *others)
{
  while (text < end && *text
         && (test ((unsigned char)*text) || strchr (others, *text)))
    text++;
  return text;
}

/* Skip WORD at TEXT, or return null.  TEXT may be null too.  */
static const char *
expect (const char *text, const char *end, const char *word)
{
  size_t length = strlen (word);
  return text && (size_t)(end - text) >= length
                 && memcmp (text, word, length) == 0
             ? text + length
             : NULL;
}

/* Return the end of the label of STYLE at START, or null if there is none.  */
static const char *
skip_label (enum label_style style, const char *start, const char *end)
{
  if (end - start > MAX_LABEL)
    end = start + MAX_LABEL;
  const char *first = style == NAME_LABEL ? skip (start, end, isblank, "")
                                          : expect (start, end, "[");
  if (!first)
    return NULL;
  const char *last = style == MPICH_LABEL ? skip (first, end, isdigit, "")
                     : style == NAME_LABEL
                         ? skip (first, end, isalnum, "._-@")
                         : skip (first, end, isalnum, "._-@,");
  if (last == first)
    return NULL;
  if (style != OPEN_MPI_LABEL)
    return expect (last, end, style == MPICH_LABEL ? "] " : ": ");
  const char *channel = expect (last, end, "]<std");
  return channel ? expect (skip (channel, end, isalpha, ""), end, ">:") : NULL;
}

struct fragment
first_fragment (const char *start, const char *end)
{
  struct fragment fragment = { UNLABELLED, start, start, end };
  for (int style = OPEN_MPI_LABEL; style <= NAME_LABEL && !fragment.style;
       style++)
    {
      const char *text = skip_label (style, start, end);
      if (text)
        fragment = (struct fragment){ style, start, text, end };
    }
  if (fragment.style != OPEN_MPI_LABEL && fragment.style != MPICH_LABEL)
    return fragment;
  for (const char *at = fragment.text; (at = memchr (at, '[', end - at)); at++)
    if (skip_label (fragment.style, at, end))
      {
        fragment.end = at;
        break;
      }
  return fragment;
}
