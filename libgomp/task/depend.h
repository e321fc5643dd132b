/* Dependences between sibling tasks.  */

#ifndef GOMP_DEPEND_H
#define GOMP_DEPEND_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* How many links a task needs for DEPEND, which is in the compiler's format.
 */
size_t gomp_count_links (void **depend);

/* Queue TASK behind its siblings, and set its status.  Return whether it is
   ready; if not, another thread may run it at any time.  */
bool gomp_add_dependences (struct gomp_thread *self, struct gomp_task *task,
                           void **depend);

/* TASK has finished.  Return the deferred tasks that this makes ready, linked
   by NEXT, the oldest first.  */
struct gomp_task *gomp_remove_dependences (struct gomp_thread *self,
                                           struct gomp_task *task);

void gomp_free_dependences (struct gomp_thread *self,
                            struct gomp_task *parent);

#pragma GCC visibility pop

/* How many children of PARENT, the current task, have dependences and are
   unfinished.  */
INLINE uint32_t
gomp_dependent_count (const struct gomp_task *parent)
{
  const struct gomp_depend_table *table = parent->child_dependences;
  /* Acquire: pairs with gomp_remove_dependences.  */
  return table ? load_acquire (&table->tasks) : 0;
}

#endif
