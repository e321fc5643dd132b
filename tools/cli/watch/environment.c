/* The environment that another process was started with.  */

#include "cli/watch/environment.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

bool
has_variable (pid_t pid, const char *const *patterns)
{
  char path[32], *entry = NULL;
  snprintf (path, sizeof path, "/proc/%d/environ", pid);
  FILE *file = fopen (path, "re");
  if (!file)
    return false;
  bool found = false;
  for (size_t size; !found && getdelim (&entry, &size, '\0', file) > 0;)
    for (const char *const *pattern = patterns; *pattern; pattern++)
      found |= **pattern == *entry
               && fnmatch (*pattern, entry, FNM_CASEFOLD) == 0;
  free (entry);
  fclose (file);
  return found;
}
