/* The environment that another process was started with.  */

#ifndef WATCH_ENVIRONMENT_H
#define WATCH_ENVIRONMENT_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether a NAME=VALUE of process PID matches one of the null-terminated
   PATTERNS of fnmatch, in any letter case.  */
bool has_variable (pid_t pid, const char *const *patterns);

#endif
