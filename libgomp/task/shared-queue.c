/* The shared queue: a deque for each priority in use, the highest first, and a
   list for the tasks whose event was fulfilled.  Whoever holds the team's
   SHARED_LOCK owns them all.  */

#include "task/shared-queue.h"
#include "base/memory.h"
#include "sync/spinlock.h"
#include "task/deque.h"

struct gomp_priority_level
{
  struct gomp_deque deque;
  struct gomp_priority_level *lower;
  int32_t priority;
};

enum
{
  /* Bounds the search for a level.  Further priorities share a neighbour's. */
  MAX_LEVELS = 1024
};

static struct gomp_priority_level *
find_level (struct gomp_team *team, int32_t priority)
{
  struct gomp_priority_level **link = &team->levels, *level, *higher = NULL;
  for (; (level = *link) && level->priority > priority; link = &level->lower)
    higher = level;
  if (level && level->priority == priority)
    return level;

  struct gomp_priority_level *fresh = team->spare_levels;
  if (fresh)
    team->spare_levels = fresh->lower;
  else if (team->level_count == MAX_LEVELS)
    return level ? level : higher;
  else
    {
      fresh = gomp_allocate (sizeof *fresh);
      team->level_count++;
    }
  fresh->lower = level;
  fresh->priority = priority;
  return *link = fresh;
}

void
gomp_shared_put (struct gomp_team *team, struct gomp_task *task)
{
  gomp_spinlock_lock (&team->shared_lock);
  /* This needs no memory, since the caller may not be an OpenMP thread.  */
  if (task->status == GOMP_TASK_FINISHED)
    {
      task->next = team->fulfilled;
      team->fulfilled = task;
    }
  else
    {
      gomp_deque_push (&find_level (team, task->extra->priority)->deque, NULL,
                       task);
      store_relaxed (&team->prioritized_count, team->prioritized_count + 1);
    }
  /* Sequentially consistent, for gomp_notify.  */
  fetch_add (&team->shared_count, 1, SEQ_CST);
  gomp_spinlock_unlock (&team->shared_lock);
}

static struct gomp_task *
take_prioritized (struct gomp_team *team, struct gomp_task_query *query)
{
  for (struct gomp_priority_level **link = &team->levels, *level;
       (level = *link); link = &level->lower)
    {
      struct gomp_task *task = gomp_deque_search (&level->deque, NULL, query);
      if (!task)
        continue;
      store_relaxed (&team->prioritized_count, team->prioritized_count - 1);
      if (!gomp_deque_length (&level->deque))
        {
          gomp_deque_trim (&level->deque);
          *link = level->lower;
          level->lower = team->spare_levels;
          team->spare_levels = level;
        }
      return task;
    }
  return NULL;
}

struct gomp_task *
gomp_shared_take (struct gomp_team *team, struct gomp_task_query *query)
{
  gomp_spinlock_lock (&team->shared_lock);
  struct gomp_task *task = team->fulfilled;
  if (task && query->filter (task, query->argument))
    team->fulfilled = task->next;
  else
    task = take_prioritized (team, query);
  if (task)
    store_relaxed (&team->shared_count, team->shared_count - 1);
  gomp_spinlock_unlock (&team->shared_lock);
  return task;
}
