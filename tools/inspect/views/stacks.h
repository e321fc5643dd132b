/* Stacks as reports show them.  */

#ifndef VIEWS_STACKS_H
#define VIEWS_STACKS_H

#include "inspect/model/snapshot.h"

/* THREAD's stack.  Equal stacks are one pointer.  This clears the target's
   scratch arena.  */
const struct inspect_stack *reported_stack (struct inspect_target *,
                                            struct thread *);

#endif
