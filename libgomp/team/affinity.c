/* Describing a thread's affinity.  */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "team/affinity.h"
#include "base/error.h"
#include "base/text.h"
#include "env/affinity-format.h"
#include "env/place-list.h"
#include "team/icv.h"
#include "team/places.h"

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
  if (!gomp_expand_affinity (&text, format, length, put_value)
      && !exchange (&warned, true, RELAXED))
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
