/* Taskgroups, and the cancellation of tasks.  */

#ifndef GOMP_TASKGROUP_H
#define GOMP_TASKGROUP_H

#include "records.h"

#pragma GCC visibility push(hidden)

struct gomp_taskgroup *gomp_begin_taskgroup (struct gomp_thread *self);

/* Wait for the current task's innermost group.  Needs GOMP_ENTER.  */
void gomp_end_taskgroup (struct gomp_thread *self);

void gomp_cancel_taskgroup (const struct gomp_task *task);

/* Whether TASK, and what it would create, may be discarded.  */
bool gomp_tasks_cancelled (const struct gomp_task *task);

#pragma GCC visibility pop

#endif
