/* The functions on which a debugger sets breakpoints.  */

#ifndef GOMP_DEBUG_H
#define GOMP_DEBUG_H

#include "records.h"

#define GOMP_BREAKPOINTS(X)                                                   \
  X (ompd_dll_locations_valid)                                                \
  X (ompd_bp_thread_begin)                                                    \
  X (ompd_bp_thread_end)                                                      \
  X (ompd_bp_parallel_begin)                                                  \
  X (ompd_bp_parallel_end)                                                    \
  X (ompd_bp_task_begin)                                                      \
  X (ompd_bp_task_end)                                                        \
  X (ompd_bp_teams_begin)                                                     \
  X (ompd_bp_teams_end)                                                       \
  X (ompd_bp_target_begin)                                                    \
  X (ompd_bp_target_end)                                                      \
  X (ompd_bp_device_begin)                                                    \
  X (ompd_bp_device_end)

#define GOMP_DECLARE_BREAKPOINT(name) EXPORT void name (void);
GOMP_BREAKPOINTS (GOMP_DECLARE_BREAKPOINT)

#pragma GCC visibility push(hidden)

/* Tell a debugger where libgompd is.  */
void gomp_publish_ompd (void);

#pragma GCC visibility pop

INLINE bool
gomp_debugging (void)
{
  return unlikely (load_relaxed (&gompd_enabled));
}

INLINE void
gomp_announce (void (*breakpoint) (void))
{
  if (gomp_debugging ())
    breakpoint ();
}

/* Pass BREAKPOINT with TEAM as the current region of SELF.  */
INLINE void
gomp_announce_team (struct gomp_thread *self, struct gomp_team *team,
                    void (*breakpoint) (void))
{
  if (gomp_debugging ())
    {
      self->announced_team = team;
      breakpoint ();
      self->announced_team = NULL;
    }
}

#endif
