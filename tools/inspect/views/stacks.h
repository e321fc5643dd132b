/* Stacks as reports show them.  */

#ifndef VIEWS_STACKS_H
#define VIEWS_STACKS_H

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
