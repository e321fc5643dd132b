/* Stacks as reports show them.  */

#ifndef STACKS_H
#define STACKS_H

#include "inspect/model/snapshot.h"

struct reported_stack
{
  struct inspect_stack lines;
  /* If the first line is a directive: its task, on the first such thread.  */
  const struct task *top_task;
};

/* THREAD's stack.  Equal stacks are one pointer.  This clears the target's
   scratch arena.  */
const struct reported_stack *reported_stack (struct inspect_target *,
                                             struct thread *);

#endif
