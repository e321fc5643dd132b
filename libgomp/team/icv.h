/* The routines that read and set ICVs, or say where the caller is.  The types
   are those of omp.h as the ABI sees them.  */

#ifndef GOMP_ICV_H
#define GOMP_ICV_H

#include "base.h"

EXPORT void omp_set_num_threads (int count);
EXPORT int omp_get_num_threads (void);
EXPORT int omp_get_max_threads (void);
EXPORT int omp_get_thread_num (void);
EXPORT int omp_in_parallel (void);
EXPORT void omp_set_dynamic (int enabled);
EXPORT int omp_get_dynamic (void);
EXPORT void omp_set_nested (int enabled);
EXPORT int omp_get_nested (void);
EXPORT void omp_set_schedule (unsigned kind, int chunk);
EXPORT void omp_get_schedule (unsigned *kind, int *chunk);
EXPORT int omp_get_thread_limit (void);
EXPORT void omp_set_max_active_levels (int levels);
EXPORT int omp_get_max_active_levels (void);
EXPORT int omp_get_supported_active_levels (void);
EXPORT int omp_get_level (void);
EXPORT int omp_get_active_level (void);
EXPORT int omp_get_ancestor_thread_num (int level);
EXPORT int omp_get_team_size (int level);
EXPORT int omp_in_final (void);
EXPORT int omp_in_explicit_task (void);
EXPORT int omp_get_cancellation (void);
EXPORT int omp_get_proc_bind (void);
EXPORT int omp_get_max_task_priority (void);
EXPORT void omp_set_default_device (int device);
EXPORT int omp_get_default_device (void);
EXPORT int omp_get_num_teams (void);
EXPORT int omp_get_team_num (void);
EXPORT void omp_set_num_teams (int count);
EXPORT int omp_get_max_teams (void);
EXPORT void omp_set_teams_thread_limit (int limit);
EXPORT int omp_get_teams_thread_limit (void);
EXPORT void omp_set_default_allocator (uintptr_t handle);

#endif
