/* The Fortran entry points, but for those of locks, events and timers.  NAME_
   takes default integers by reference, and NAME_8_ those of eight bytes.  The
   lengths of strings come last.  */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base.h"
#include "base/memory.h"
#include "base/text.h"
#include "device/device.h"
#include "device/interop.h"
#include "env/affinity-format.h"
#include "env/allocator.h"
#include "env/environment.h"
#include "team/affinity.h"
#include "team/icv.h"
#include "team/places.h"

static int
narrow (int64_t value)
{
  return value > INT_MAX ? INT_MAX : value < INT_MIN ? INT_MIN : value;
}

/* Make the COUNT ints at the start of ARRAY into its items.  */
static void
widen (int64_t *array, int count)
{
  while (count-- > 0)
    {
      int item;
      memcpy (&item, (char *)array + count * sizeof item, sizeof item);
      array[count] = item;
    }
}

/* clang-format off */
#define GETTER(name)                                                          \
  EXPORT int32_t name##_ (void) { return name (); }
#define SETTER(name)                                                          \
  EXPORT void name##_ (const int32_t *value) { name (*value); }               \
  EXPORT void name##_8_ (const int64_t *value) { name (narrow (*value)); }
#define QUERY(name)                                                           \
  EXPORT int32_t name##_ (const int32_t *key) { return name (*key); }         \
  EXPORT int32_t name##_8_ (const int64_t *key)                               \
  { return name (narrow (*key)); }
/* A function whose result is a pointer to a string, or disassociated.  */
#define STRING(name, call, ...)                                               \
  EXPORT void name (const char **result, size_t *length, __VA_ARGS__)         \
  { *result = call; *length = *result ? strlen (*result) : 0; }

GETTER (omp_get_active_level)
GETTER (omp_get_cancellation)
GETTER (omp_get_default_device)
GETTER (omp_get_device_num)
GETTER (omp_get_dynamic)
GETTER (omp_get_initial_device)
GETTER (omp_get_level)
GETTER (omp_get_max_active_levels)
GETTER (omp_get_max_task_priority)
GETTER (omp_get_max_teams)
GETTER (omp_get_max_threads)
GETTER (omp_get_nested)
GETTER (omp_get_num_devices)
GETTER (omp_get_num_places)
GETTER (omp_get_num_procs)
GETTER (omp_get_num_teams)
GETTER (omp_get_num_threads)
GETTER (omp_get_partition_num_places)
GETTER (omp_get_place_num)
GETTER (omp_get_proc_bind)
GETTER (omp_get_supported_active_levels)
GETTER (omp_get_team_num)
GETTER (omp_get_teams_thread_limit)
GETTER (omp_get_thread_limit)
GETTER (omp_get_thread_num)
GETTER (omp_in_explicit_task)
GETTER (omp_in_final)
GETTER (omp_in_parallel)
GETTER (omp_is_initial_device)

SETTER (omp_display_env)
SETTER (omp_set_default_device)
SETTER (omp_set_dynamic)
SETTER (omp_set_max_active_levels)
SETTER (omp_set_nested)
SETTER (omp_set_num_teams)
SETTER (omp_set_num_threads)
SETTER (omp_set_teams_thread_limit)

QUERY (omp_get_ancestor_thread_num)
QUERY (omp_get_place_num_procs)
QUERY (omp_get_team_size)

STRING (omp_get_interop_name_, omp_get_interop_name (object, property),
        uintptr_t object, int property)
STRING (omp_get_interop_rc_desc_, omp_get_interop_rc_desc (object, code),
        uintptr_t object, int code)
STRING (omp_get_interop_str_, omp_get_interop_str (object, property, code),
        uintptr_t object, int property, int *code)
STRING (omp_get_interop_type_desc_,
        omp_get_interop_type_desc (object, property),
        uintptr_t object, int property)
STRING (omp_get_uid_from_device_, omp_get_uid_from_device (device),
        int32_t device)
STRING (omp_get_uid_from_device_8_, omp_get_uid_from_device (narrow (device)),
        int64_t device)

