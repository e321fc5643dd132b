/* Where reports go: standard error, or a file that is never half written.  */

#ifndef WATCH_DESTINATION_H
#define WATCH_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct destination
{
  int fd;     /* Of a stream, or -1.  */
  char *path; /* Of a regular file, or null.  */
  FILE *text; /* Collects all reports in BYTES.  */
  char *bytes;
  size_t size, delivered;
};

/* Prepare for reports on process PID.  PATTERN is the argument of --report, or
   null.  If it cannot be written, say why and return false.  */
bool open_destination (struct destination *, const char *pattern, pid_t pid);
/* Deliver what has been printed to TEXT.  */
void deliver (struct destination *);

#endif
