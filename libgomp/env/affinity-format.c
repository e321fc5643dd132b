/* affinity-format-var, and the routines that expand such formats.  */

#include "env/affinity-format.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "team/api.h"
#include "sync/mutex.h"
#include "env/place-list.h"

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
put_value (struct gomp_text *text, char letter)
{
  char buffer[HOST_NAME_MAX + 1] = "";
  gomp_cpus cpus;
  switch (letter)
    {
    case 't':
      return gomp_put_signed (text, omp_get_team_num ());
    case 'T':
      return gomp_put_signed (text, omp_get_num_teams ());
    case 'L':
      return gomp_put_signed (text, omp_get_level ());
    case 'n':
      return gomp_put_signed (text, omp_get_thread_num ());
    case 'N':
      return gomp_put_signed (text, omp_get_num_threads ());
    case 'a':
      return gomp_put_signed (
          text, omp_get_ancestor_thread_num (omp_get_level () - 1));
    case 'P':
      return gomp_put_signed (text, getpid ());
    case 'H':
      gethostname (buffer, sizeof buffer - 1);
      return gomp_put (text, buffer);
    case 'i':
      snprintf (buffer, sizeof buffer, "0x%lx",
                (unsigned long)pthread_self ());
      return gomp_put (text, buffer);
    default:
      omp_get_place_num (); /* Binds the thread, if it is to be bound.  */
      gomp_current_cpus (cpus);
      return gomp_put_cpus (text, cpus, false);
    }
}

static void
put_field (struct gomp_text *text, const struct field *field)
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

/* Expand FORMAT into TEXT, unless that is null.  Return whether all its fields
   are known; the others stay as they are.  */
static bool
expand (struct gomp_text *text, const char *format, size_t length)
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
            put_field (text, &field);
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
  return expand (NULL, format, length);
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

struct gomp_text
gomp_capture_affinity (const char *format, size_t length)
{
  static bool warned;
  struct gomp_text text = { 0 }, current = { 0 };
  if (length == 0)
    {
      current = gomp_copy_affinity_format ();
      format = current.data;
      length = current.length;
    }
  gomp_put (&text, "");
  if (!expand (&text, format, length) && !exchange (&warned, true, RELAXED))
    gomp_warn ("an affinity format has an unknown field, which is shown as "
               "it was written");
  free (current.data);
  return text;
}

void
gomp_display_affinity (const char *format, size_t length)
{
  struct gomp_text line = gomp_capture_affinity (format, length);
  gomp_put (&line, "\n");
  fwrite (line.data, 1, line.length, stderr);
  free (line.data);
}

void
gomp_display_new_affinity (struct gomp_thread *self)
{
  int level = omp_get_level ();
  int facts[] = { level,
                  omp_get_thread_num (),
                  omp_get_num_threads (),
                  omp_get_ancestor_thread_num (level - 1),
                  omp_get_team_num (),
                  omp_get_num_teams (),
                  omp_get_place_num () };
  uint64_t digest = 0;
  for (size_t i = 0; i < COUNT_OF (facts); i++)
    digest = (digest + (unsigned)facts[i]) * 0x9e3779b97f4a7c15u;
  /* A thread's part in nested regions must not make the outer one look new. */
  uint32_t *shown = &self->displayed_affinity[omp_get_active_level () > 1];
  if (*shown != digest >> 32)
    gomp_display_affinity (NULL, 0);
  *shown = digest >> 32;
}

/* Move what fits of TEXT to BUFFER, and return its whole length.  */
static size_t
deliver (struct gomp_text text, char *buffer, size_t size)
{
  if (buffer && size)
    {
      size_t length = text.length < size ? text.length : size - 1;
      memcpy (buffer, text.data, length);
      buffer[length] = '\0';
    }
  free (text.data);
  return text.length;
}

EXPORT void
omp_set_affinity_format (const char *format)
{
  gomp_set_affinity_format (format, strlen (format));
}

EXPORT size_t
omp_get_affinity_format (char *buffer, size_t size)
{
  return deliver (gomp_copy_affinity_format (), buffer, size);
}

EXPORT void
omp_display_affinity (const char *format)
{
  gomp_display_affinity (format, format ? strlen (format) : 0);
}

EXPORT size_t
omp_capture_affinity (char *buffer, size_t size, const char *format)
{
  return deliver (gomp_capture_affinity (format, format ? strlen (format) : 0),
                  buffer, size);
}
