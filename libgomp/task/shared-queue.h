/* A team's inbox, for the rare tasks that a deque cannot take: those with a
   priority, and those whose event was fulfilled, on any thread at all.  */

#ifndef GOMP_INBOX_H
#define GOMP_INBOX_H

#include "records.h"

#pragma GCC visibility push(hidden)

void gomp_shared_put (struct gomp_team *team, struct gomp_task *task);

/* Remove the most urgent task for which ELIGIBLE holds, or return null.
   Consider only the DEPTH oldest of each priority.  */
struct gomp_task *gomp_shared_take (struct gomp_team *team, uint32_t depth,
                                    bool (*eligible) (const struct gomp_task *,
                                                      const void *),
                                    const void *argument);

#pragma GCC visibility pop

#endif
