/* Warnings and fatal errors.  */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base.h"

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
