/* Warnings and fatal errors.  */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"

static void
report (const char *format, va_list arguments)
{
  flockfile (stderr);
  fputs ("libgomp: ", stderr);
  vfprintf (stderr, format, arguments);
  fputc ('\n', stderr);
  funlockfile (stderr);
}

void
gomp_warn (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  report (format, arguments);
  va_end (arguments);
}

NOINLINE void
gomp_fatal (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  report (format, arguments);
  va_end (arguments);
  exit (EXIT_FAILURE);
}

void
gomp_fatal_in_child (const char *what)
{
  gomp_warn ("a forked child cannot go on: %s needs a thread that stayed in "
             "the parent; fork between parallel regions, or call exec or "
             "_exit in the child",
             what);
  /* Exit handlers could need the lost threads too, and the buffers of stdio
     are copies of the parent's.  */
  _exit (EXIT_FAILURE);
}
