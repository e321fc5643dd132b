/* The OpenMP routines that the runtime calls itself, and what they share.  The
   types are those of omp.h as the ABI sees them.  */

#ifndef GOMP_API_H
#define GOMP_API_H

#include "team/thread.h"

struct gomp_trait
{
  int key;
  uintptr_t value;
};

/* icv.c.  */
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

/* environment.c.  */
EXPORT void omp_display_env (int verbose);

/* places.c.  */
EXPORT int omp_get_num_procs (void);
EXPORT int omp_get_num_places (void);
EXPORT int omp_get_place_num_procs (int place);
EXPORT void omp_get_place_proc_ids (int place, int *ids);
EXPORT int omp_get_place_num (void);
EXPORT int omp_get_partition_num_places (void);
EXPORT void omp_get_partition_place_nums (int *places);

/* allocator.c.  */
EXPORT uintptr_t omp_init_allocator (uintptr_t space, int count,
                                     const struct gomp_trait *traits);
EXPORT void omp_destroy_allocator (uintptr_t handle);
EXPORT void omp_set_default_allocator (uintptr_t handle);
EXPORT uintptr_t omp_get_default_allocator (void);

/* device.c.  */
EXPORT int omp_get_num_devices (void);
EXPORT int omp_get_initial_device (void);
EXPORT int omp_get_device_num (void);
EXPORT int omp_is_initial_device (void);
EXPORT const char *omp_get_uid_from_device (int device);
EXPORT int omp_get_device_from_uid (const char *uid);
EXPORT int omp_pause_resource (int kind, int device);
EXPORT int omp_pause_resource_all (int kind);

/* interop.c.  */
EXPORT const char *omp_get_interop_name (uintptr_t object, int property);
EXPORT const char *omp_get_interop_type_desc (uintptr_t object, int property);
EXPORT const char *omp_get_interop_rc_desc (uintptr_t object, int code);
EXPORT const char *omp_get_interop_str (uintptr_t object, int property,
                                        int *code);

/* The caller's seat in its team, or null if it is not an OpenMP thread.  */
INLINE struct gomp_member *
gomp_current_member (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return self ? self->task->member : NULL;
}

#endif
