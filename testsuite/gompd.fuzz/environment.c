/* Fuzz the runtime's environment parsers.  Each line of the input sets one
   variable: its first byte says which, and the rest is the value.  Whatever
   the runtime then displays must read back as the same settings.  */

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "env/allocator.h"
#include "env/environment.h"
#include "env/variables.h"
#include "sync/mutex.h"
#include "team/affinity.h"
#include "team/thread.h"

enum
{
  MOST_VARIABLES = 26
};

static char *values[MOST_VARIABLES];

/* What the parsers need of the rest of the runtime, for a single thread.  */

__thread struct gomp_thread *gomp_tls_self;

void
gomp_warn (const char *format, ...)
{
  char line[400];
  va_list arguments;
  va_start (arguments, format);
  int length = vsnprintf (line, sizeof line, format, arguments);
  va_end (arguments);
  assert (length < (int)sizeof line && !strpbrk (line, "\n\033"));
}

void
gomp_fatal (const char *format UNUSED, ...)
{
  abort ();
}

void
gomp_mutex_contend (uint32_t *mutex UNUSED, uint32_t holder UNUSED)
{
  abort ();
}

bool
gomp_futex_wake (uint32_t *word UNUSED, int count UNUSED,
                 uint32_t wake_mask UNUSED)
{
  abort ();
}

struct gomp_thread *
gomp_adopt_thread (void)
{
  /* As if it were bound already.  */
  static struct gomp_thread thread = { .place = 0 };
  return &thread;
}

/* Stands in for getenv.  */
char *
fuzzed_variable (const char *name)
{
  for (int i = 0; gomp_variables[i].name; i++)
    if (strcmp (name, gomp_variables[i].name) == 0)
      return values[i];
  return NULL;
}

/* Read and release VALUES.  Return the control variables.  */
static char *
read_values (size_t *length)
{
  gompd_enabled = 0;
  gomp_read_environment ();
  assert (gomp_settings.initial.nthreads >= 1);
  assert (!gomp_settings.num_places == !gomp_settings.initial.bind);
  free (gomp_capture_affinity (NULL, 0).data);

  free (gomp_settings.nthreads_list);
  free (gomp_settings.bind_list);
  omp_destroy_allocator (gomp_settings.default_allocator);
  for (int i = 0; i < MOST_VARIABLES; i++)
    {
      free (values[i]);
      values[i] = NULL;
    }
  *length = gomp_settings.control_vars_length;
  return (char *)gomp_settings.control_vars;
}

/* Set VALUES from the control variables at ENTRY.  */
static void
copy_back (const char *entry)
{
  for (int i = 0; gomp_variables[i].show; i++, entry += strlen (entry) + 1)
    {
      /* Sizes are displayed in bytes, and are read as kilobytes.  */
      const char *unit = strstr (gomp_variables[i].name, "STACK") ? "b" : "";
      if (asprintf (&values[i], "%s%s", strchr (entry, '=') + 1, unit) < 0)
        abort ();
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  char *input = strndup ((const char *)data, size), *rest = input;
  for (char *line; (line = strsep (&rest, "\n"));)
    if (*line >= 'a' && *line < 'a' + MOST_VARIABLES && !values[*line - 'a'])
      values[*line - 'a'] = strdup (line + 1);
  free (input);

  size_t first_length, second_length;
  char *first = read_values (&first_length);
  copy_back (first);
  char *second = read_values (&second_length);
  /* OMP_PLACES now overrides the GOMP_ variables, which come last.  */
  const char *ignored = "\0GOMP_CPU_AFFINITY=";
  char *end = memmem (first, first_length, ignored, strlen (ignored + 1) + 1);
  assert (end && (size_t)(end - first) < second_length);
  assert (memcmp (first, second, end - first) == 0);
  free (first);
  free (second);
  return 0;
}
