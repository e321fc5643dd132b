/* The views.  Each prints to OUT, and returns 0 or fails.  SELECTED may be
   null, except for the last two.  */

#ifndef VIEWS_H
#define VIEWS_H

#include "findings.h"

typedef int view_fn (FILE *out, struct inspect_target *,
                     struct thread *selected);

view_fn print_why, print_threads, print_locks; /* views.c */
view_fn print_teams;                           /* view_teams.c */
view_fn print_icvs, print_env;                 /* view_settings.c */
view_fn print_tasks;                           /* view_tasks.c */
view_fn print_ancestry;                        /* view_tasks.c */
view_fn print_backtrace;                       /* views.c */

#endif
