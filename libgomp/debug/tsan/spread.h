/* Spreading work over threads, so that its races show.

   ThreadSanitizer cannot see a race between two tasks, sections or chunks that
   one thread ran, and a quick thread tends to run them all.  So the variant
   prefers another thread for each.  Nothing waits for that thread beyond a
   deadline, so every run is one that the ordinary runtime could have had.  */

#ifndef GOMP_TSAN_SPREAD_H
#define GOMP_TSAN_SPREAD_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Whether the construct at SITE may still be slowed down.  This uses up one
   of TIMES equal parts of its allowance.  */
bool gomp_may_spread (const void *site, unsigned times);

/* Choose the member that is to run the new TASK, and start its deadline.  */
void gomp_place_task (struct gomp_task *task);
void gomp_start_task_deadline (struct gomp_task *task);

/* The calling thread's task has waited for its children.  */
void gomp_forget_placed_tasks (void);

/* The calling thread, as MEMBER, begins to look for a task.  Whether it should
   leave the queued TASK alone for now; and whether, having left one, it should
   not turn to another queue.  */
void gomp_begin_look (void);
bool gomp_leaves_task (const struct gomp_member *member,
                       const struct gomp_task *task, bool at_barrier);
bool gomp_left_task_comes_first (void);

/* If the look has left a task, let a moment pass and return true.  The thread
   must not sleep then: nobody would wake it when the deadline has passed.  */
bool gomp_await_left_task (const struct gomp_member *member);

/* Wait until it is MEMBER's turn at the construct at SITE.  */
void gomp_spread_single (const struct gomp_member *member, const void *site);
void gomp_spread_chunk (const struct gomp_member *member, const void *site);

#pragma GCC visibility pop

#endif
