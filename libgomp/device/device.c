/* The device routines, for a machine whose only device is the host.  */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "device/device.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/self.h"
#include "task/task.h"
#include "task/taskwait.h"
#include "team/icv.h"
#include "team/thread.h"

static const char host_uid[] = "OMP_INITIAL_DEVICE";

static int
resolve_default (int device)
{
  return device == GOMP_DEFAULT_DEVICE ? omp_get_default_device () : device;
}

static bool
names_host (int device)
{
  return device == GOMP_HOST_DEVICE || device == GOMP_INITIAL_DEVICE;
}

bool
gomp_is_host (int device)
{
  device = resolve_default (device);
  if (names_host (device))
    return true;
  if (gomp_settings.target_offload == GOMP_OFFLOAD_MANDATORY)
    gomp_fatal ("OMP_TARGET_OFFLOAD is set to MANDATORY, but %s",
                device == GOMP_INVALID_DEVICE
                    ? "only the host device is available"
                    : "device not found");
  if (device == GOMP_INVALID_DEVICE)
    gomp_fatal ("omp_invalid_device encountered");
  return false;
}

static void
do_nothing (void *data UNUSED)
{
}

void
gomp_pass_dependences (struct gomp_thread *self, void **depend, bool nowait)
{
  if (depend && nowait)
    gomp_create_task (self,
                      &(struct gomp_task_spec){ .fn = do_nothing,
                                                .alignment = 1,
                                                .depend = depend,
                                                .flags = GOMP_TASK_TARGET });
  else if (depend)
    gomp_wait_for_dependences (self, depend);
}

int
omp_get_num_devices (void)
{
  return 0;
}

int
omp_get_initial_device (void)
{
  return GOMP_HOST_DEVICE;
}

int
omp_get_device_num (void)
{
  return GOMP_HOST_DEVICE;
}

int
omp_is_initial_device (void)
{
  return true;
}

const char *
omp_get_uid_from_device (int device)
{
  return names_host (resolve_default (device)) ? host_uid : NULL;
}

int
omp_get_device_from_uid (const char *uid)
{
  return uid && strcmp (uid, host_uid) == 0 ? GOMP_INITIAL_DEVICE
                                            : GOMP_INVALID_DEVICE;
}

int
omp_pause_resource_all (int kind UNUSED)
{
  return gomp_release_workers () ? 0 : -1;
}

int
omp_pause_resource (int kind, int device)
{
  return gomp_is_host (device) ? omp_pause_resource_all (kind) : -1;
}

EXPORT void *
omp_target_alloc (size_t size, int device)
{
  return gomp_is_host (device) ? malloc (size) : NULL;
}

EXPORT void
omp_target_free (void *memory, int device)
{
  if (gomp_is_host (device))
    free (memory);
}

EXPORT int
omp_target_is_present (const void *address, int device)
{
  return gomp_is_host (device) && address;
}

EXPORT int
omp_target_is_accessible (const void *address, size_t size, int device)
{
  return gomp_is_host (device) && address && size;
}

EXPORT void *
omp_get_mapped_ptr (const void *address, int device)
{
  return gomp_is_host (device) ? (void *)address : NULL;
}

/* On the host, an address corresponds to itself and to nothing else.  */
EXPORT int
omp_target_disassociate_ptr (const void *address UNUSED, int device)
{
  gomp_is_host (device);
  return EINVAL;
}

EXPORT int
omp_target_associate_ptr (const void *address, const void *memory UNUSED,
                          size_t size UNUSED, size_t offset UNUSED, int device)
{
  return omp_target_disassociate_ptr (address, device);
}

/* The arrays that describe a block to copy, each with an item per dimension.
 */
enum
{
  VOLUME,
  TO_OFFSETS,
  FROM_OFFSETS,
  TO_EXTENTS,
  FROM_EXTENTS,
  ARRAYS
};

/* Copy a block of DIMENSIONS whose elements have SIZE bytes; or, if there are
   none, copy SIZE bytes; or, with no FROM, set them to FILL.  */
struct transfer
{
  char *to;
  const char *from;
  size_t size;
  int fill, dimensions;
  const size_t *arrays[ARRAYS];
  size_t storage[]; /* For the ARRAYS of a task.  */
};

/* TO and FROM count the rows of DIMENSION that come before this one.  */
static void
copy_rows (const struct transfer *transfer, int dimension, size_t to,
           size_t from)
{
  const size_t *const *arrays = transfer->arrays;
  size_t count = arrays[VOLUME][dimension], size = transfer->size;
  to = to * arrays[TO_EXTENTS][dimension] + arrays[TO_OFFSETS][dimension];
  from = from * arrays[FROM_EXTENTS][dimension]
         + arrays[FROM_OFFSETS][dimension];
  if (dimension + 1 == transfer->dimensions)
    memmove (transfer->to + to * size, transfer->from + from * size,
             count * size);
  else
    for (size_t i = 0; i < count; i++)
      copy_rows (transfer, dimension + 1, to + i, from + i);
}

