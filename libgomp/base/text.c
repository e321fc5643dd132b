/* Building, reading and scanning text.  */

#include "base/text.h"
#include "base/error.h"
#include "base/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *
gomp_extend_text (struct gomp_text *text, size_t count)
{
  if (!text->data || count > text->capacity - text->length)
    {
      if (count > SIZE_MAX / 4 - text->length)
        gomp_fatal ("out of memory for a text of %zu bytes", count);
      text->capacity = 2 * (text->length + count) + 512;
      char *larger = gomp_allocate (text->capacity);
      if (text->data)
        memcpy (larger, text->data, text->length);
      free (text->data);
      text->data = larger;
    }
  text->length += count;
  return text->data + text->length - count;
}

void
gomp_put_bytes (struct gomp_text *text, const char *bytes, size_t count)
{
  memcpy (gomp_extend_text (text, count), bytes, count);
}

void
gomp_put (struct gomp_text *text, const char *string)
{
  gomp_put_bytes (text, string, strlen (string));
}

/* Not by snprintf, whose code every program would fault in at start-up.  */
void
gomp_put_number (struct gomp_text *text, uint64_t number)
{
  if (number >= 10)
    gomp_put_number (text, number / 10);
  *gomp_extend_text (text, 1) = '0' + number % 10;
}

void
gomp_put_signed (struct gomp_text *text, int64_t number)
{
  if (number < 0)
    gomp_put (text, "-");
  gomp_put_number (text, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

static const char *
after_blanks (const char *at)
{
  while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
    at++;
  return at;
}

static int
lower_case (char c)
{
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

bool
gomp_scan_char (const char **cursor, char wanted)
{
  const char *at = after_blanks (*cursor);
  if (*at != wanted)
    return false;
  *cursor = at + 1;
  return true;
}

bool
gomp_scan_word (const char **cursor, const char *word)
{
  const char *at = after_blanks (*cursor);
  for (; *word; at++, word++)
    if (lower_case (*at) != lower_case (*word))
      return false;
  if (*at == '_' || (lower_case (*at) >= 'a' && lower_case (*at) <= 'z'))
    return false;
  *cursor = at;
  return true;
}

int
gomp_scan_choice (const char **cursor, const char *const *words, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (words[i] && gomp_scan_word (cursor, words[i]))
      return i;
  return -1;
}

bool
gomp_scan_number (const char **cursor, uint64_t least, uint64_t most,
                  uint64_t *number)
{
  const char *at = after_blanks (*cursor);
  at += *at == '+';
  if (!is_digit (*at))
    return false;
  uint64_t value = 0;
  for (; is_digit (*at); at++)
    if (__builtin_mul_overflow (value, 10, &value)
        || __builtin_add_overflow (value, *at - '0', &value))
      value = UINT64_MAX;
  if (value < least || value > most)
    return false;
  *number = value;
  *cursor = at;
  return true;
}

bool
gomp_at_end (const char *cursor)
{
  return !*after_blanks (cursor);
}

char *
gomp_read_file (const char *path, char *text, size_t size)
{
  int file = open (path, O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? 0 : read (file, text, size - 1);
  if (file >= 0)
    close (file);
  text[length > 0 ? length : 0] = '\0';
  return text;
}
