/* What a fold of the runtime's frames is called.  */

#ifndef DIRECTIVES_H
#define DIRECTIVES_H

#include "inspect/stacks/fold.h"

/* Make FOLD show the directive for CONSTRUCT, as "task", at LOCATION.  */
void name_directive (struct inspect_target *, struct fold *fold,
                     const char *construct, const struct location *);

/* Fill in the text of FOLD from its TASK.  */
void name_construct (struct inspect_target *, struct fold *fold);

/* Fill in the text of FOLD, which runs no body.  ROUTINE is the one that was
   called, and may be null.  OMP is the thread if FOLD is where that waits or
   is idle, and otherwise null.  */
void name_call (struct inspect_target *, struct fold *fold,
                const char *routine, const struct omp_thread *omp);

#endif