EXPORT int32_t
omp_get_device_from_uid_ (const char *uid, size_t length)
/* clang-format on */
{
  char *terminated = memcpy (gomp_allocate (length + 1), uid, length);
  int device = omp_get_device_from_uid (terminated);
  free (terminated);
  return device;
}

EXPORT void
omp_set_schedule_ (const int32_t *kind, const int32_t *chunk)
{
  omp_set_schedule (*kind, *chunk);
}

EXPORT void
omp_set_schedule_8_ (const int32_t *kind, const int64_t *chunk)
{
  omp_set_schedule (*kind, narrow (*chunk));
}

EXPORT void
omp_get_schedule_ (int32_t *kind, int32_t *chunk)
{
  unsigned with_modifier;
  omp_get_schedule (&with_modifier, chunk);
  /* GCC's omp_lib has no omp_sched_monotonic to take it off with.  */
  *kind = with_modifier & INT32_MAX;
}

EXPORT void
omp_get_schedule_8_ (int32_t *kind, int64_t *chunk)
{
  int32_t narrow_chunk;
  omp_get_schedule_ (kind, &narrow_chunk);
  *chunk = narrow_chunk;
}

EXPORT void
omp_get_place_proc_ids_ (const int32_t *place, int32_t *ids)
{
  omp_get_place_proc_ids (*place, ids);
}

EXPORT void
omp_get_place_proc_ids_8_ (const int64_t *place, int64_t *ids)
{
  omp_get_place_proc_ids (narrow (*place), (int *)ids);
  widen (ids, omp_get_place_num_procs (narrow (*place)));
}

EXPORT void
omp_get_partition_place_nums_ (int32_t *places)
{
  omp_get_partition_place_nums (places);
}

EXPORT void
omp_get_partition_place_nums_8_ (int64_t *places)
{
  omp_get_partition_place_nums ((int *)places);
  widen (places, omp_get_partition_num_places ());
}

/* Move what fits of TEXT to BUFFER, and return its whole length.  */
static int32_t
deliver_padded (struct gomp_text text, char *buffer, size_t size)
{
  size_t length = text.length < size ? text.length : size;
  memcpy (buffer, text.data, length);
  memset (buffer + length, ' ', size - length);
  free (text.data);
  return text.length;
}

EXPORT void
omp_set_affinity_format_ (const char *format, size_t length)
{
  gomp_set_affinity_format (format, length);
}

EXPORT int32_t
omp_get_affinity_format_ (char *buffer, size_t size)
{
  return deliver_padded (gomp_copy_affinity_format (), buffer, size);
}

EXPORT void
omp_display_affinity_ (const char *format, size_t length)
{
  gomp_display_affinity (format, length);
}

EXPORT int32_t
omp_capture_affinity_ (char *buffer, const char *format, size_t size,
                       size_t length)
{
  return deliver_padded (gomp_capture_affinity (format, length), buffer, size);
}

EXPORT int32_t
omp_pause_resource_ (const int32_t *kind, const int32_t *device)
{
  return omp_pause_resource (*kind, *device);
}

EXPORT int32_t
omp_pause_resource_all_ (const int32_t *kind)
{
  return omp_pause_resource_all (*kind);
}

EXPORT uintptr_t
omp_init_allocator_ (const uintptr_t *space, const int32_t *count,
                     const struct gomp_trait *traits)
{
  return omp_init_allocator (*space, *count, traits);
}

EXPORT uintptr_t
omp_init_allocator_8_ (const uintptr_t *space, const int64_t *count,
                       const struct gomp_trait *traits)
{
  return omp_init_allocator (*space, narrow (*count), traits);
}

EXPORT void
omp_destroy_allocator_ (const uintptr_t *handle)
{
  omp_destroy_allocator (*handle);
}

EXPORT void
omp_set_default_allocator_ (const uintptr_t *handle)
{
  omp_set_default_allocator (*handle);
}

EXPORT uintptr_t
omp_get_default_allocator_ (void)
{
  return omp_get_default_allocator ();
}
