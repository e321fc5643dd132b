/* The views.  Each prints to OUT, and returns 0 or fails.  SELECTED may be
   null, except for print_backtrace and print_ancestry.  */

#ifndef VIEWS_H
#define VIEWS_H

#include "inspect/waits/findings.h"

typedef int view_fn (FILE *out, struct inspect_target *,
                     struct thread *selected);

/* view-threads.c.  */
view_fn print_why, print_threads, print_locks, print_backtrace;
/* view-teams.c.  */
view_fn print_teams;
/* view-tasks.c.  */
view_fn print_tasks, print_ancestry;
/* view-settings.c.  */
view_fn print_icvs, print_env;

#endif
