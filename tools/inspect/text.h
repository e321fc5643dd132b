/* Plain text: escaping, lists of numbers, and tables.  */

#ifndef TEXT_H
#define TEXT_H

#include <stdio.h>
#include <string.h>

#include "inspect/containers.h"

/* Return untrusted TEXT, if not null, as valid UTF-8 that cannot control a
   terminal: other bytes become \xNN.  Very long text is cut.  */
const char *escape (struct arena *, const char *text);

const char *file_name (const char *path);

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define PLAIN "\033[m"

static inline bool
starts_with (const char *text, const char *start)
{
  return text && strncmp (text, start, strlen (start)) == 0;
}

static inline const char *
plural (size_t count)
{
  return count == 1 ? "" : "s";
}

/* A name such as "3" or "1.2", split before its last number.  */
struct numeral
{
  const char *prefix;
  uint64_t number;
};

/* Sort the COUNT NUMERALS and return them as "0,2-5,1.0-3".  After a few dozen
   ranges, the rest are only counted.  */
const char *format_ranges (struct arena *, struct numeral *numerals,
                           size_t count);

#define MAX_COLUMNS 5

struct row
{
  const char *cells[MAX_COLUMNS]; /* Those not used are null.  */
};

struct table
{
  struct row *items;
  size_t count;
};

#define ADD_ROW(arena, table, ...)                                            \
  PUSH (arena, table, (struct row){ { __VA_ARGS__ } })

void print_table (FILE *, const struct table *, const char *indent);

#endif
