/* How tasks count their unfinished descendants.

   A task counts its children, and its subtrees: children that are unfinished
   or have unfinished descendants.  A taskgroup counts only the subtrees that
   start in it.  So a finishing task tells its parent, and nobody else.  */

#ifndef GOMP_COUNTS_H
#define GOMP_COUNTS_H

#include "records.h"

/* The units of a gomp_task_count.  A task that finishes before its descendants
   is orphaned: it folds PENDING into SETTLED, and the last of them frees it.
 */
#define GOMP_ORPHANED UINT64_C (1)
#define GOMP_CHILD UINT64_C (2)
#define GOMP_SUBTREE (UINT64_C (1) << 32)
#define GOMP_CHILDREN (GOMP_SUBTREE - GOMP_CHILD)

/* The acquire loads in these pair with the settling of each task.  */

static inline bool
gomp_descendants_done (void *argument)
{
  struct gomp_task *task = argument;
  return task->pending == load_acquire (&task->settled);
}

static inline bool
gomp_children_done (void *argument)
{
  struct gomp_task *task = argument;
  return !((task->pending - load_acquire (&task->settled)) & GOMP_CHILDREN);
}

/* Count TASK in its parent, which is the current task, and in its group.  */
INLINE void
gomp_count_task (struct gomp_task *task, gomp_task_count units)
{
  task->parent->pending += units;
  if (task->group && task->group->owner == task->parent)
    {
      task->flags |= GOMP_TASK_IN_GROUP;
      task->group->pending += GOMP_SUBTREE;
    }
}

#endif
