/* What may be wrong, whether or not a thread is held up by it.  */

#ifndef WARNINGS_H
#define WARNINGS_H

#include "inspect/findings/findings.h"

/* This comes after the findings on hangs, and accounts for no thread.  */
void find_warnings (struct inspect_target *);

/* Whether THREAD belongs to LLVM's or Intel's runtime, or is inside it.  */
bool in_foreign_runtime (struct inspect_target *, struct thread *);

wording say_two_runtimes, say_different_barriers;

#endif
