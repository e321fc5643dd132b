/* The inbox: a queue for each priority in use, the highest first.  */

#include "task/shared-queue.h"
#include "sync/mutex.h"

struct gomp_shared_level
{
  struct gomp_shared_level *lower;
  struct gomp_task *first, **end;
  int32_t priority;
};

enum
{
  /* Bounds the search for a level.  Further priorities share a neighbour's. */
  MAX_LEVELS = 1024
};

static struct gomp_shared_level *
find_level (struct gomp_team *team, int32_t priority)
{
  struct gomp_shared_level **link = &team->inbox, *level, *higher = NULL;
  for (; (level = *link) && level->priority > priority; link = &level->lower)
    higher = level;
  if (level && level->priority == priority)
    return level;

  struct gomp_shared_level *fresh = team->spare_levels;
  if (fresh)
    team->spare_levels = fresh->lower;
  else if (team->level_count == MAX_LEVELS)
    return level ? level : higher;
  else
    {
      fresh = gomp_allocate (sizeof *fresh);
      team->level_count++;
    }
  *fresh = (struct gomp_shared_level){ level, NULL, &fresh->first, priority };
  return *link = fresh;
}

void
gomp_shared_put (struct gomp_team *team, struct gomp_task *task)
{
  task->next = NULL;
  gomp_mutex_lock (&team->shared_lock);
  struct gomp_shared_level *level = find_level (team, task->extra->priority);
  *level->end = task;
  level->end = &task->next;
  /* Sequentially consistent, for gomp_notify.  */
  fetch_add (&team->shared_count, 1, SEQ_CST);
  gomp_mutex_unlock (&team->shared_lock);
}

struct gomp_task *
gomp_shared_take (struct gomp_team *team, uint32_t depth,
                  bool (*eligible) (const struct gomp_task *, const void *),
                  const void *argument)
{
  struct gomp_task *task = NULL;
  gomp_mutex_lock (&team->shared_lock);
  for (struct gomp_shared_level **at = &team->inbox, *level;
       !task && (level = *at); at = &level->lower)
    {
      struct gomp_task **link = &level->first;
      uint32_t left = depth;
      while ((task = left-- ? *link : NULL) && !eligible (task, argument))
        link = &task->next;
      if (task && !(*link = task->next))
        level->end = link;
      if (!level->first)
        {
          *at = level->lower;
          level->lower = team->spare_levels;
          team->spare_levels = level;
        }
    }
  if (task)
    store_relaxed (&team->shared_count, team->shared_count - 1);
  gomp_mutex_unlock (&team->shared_lock);
  return task;
}