static void
run_transfer (void *data)
{
  const struct transfer *transfer = data;
  if (transfer->size == 0)
    return;
  if (transfer->dimensions)
    copy_rows (transfer, 0, 0, 0);
  else if (transfer->from)
    memmove (transfer->to, transfer->from, transfer->size);
  else
    memset (transfer->to, transfer->fill, transfer->size);
}

static void
copy_transfer (void *to, void *from)
{
  struct transfer *transfer = memcpy (to, from, sizeof *transfer);
  size_t count = transfer->dimensions;
  for (int i = 0; i < ARRAYS && count; i++)
    transfer->arrays[i]
        = memcpy (transfer->storage + i * count, transfer->arrays[i],
                  count * sizeof (size_t));
}

/* An omp_depend_t.  */
struct depend_object
{
  void *address, *kind;
};

/* Run TRANSFER as a task that depends on COUNT OBJECTS.  */
INLINE void
defer_transfer (struct transfer *transfer, int count,
                struct depend_object *objects)
{
  /* The compiler's format: 0, the total, three counts of plain addresses, and
     then the objects.  */
  enum
  {
    HEADER = 5
  };
  void **depend = NULL;
  if (count > 0 && objects)
    {
      depend = gomp_allocate ((HEADER + (size_t)count) * sizeof *depend);
      depend[1] = (void *)(uintptr_t)count;
      for (int i = 0; i < count; i++)
        depend[HEADER + i] = &objects[i];
    }
  struct gomp_task_spec spec
      = { .fn = run_transfer,
          .data = transfer,
          .copy = copy_transfer,
          .size
          = sizeof *transfer + transfer->dimensions * sizeof (size_t[ARRAYS]),
          .alignment = __alignof__(struct transfer),
          .depend = depend,
          .flags = GOMP_TASK_TARGET };
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_create_task (self, &spec);
  free (depend);
}

EXPORT int
omp_target_memcpy (void *to, const void *from, size_t size, size_t to_offset,
                   size_t from_offset, int to_device, int from_device)
{
  if (!gomp_is_host (to_device) || !gomp_is_host (from_device))
    return EINVAL;
  if (size)
    memmove ((char *)to + to_offset, (const char *)from + from_offset, size);
  return 0;
}

EXPORT int
omp_target_memcpy_async (void *to, const void *from, size_t size,
                         size_t to_offset, size_t from_offset, int to_device,
                         int from_device, int count,
                         struct depend_object *objects)
{
  if (!gomp_is_host (to_device) || !gomp_is_host (from_device))
    return EINVAL;
  struct transfer transfer = { .to = (char *)to + to_offset,
                               .from = (const char *)from + from_offset,
                               .size = size };
  defer_transfer (&transfer, count, objects);
  return 0;
}

/* Return 0 if the block of TRANSFER can be copied, or else what the routine
   returns.  Two null pointers ask how many dimensions are supported.  */
static int
check_block (const struct transfer *transfer, int to_device, int from_device)
{
  if (!transfer->to && !transfer->from)
    return INT_MAX;
  if (!gomp_is_host (to_device) || !gomp_is_host (from_device) || !transfer->to
      || !transfer->from || transfer->dimensions < 1)
    return EINVAL;
  for (int extents = TO_EXTENTS; extents <= FROM_EXTENTS; extents++)
    {
      size_t size = transfer->size;
      for (int i = 1; i < transfer->dimensions; i++)
        if (__builtin_mul_overflow (size, transfer->arrays[extents][i], &size))
          return EINVAL;
    }
  return 0;
}

#define BLOCK_PARAMETERS                                                      \
  void *to, const void *from, size_t size, int dimensions,                    \
      const size_t *volume, const size_t *to_offsets,                         \
      const size_t *from_offsets, const size_t *to_extents,                   \
      const size_t *from_extents, int to_device, int from_device
#define BLOCK_TRANSFER                                                        \
  {                                                                           \
    to, from, size, 0, dimensions,                                            \
    {                                                                         \
      volume, to_offsets, from_offsets, to_extents, from_extents              \
    }                                                                         \
  }

EXPORT int
omp_target_memcpy_rect (BLOCK_PARAMETERS)
{
  struct transfer transfer = BLOCK_TRANSFER;
  int result = check_block (&transfer, to_device, from_device);
  if (result == 0)
    run_transfer (&transfer);
  return result;
}

EXPORT int
omp_target_memcpy_rect_async (BLOCK_PARAMETERS, int count,
                              struct depend_object *objects)
{
  struct transfer transfer = BLOCK_TRANSFER;
  int result = check_block (&transfer, to_device, from_device);
  if (result == 0)
    defer_transfer (&transfer, count, objects);
  return result;
}

EXPORT void *
omp_target_memset (void *to, int fill, size_t size, int device)
{
  if (gomp_is_host (device) && size)
    memset (to, fill, size);
  return to;
}

EXPORT void *
omp_target_memset_async (void *to, int fill, size_t size, int device,
                         int count, struct depend_object *objects)
{
  struct transfer transfer = { .to = to, .size = size, .fill = fill };
  if (gomp_is_host (device))
    defer_transfer (&transfer, count, objects);
  return to;
}
