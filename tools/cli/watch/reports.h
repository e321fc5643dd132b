/* The reports of gompd watch.  */

#ifndef WATCH_REPORTS_H
#define WATCH_REPORTS_H

#include "cli/watch/watcher.h"

struct report
{
  struct watcher *watcher;
  struct output output;
  struct arena arena;
  struct list notes; /* For the end of a text.  */
};

/* Read all threads of MEMBER, and leave them in their stops for next_event.
   CAUSE may be null.  Return the process, which has an error on failure.  */
struct process *read_member (struct watcher *, struct watched *member,
                             const struct stop_request *cause);

/* Start a report on COUNT processes.  A text starts with INTRODUCTION, unless
   that is null.  */
void begin_report (struct report *, struct watcher *, size_t count,
                   const char *introduction);
/* Add the last reading of PROCESS.  PROGRESS may be null.  */
void add_to_report (struct report *, struct process *process,
                    struct progress *progress);
void end_report (struct report *);

#endif
