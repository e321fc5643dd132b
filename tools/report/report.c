/* Standard output and standard error, as places for reports.  */

#include "report/report.h"

#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"

bool
wants_color (int fd)
{
  const char *refusal = getenv ("NO_COLOR"), *terminal = getenv ("TERM");
  return isatty (fd) && !(refusal && *refusal)
         && !(terminal && strcmp (terminal, "dumb") == 0);
}

int
finish_output (size_t processes, bool deadlock)
{
  if (fflush (stdout) == 0 && !ferror (stdout))
    return deadlock ? EXIT_DEADLOCK : processes ? EXIT_SUCCESS : EXIT_FAILURE;
  error (0, errno, "cannot write the report");
  return EXIT_FAILURE;
}
