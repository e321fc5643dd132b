/* Threads that have run out of their stack, or have left it.  */

#ifndef STACK_FAULTS_H
#define STACK_FAULTS_H

#include "inspect/findings/crashes.h"

/* The facts for say_overflow, if THREAD's memory FAULT is one; or null.  */
const void *find_overflow (struct inspect_target *, struct thread *thread,
                           const struct fault *fault);

/* Find the workers that a longjmp or a large frame has taken off their stacks.
 */
void find_stray_workers (struct inspect_target *, struct graph *);

wording say_overflow, say_foreign_stack;

#endif
