/* The runtime's events, and who listens to each.

   The rest of the runtime reports an event by calling gomp_on_NAME, and knows
   nothing of the listeners.  An event that nobody listens to costs nothing. */

#ifndef GOMP_EVENTS_H
#define GOMP_EVENTS_H

#include "debug/breakpoints.h"
#include "records.h"

#define SELF struct gomp_thread *self
#define TEAM struct gomp_team *team

/* A row has the event's name and parameters, and what a debugger is told.  */
/* clang-format off */
#define GOMP_EVENTS(X)                                                        \
  X (thread_begin, (void), gomp_announce (ompd_bp_thread_begin))              \
  X (thread_end, (void), gomp_announce (ompd_bp_thread_end))                  \
  X (parallel_begin, (SELF, TEAM),                                            \
     gomp_announce_team (self, team, ompd_bp_parallel_begin))                 \
  X (parallel_end, (SELF, TEAM),                                              \
     gomp_announce_team (self, team, ompd_bp_parallel_end))                   \
  X (teams_begin, (SELF, TEAM),                                               \
     gomp_announce_team (self, team, ompd_bp_teams_begin))                    \
  X (teams_end, (SELF, TEAM),                                                 \
     gomp_announce_team (self, team, ompd_bp_teams_end))                      \
  X (target_begin, (void), gomp_announce (ompd_bp_target_begin))              \
  X (target_end, (void), gomp_announce (ompd_bp_target_end))                  \
  X (body_begin, (void), gomp_announce (ompd_bp_task_begin))                  \
  X (body_end, (void), gomp_announce (ompd_bp_task_end))
/* clang-format on */

#define GOMP_DEFINE_EVENT(name, parameters, debugger)                         \
  INLINE void gomp_on_##name parameters { debugger; }
GOMP_EVENTS (GOMP_DEFINE_EVENT)

#undef SELF
#undef TEAM

#endif
