/* Building a string in the tool's memory.  */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "text.h"

char *
extend_text (struct text *text, size_t size)
{
  if (text->failure == ompd_rc_ok && size >= text->capacity - text->length)
    {
      char *larger;
      size_t capacity = 2 * text->length + size + 32;
      text->failure = allocate (capacity, &larger);
      if (text->failure != ompd_rc_ok)
        return NULL;
      if (text->bytes)
        memcpy (larger, text->bytes, text->length);
      release (text->bytes);
      text->bytes = larger;
      text->capacity = capacity;
    }
  if (text->failure != ompd_rc_ok)
    return NULL;
  text->length += size;
  text->bytes[text->length] = '\0';
  return text->bytes + text->length - size;
}

void
append_string (struct text *text, const char *string)
{
  size_t length = strlen (string);
  char *room = extend_text (text, length);
  if (room)
    memcpy (room, string, length + 1);
}

void
append_number (struct text *text, int64_t number)
{
  char digits[sizeof "-9223372036854775808"];
  snprintf (digits, sizeof digits, "%" PRId64, number);
  append_string (text, digits);
}

void
append_item (struct text *text, int64_t number)
{
  if (text->length != 0)
    append_string (text, ",");
  append_number (text, number);
}

ompd_rc_t
finish_text (struct text *text, const char **result)
{
  REQUIRE (extend_text (text, 0), text->failure);
  *result = text->bytes;
  text->bytes = NULL;
  return ompd_rc_ok;
}

void
discard_text (struct text *text)
{
  release (text->bytes);
}
