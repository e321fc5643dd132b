/* The device constructs.  They run on the host, where mapping moves nothing.
 */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/self.h"
#include "device/device.h"
#include "records.h"
#include "region/teams.h"
#include "task/execute.h"
#include "task/task.h"
#include "team/thread.h"

/* The compiler's device numbers, where they differ from the routines'.  */
#define NO_DEVICE_CLAUSE (-1)
#define HOST_FALLBACK (-2)

/* A map kind has these in its low byte, and above that log2 (alignment).  */
#define MAP_FIRSTPRIVATE 12
#define MAP_ATTACH 80

/* A launch argument.  Its value is in its high bits, or in the next word.  */
#define ARGUMENT_DEVICE_TYPE 0x7f
#define ARGUMENT_VALUE_FOLLOWS 0x80
#define ARGUMENT_ID 0xff00
#define ARGUMENT_THREAD_LIMIT 0x200
#define ARGUMENT_VALUE_SHIFT 16

/* A target construct as the compiler describes it.  */
struct construct
{
  unsigned thread_limit;
  size_t count;
  void **addresses;
  const size_t *sizes;
  const unsigned short *kinds;
};

/* One that owns its data.  The firstprivate copies follow.  */
struct region
{
  unsigned thread_limit;
  void *addresses[];
};

static void
check_device (int device)
{
  if (device != HOST_FALLBACK)
    gomp_is_host (device == NO_DEVICE_CLAUSE ? GOMP_DEFAULT_DEVICE : device);
}

static unsigned
find_thread_limit (void **arguments)
{
  while (arguments && *arguments)
    {
      intptr_t argument = (intptr_t)*arguments++;
      intptr_t value = argument & ARGUMENT_VALUE_FOLLOWS
                           ? (intptr_t)*arguments++
                           : argument >> ARGUMENT_VALUE_SHIFT;
      if ((argument & (ARGUMENT_ID | ARGUMENT_DEVICE_TYPE))
              == ARGUMENT_THREAD_LIMIT
          && value > 0)
        return value < INT_MAX ? value : INT_MAX;
    }
  return 0;
}

/* The alignment of the copy of item I, or 0 if it needs no copy.  An absent
   optional argument has no address.  */
static size_t
copy_alignment (const struct construct *construct, size_t i)
{
  unsigned kind = construct->kinds[i];
  return (kind & 0xff) == MAP_FIRSTPRIVATE && construct->addresses[i]
             ? (size_t)1 << (kind >> 8)
             : 0;
}

/* The size of CONSTRUCT's region.  */
static size_t
measure_region (const struct construct *construct, size_t *alignment)
{
  size_t size = sizeof (struct region) + construct->count * sizeof (void *);
  *alignment = __alignof__(struct region);
  for (size_t i = 0; i < construct->count; i++)
    {
      size_t needed = copy_alignment (construct, i);
      if (needed)
        size += (-size & (needed - 1)) + construct->sizes[i];
      if (needed > *alignment)
        *alignment = needed;
    }
  return size;
}

static void
build_region (void *to, void *from)
{
  struct region *region = to;
  const struct construct *construct = from;
  void **addresses = construct->addresses;
  region->thread_limit = construct->thread_limit;
  char *room = (char *)&region->addresses[construct->count];
  for (size_t i = 0; i < construct->count; i++)
    {
      size_t alignment = copy_alignment (construct, i);
      if (alignment)
        {
          room += -(uintptr_t)room & (alignment - 1);
          addresses[i] = memmove (room, addresses[i], construct->sizes[i]);
          room += construct->sizes[i];
        }
      /* Point the copy of a Fortran array's descriptor to that of its data.
         The item is the address of the descriptor's slot in ADDRESSES.  */
      else if ((construct->kinds[i] & 0xff) == MAP_ATTACH && i > 0
               && copy_alignment (construct, i - 1))
        memcpy (*(char **)addresses[i] + construct->sizes[i],
                &addresses[i - 1], sizeof (void *));
      region->addresses[i] = addresses[i];
    }
}

