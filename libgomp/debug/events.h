/* The runtime's events, and who listens to each.

   The rest of the runtime reports an event by calling gomp_on_NAME, and knows
   nothing of the listeners.  There are two: a debugger, through the breakpoint
   functions of OMPD, and in the variant for it, ThreadSanitizer.  An event
   that nobody listens to costs nothing.

   Only what the program can rely on is an event.  Its unlocks are; those of
   the runtime's own mutexes are not.  */

#ifndef GOMP_EVENTS_H
#define GOMP_EVENTS_H

#include "base/self.h"
#include "debug/breakpoints.h"
#include "debug/tsan/edges.h"
#include "debug/tsan/fences.h"
#include "debug/tsan/interface.h"
#include "debug/tsan/memory.h"
#include "debug/tsan/spread.h"
#include "records.h"

#define SELF struct gomp_thread *self
#define TEAM struct gomp_team *team
#define MEMBER const struct gomp_member *member
#define TASK struct gomp_task *task

/* A row has the event's name and parameters, what a debugger is told, and what
   is done for ThreadSanitizer.  An event that publishes a thread's work comes
   before the store that lets others go on.  */
/* clang-format off */
#define GOMP_EVENTS(X)                                                        \
  X (thread_begin, (void),                                                    \
     gomp_announce (ompd_bp_thread_begin), )                                  \
  X (thread_end, (void),                                                      \
     gomp_announce (ompd_bp_thread_end), gomp_drop_task_data ())              \
                                                                              \
  /* Regions.  */                                                             \
  X (parallel_begin, (SELF, TEAM),                                            \
     gomp_announce_team (self, team, ompd_bp_parallel_begin),                 \
     gomp_edge_to_workers (team); gomp_forget_placed_tasks ())                \
  X (parallel_end, (SELF, TEAM),                                              \
     gomp_announce_team (self, team, ompd_bp_parallel_end), )                 \
  X (teams_begin, (SELF, TEAM),                                               \
     gomp_announce_team (self, team, ompd_bp_teams_begin), )                  \
  X (teams_end, (SELF, TEAM),                                                 \
     gomp_announce_team (self, team, ompd_bp_teams_end), )                    \
  X (target_begin, (void), gomp_announce (ompd_bp_target_begin), )            \
  X (target_end, (void), gomp_announce (ompd_bp_target_end), )                \
  /* The team's workers are let go, with no region to run.  */                \
  X (workers_released, (TEAM), , gomp_edge_to_workers (team))                 \
  /* A worker goes on: to a region, or to its end.  */                        \
  X (worker_resumed, (TEAM), ,                                                \
     gomp_edge_from_primary (team); gomp_forget_fence ();                     \
     gomp_forget_placed_tasks ())                                             \
                                                                              \
  /* Barriers.  Only the primary passes the one that ends a region.  */       \
  X (barrier_reached, (MEMBER), , gomp_edge_to_barrier (member))              \
  X (barrier_passed, (MEMBER), ,                                              \
     gomp_edge_from_barrier (member); gomp_forget_fence ();                   \
     gomp_forget_placed_tasks ())                                             \
  X (team_joined, (TEAM), , gomp_edge_from_join (team))                       \
  X (cancel, (TEAM), , __tsan_release (&team->cancelled))                     \
  X (cancel_seen, (TEAM), , __tsan_acquire (&team->cancelled))                \
                                                                              \
  /* Locks and critical constructs, and atomics that take a mutex.  */        \
  X (locked, (uint32_t *mutex), , gomp_edge_from_lock (mutex))                \
  X (unlock, (uint32_t *mutex), , gomp_edge_to_lock (mutex))                  \
  X (atomic_begin, (void), , __tsan_acquire (&gomp_atomic_mutex))             \
  X (atomic_end, (void), , __tsan_release (&gomp_atomic_mutex))               \
                                                                              \
  /* Worksharing.  SITE is the program's call.  */                            \
  X (single_reached, (MEMBER, void *site), ,                                  \
     gomp_spread_single (member, site))                                       \
  X (chunk_wanted, (MEMBER, void *site), , gomp_spread_chunk (member, site))  \
  X (ordered_begin, (MEMBER), , __tsan_acquire (member->workshare))           \
  X (ordered_end, (void), ,                                                   \
     __tsan_release (gomp_current_member ()->workshare))                      \
  X (doacross_post, (uint64_t iteration), ,                                   \
     gomp_edge_to_sinks (gomp_current_member (), iteration))                  \
  X (doacross_passed, (MEMBER, uint64_t iteration), ,                         \
     gomp_edge_from_source (member, iteration))                               \
                                                                              \
  /* The code of any task, implicit or explicit.  */                          \
  X (body_begin, (void), gomp_announce (ompd_bp_task_begin), )                \
  X (body_end, (void), gomp_announce (ompd_bp_task_end), )                    \
  /* An explicit task that another thread may run, or wait for.  */           \
  X (task_created, (TASK, void *data), ,                                      \
     __tsan_release (data); gomp_place_task (task))                           \
  X (task_queued, (TASK), , gomp_start_task_deadline (task))                  \
  X (dependences_met, (TASK), , gomp_edges_from_siblings (task))              \
  X (task_taken, (TASK, void *data), ,                                        \
     __tsan_acquire (data ? data : task); gomp_edges_from_siblings (task))    \
  X (task_done, (TASK), , gomp_edges_to_waiters (task))                       \
  X (event_fulfilled, (TASK), , gomp_edges_from_fulfiller (task))             \
  /* Its parent goes on, having waited for its event.  */                     \
  X (event_awaited, (TASK), , gomp_edge_from_event (task))                    \
  X (taskwait_over, (TASK), ,                                                 \
     gomp_edge_from_children (task); gomp_forget_placed_tasks ())             \
  X (taskgroup_over, (struct gomp_taskgroup *group), ,                        \
     gomp_edge_from_group (group); gomp_forget_placed_tasks ())               \
                                                                              \
  /* Between these the runtime allocates or frees memory, and only its own    \
     synchronization makes that safe.  */                                     \
  X (upkeep_begin, (void), , AnnotateIgnoreWritesBegin (__FILE__, __LINE__))  \
  X (upkeep_end, (void), , AnnotateIgnoreWritesEnd (__FILE__, __LINE__))
/* clang-format on */

#define GOMP_DEFINE_EVENT(name, parameters, debugger, sanitizer)              \
  INLINE void gomp_on_##name parameters                                       \
  {                                                                           \
    if (GOMP_TSAN)                                                            \
      {                                                                       \
        sanitizer;                                                            \
      }                                                                       \
    debugger;                                                                 \
  }
GOMP_EVENTS (GOMP_DEFINE_EVENT)

#undef SELF
#undef TEAM
#undef MEMBER
#undef TASK

#endif
