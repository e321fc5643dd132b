/* Watching a program until it ends, deadlocks or runs out of time.  */

#ifndef WATCH_WATCHER_H
#define WATCH_WATCHER_H

#include "cli/watch/child.h"
#include "cli/watch/destination.h"
#include "cli/watch/tracing.h"
#include "cli/watch/tree.h"
#include "report/output.h"

/* As for timeout(1).  */
#define EXIT_TIMEOUT 124
#define EXIT_WATCH_FAILED 125

struct watcher
{
  /* From the command line.  */
  double timeout; /* In seconds; 0 for none.  */
  enum format format;
  bool keep;

  struct child child; /* Zeros if we did not start the program.  */
  struct destination destination;
  struct tracing tracing;
  struct tree tree;

  /* The rest starts out as zeros.  */
  bool has_reported; /* On why the program as a whole has to end.  */
  size_t crashes;
  int signal_fd;   /* Readable while any signal is pending.  */
  int stop_signal; /* That we have got, and not yet obeyed.  */
};

/* All signals must be blocked.  Return the exit status.  */
int watch (struct watcher *);

#endif
