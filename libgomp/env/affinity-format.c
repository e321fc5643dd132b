/* affinity-format-var, and the syntax of such formats.  */

#include <stdlib.h>
#include <string.h>

#include "env/affinity-format.h"
#include "base/memory.h"
#include "base/text.h"
#include "settings.h"
#include "sync/mutex.h"

#define MAX_WIDTH 1000000

/* Each is a field's letter and then its name.  */
static const char *const field_names[] = {
  "tteam_num",        "Tnum_teams",       "Lnesting_level", "nthread_num",
  "Nnum_threads",     "aancestor_tnum",   "Hhost",          "Pprocess_id",
  "Athread_affinity", "inative_thread_id"
};

struct field
{
  char letter;
  bool right, zeros;
  size_t width;
};

static uint32_t format_mutex;

/* Scan the terminated "[[0].][WIDTH]TYPE" at *CURSOR.  */
static bool
scan_field (const char **cursor, struct field *field)
{
  const char *at = *cursor;
  *field = (struct field){ .zeros = *at == '0' };
  at += field->zeros;
  field->right = *at == '.';
  at += field->right;
  for (; *at >= '0' && *at <= '9' && field->width <= MAX_WIDTH; at++)
    field->width = field->width * 10 + *at - '0';
  if (field->width > MAX_WIDTH || (field->zeros && !field->right)
      || (field->right && !field->width))
    return false;

  for (size_t i = 0; i < COUNT_OF (field_names); i++)
    {
      const char *name = field_names[i] + 1;
      size_t length = strlen (name);
      field->letter = field_names[i][0];
      if (*at == field->letter)
        *cursor = at + 1;
      else if (*at == '{' && strncmp (at + 1, name, length) == 0
               && at[length + 1] == '}')
        *cursor = at + length + 2;
      else
        continue;
      return true;
    }
  return false;
}

static void
put_field (struct gomp_text *text, const struct field *field,
           gomp_field_writer *put_value)
{
  size_t start = text->length;
  put_value (text, field->letter);
  size_t length = text->length - start;
  if (length >= field->width)
    return;

  /* How much of the value stays before the padding.  */
  size_t kept = field->right ? 0 : length;
  bool zeros = field->zeros && field->letter != 'H' && field->letter != 'A';
  if (zeros)
    kept = field->letter == 'i' ? 2 : text->data[start] == '-';
  size_t padding = field->width - length;
  gomp_extend_text (text, padding);
  char *gap = text->data + start + kept;
  memmove (gap + padding, gap, length - kept);
  memset (gap, zeros ? '0' : ' ', padding);
}

bool
gomp_expand_affinity (struct gomp_text *text, const char *format,
                      size_t length, gomp_field_writer *put_value)
{
  bool valid = true;
  char *terminated = memcpy (gomp_allocate (length + 1), format, length);
  for (const char *at = terminated; at < terminated + length;)
    {
      struct field field;
      char c = *at++;
      if (c == '%' && scan_field (&at, &field))
        {
          if (text)
            put_field (text, &field, put_value);
          continue;
        }
      if (c == '%' && *at == '%')
        at++;
      else if (c == '%')
        valid = false;
      if (text)
        gomp_put_bytes (text, &c, 1);
    }
  free (terminated);
  return valid;
}

bool
gomp_valid_affinity_format (const char *format, size_t length)
{
  return gomp_expand_affinity (NULL, format, length, NULL);
}

void
gomp_set_affinity_format (const char *format, size_t length)
{
  static char *owned;
  char *copy = memcpy (gomp_allocate (length + 1), format, length);
  gomp_mutex_lock (&format_mutex);
  /* A debugger must never see one text with the length of another.  */
  gomp_settings.affinity_format_length = 0;
  in_program_order ();
  gomp_settings.affinity_format = copy;
  in_program_order ();
  gomp_settings.affinity_format_length = length;
  char *old = owned;
  owned = copy;
  gomp_mutex_unlock (&format_mutex);
  free (old);
}

struct gomp_text
gomp_copy_affinity_format (void)
{
  struct gomp_text text = { 0 };
  gomp_mutex_lock (&format_mutex);
  gomp_put_bytes (&text, gomp_settings.affinity_format,
                  gomp_settings.affinity_format_length);
  gomp_mutex_unlock (&format_mutex);
  return text;
}