static void
enter_target_region (void *data)
{
  struct region *region = data;
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_run_target_region (self, self->task->fn, region->addresses,
                          region->thread_limit);
}

/* The task's FN is the program's, for a debugger to show, but must run in a
   region of its own.  */
static void
run_target_task (struct gomp_thread *self, struct gomp_task *task)
{
  gomp_execute (self, task, enter_target_region);
}

EXPORT void
GOMP_target_ext (int device, void (*fn) (void *), size_t count,
                 void **addresses, size_t *sizes, unsigned short *kinds,
                 unsigned flags, void **depend, void **arguments)
{
  check_device (device);
  struct construct construct
      = { find_thread_limit (arguments), count, addresses, sizes, kinds };
  struct gomp_task_spec spec = { .fn = fn,
                                 .runner = run_target_task,
                                 .data = &construct,
                                 .copy = build_region,
                                 .depend = depend,
                                 .flags = GOMP_TASK_TARGET };
  spec.size = measure_region (&construct, &spec.alignment);

  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  if (flags & GOMP_DEVICE_NOWAIT)
    {
      gomp_create_task (self, &spec);
      return;
    }
  /* Firstprivate values are those from before the wait.  */
  _Alignas(max_align_t) char small[256];
  bool fits
      = spec.size <= sizeof small && spec.alignment <= _Alignof(max_align_t);
  struct region *region
      = fits ? (void *)small
             : gomp_allocate_aligned (spec.size, spec.alignment);
  build_region (region, &construct);
  gomp_pass_dependences (self, depend, false);
  gomp_run_target_region (self, fn, region->addresses, region->thread_limit);
  if (!fits)
    free (region);
}

EXPORT void
GOMP_target_update_ext (int device, size_t count UNUSED,
                        void **addresses UNUSED, size_t *sizes UNUSED,
                        unsigned short *kinds UNUSED, unsigned flags,
                        void **depend)
{
  check_device (device);
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_pass_dependences (self, depend, flags & GOMP_DEVICE_NOWAIT);
}

EXPORT_ALIAS (GOMP_target_enter_exit_data, GOMP_target_update_ext);

EXPORT void
GOMP_target_data_ext (int device, size_t count UNUSED, void **addresses UNUSED,
                      size_t *sizes UNUSED, unsigned short *kinds UNUSED)
{
  check_device (device);
}

EXPORT void
GOMP_target_end_data (void)
{
}

/* A function has one address.  */
EXPORT void *
GOMP_target_map_indirect_ptr (void *function)
{
  return function;
}

/* The entry points of GCC 4.9 and 5, which have no firstprivate.  */

EXPORT void
GOMP_target (int device, void (*fn) (void *), const void *table UNUSED,
             size_t count UNUSED, void **addresses, size_t *sizes UNUSED,
             unsigned char *kinds UNUSED)
{
  check_device (device);
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_run_target_region (self, fn, addresses, 0);
}

EXPORT void
GOMP_target_data (int device, const void *table UNUSED, size_t count UNUSED,
                  void **addresses UNUSED, size_t *sizes UNUSED,
                  unsigned char *kinds UNUSED)
{
  check_device (device);
}

EXPORT_ALIAS (GOMP_target_update, GOMP_target_data);

/* Device code is never loaded: the program also has each region for the host.
 */

EXPORT void
GOMP_offload_register (const void *table UNUSED, int type UNUSED,
                       const void *image UNUSED)
{
}

EXPORT void
GOMP_offload_register_ver (unsigned version UNUSED, const void *table UNUSED,
                           int type UNUSED, const void *image UNUSED)
{
}

EXPORT_ALIAS (GOMP_offload_unregister, GOMP_offload_register);
EXPORT_ALIAS (GOMP_offload_unregister_ver, GOMP_offload_register_ver);
