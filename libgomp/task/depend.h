/* Dependences between sibling tasks.  */

#ifndef GOMP_DEPEND_H
#define GOMP_DEPEND_H

#include "records.h"

struct gomp_timing;

#pragma GCC visibility push(hidden)

/* How many links a task needs for DEPEND, which is in the compiler's format.
 */
size_t gomp_count_links (void **depend);

/* Whether PARENT, the current task, has an unfinished dependent child.  */
bool gomp_has_dependents (const struct gomp_task *parent);

/* Queue TASK behind its siblings, and set its status.  Return whether it is
   ready; if not, another thread may run it at any time.  */
bool gomp_add_dependences (struct gomp_thread *self, struct gomp_task *task,
                           void **depend);

/* TASK can make no more progress until its event is fulfilled.  */
void gomp_dependent_detached (struct gomp_task *task);

/* TASK has finished, with TIMING if that is not null.  Return the deferred
   tasks that this makes ready, linked by NEXT, the oldest last.  */
struct gomp_task *gomp_remove_dependences (struct gomp_thread *self,
                                           struct gomp_task *task,
                                           const struct gomp_timing *timing);

/* Whether the current task had better run its next dependent child itself.  If
   so, the earlier ones have finished.  */
bool gomp_dependents_are_small (struct gomp_thread *self);

/* Hold up the current task while it is too far ahead of its children.  */
void gomp_throttle_dependents (struct gomp_thread *self);

void gomp_free_dependences (struct gomp_thread *self,
                            struct gomp_task *parent);

#pragma GCC visibility pop

#endif
