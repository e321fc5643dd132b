/* The views.  Each prints to OUT, and returns 0 or fails.  */

#ifndef VIEWS_H
#define VIEWS_H

#include "inspect/views/words.h"

/* SELECTED may be null, unless the view's row in views.c needs a thread.  */
typedef int view_fn (FILE *out, struct inspect_target *,
                     struct thread *selected);

view_fn print_why, print_threads, print_backtrace, print_locks, print_teams,
    print_tasks, print_ancestry, print_icvs, print_env;

#endif
