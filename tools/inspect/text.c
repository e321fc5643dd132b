/* Plain text: escaping, lists of numbers, and tables.  */

#include "inspect/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TEXT 4096
#define MAX_RANGES 32

/* A longer cell sticks out rather than widening its whole column.  */
#define MAX_ALIGNED_WIDTH 100

/* Return the length of the harmless UTF-8 character at TEXT, or 0.  */
static int
harmless_length (const unsigned char *text)
{
  if (*text < 0x80)
    return *text >= ' ' && *text != 0x7f;
  int length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
  uint32_t code = *text & (0x7f >> length);
  for (int i = 1; i < length; i++)
    if ((text[i] & 0xc0) == 0x80)
      code = code << 6 | (text[i] & 0x3f);
    else
      return 0;
  static const uint32_t lowest[] = { 0xa0, 0x800, 0x10000 };
  bool valid = *text >= 0xc0 && *text < 0xf8 && code >= lowest[length - 2]
               && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  /* Line separators, and what reverses the direction of writing.  */
  bool reorders = (code >= 0x2028 && code <= 0x202e)
                  || (code >= 0x2066 && code <= 0x2069);
  return valid && !reorders ? length : 0;
}

const char *
escape (struct arena *arena, const char *text)
{
  if (!text)
    return NULL;
  char buffer[MAX_TEXT + 8];
  size_t used = 0;
  const unsigned char *at = (const unsigned char *)text;
  while (*at && used < MAX_TEXT)
    {
      int length = harmless_length (at);
      if (!length)
        used += sprintf (buffer + used, "\\x%02x", *at++);
      while (length--)
        buffer[used++] = *at++;
    }
  if (*at)
    used += sprintf (buffer + used, "...");
  return memcpy (arena_alloc (arena, used + 1), buffer, used);
}

const char *
file_name (const char *path)
{
  const char *slash = strrchr (path, '/');
  return slash ? slash + 1 : path;
}

static int
compare_numerals (const void *left, const void *right)
{
  const struct numeral *a = left, *b = right;
  int order = strverscmp (a->prefix, b->prefix);
  return order ? order : COMPARE (a->number, b->number);
}

const char *
format_ranges (struct arena *arena, struct numeral *numerals, size_t count)
{
  qsort (numerals, count, sizeof *numerals, compare_numerals);
  const char *text = "";
  for (size_t i = 0, ranges = 0; i < count; i++, ranges++)
    {
      if (ranges == MAX_RANGES)
        return arena_format (arena, "%s and %zu more", text, count - i);
      const struct numeral *first = &numerals[i];
      while (i + 1 < count && numerals[i + 1].number - numerals[i].number <= 1
             && strcmp (numerals[i + 1].prefix, first->prefix) == 0)
        i++;
      text = arena_format (arena, "%s%s%s%" PRIu64, text, ranges ? "," : "",
                           first->prefix, first->number);
      if (numerals[i].number != first->number)
        text = arena_format (arena, "%s-%" PRIu64, text, numerals[i].number);
    }
  return text;
}

static int
width_of (const char *text)
{
  int width = 0;
  for (; text && *text; text++)
    width += (*text & 0xc0) != 0x80;
  return width;
}

void
print_table (FILE *out, const struct table *table, const char *indent)
{
  int widths[MAX_COLUMNS] = { 0 };
  for (size_t i = 0; i < table->count; i++)
    for (int column = 0; column < MAX_COLUMNS; column++)
      {
        int width = width_of (table->items[i].cells[column]);
        if (width > widths[column] && width <= MAX_ALIGNED_WIDTH)
          widths[column] = width;
      }
  for (size_t i = 0; i < table->count; i++)
    {
      fputs (indent, out);
      for (int column = 0, padding = 0; column < MAX_COLUMNS; column++)
        {
          const char *cell = table->items[i].cells[column];
          int width = width_of (cell);
          if (width)
            {
              fprintf (out, "%*s%s", padding, "", cell);
              padding = 0;
            }
          padding += 2 + (width < widths[column] ? widths[column] - width : 0);
        }
      putc ('\n', out);
    }
}
