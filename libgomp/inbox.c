/* The inbox: a queue for each priority in use, the highest first.  */

#include <stdlib.h>

#include "inbox.h"
#include "mutex.h"

struct gomp_inbox_level
{
  struct gomp_inbox_level *lower;
  struct gomp_task *first, **end;
  int32_t priority;
};

/* An empty level stays, and serves for another priority if that fits there. */
static struct gomp_inbox_level *
find_level (struct gomp_team *team, int32_t priority)
{
  struct gomp_inbox_level **link = &team->inbox, *level, *spare = NULL;
  for (; (level = *link) && level->priority > priority; link = &level->lower)
    spare = level->first ? NULL : level;
  if (level && (level->priority == priority || !level->first))
    spare = level;
  if (!spare)
    {
      spare = gomp_allocate (sizeof *spare);
      spare->lower = level;
      spare->end = &spare->first;
      *link = spare;
    }
  spare->priority = priority;
  return spare;
}

void
gomp_inbox_put (struct gomp_team *team, struct gomp_task *task)
{
  task->next = NULL;
  gomp_mutex_lock (&team->inbox_lock);
  struct gomp_inbox_level *level = find_level (team, task->extra->priority);
  *level->end = task;
  level->end = &task->next;
  /* Sequentially consistent, for gomp_ring.  */
  fetch_add (&team->inbox_count, 1, SEQ_CST);
  gomp_mutex_unlock (&team->inbox_lock);
}

struct gomp_task *
gomp_inbox_take (struct gomp_team *team, uint32_t depth,
                 bool (*eligible) (const struct gomp_task *, const void *),
                 const void *argument)
{
  struct gomp_task *task = NULL;
  gomp_mutex_lock (&team->inbox_lock);
  for (struct gomp_inbox_level *level = team->inbox; level && !task;
       level = level->lower)
    {
      struct gomp_task **link = &level->first;
      uint32_t left = depth;
      while ((task = left-- ? *link : NULL) && !eligible (task, argument))
        link = &task->next;
      if (task && !(*link = task->next))
        level->end = link;
    }
  if (task)
    store_relaxed (&team->inbox_count, team->inbox_count - 1);
  gomp_mutex_unlock (&team->inbox_lock);
  return task;
}
