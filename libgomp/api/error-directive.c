/* The error directive.  LENGTH is that of a Fortran message, or SIZE_MAX.  */

#include <limits.h>

#include "base.h"
#include "base/error.h"

#define FORMAT "error directive encountered%s%.*s"
#define ARGUMENTS(message, length)                                            \
  message ? ": " : "", length < INT_MAX ? (int)length : -1,                   \
      message ? message : ""

EXPORT void
GOMP_warning (const char *message, size_t length)
{
  gomp_warn (FORMAT, ARGUMENTS (message, length));
}

EXPORT void
GOMP_error (const char *message, size_t length)
{
  gomp_fatal ("fatal error: " FORMAT, ARGUMENTS (message, length));
}
