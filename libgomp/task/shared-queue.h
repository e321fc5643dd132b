/* A team's shared queue, for the rare tasks that a member's deque cannot take:
   those with a priority, and those whose event was fulfilled, on any thread at
   all.  The latter have no code left to run, and are only to be finished.  */

#ifndef GOMP_SHARED_QUEUE_H
#define GOMP_SHARED_QUEUE_H

#include "records.h"
#include "task/deque.h"

#pragma GCC visibility push(hidden)

void gomp_shared_put (struct gomp_team *team, struct gomp_task *task);

/* Remove the most urgent task that QUERY accepts, or return null.  Its DEPTH
   holds for each priority.  */
struct gomp_task *gomp_shared_take (struct gomp_team *team,
                                    struct gomp_task_query *query);

#pragma GCC visibility pop

#endif
