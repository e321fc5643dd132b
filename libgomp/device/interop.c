/* Interoperability.  The host has no foreign runtime to offer, so every object
   is omp_interop_none.  */

#include "device/interop.h"
#include "base/self.h"
#include "device/device.h"
#include "records.h"
#include "team/thread.h"

/* Of omp_interop_rc_t.  */
enum
{
  RC_NO_VALUE = 1,
  RC_EMPTY = -1,
  RC_OUT_OF_RANGE = -2
};

/* From omp_ipr_fr_id, which is -1, downwards.  */
static const char *const property_names[]
    = { "fr_id",    "fr_name", "vendor",         "vendor_name", "device_num",
        "platform", "device",  "device_context", "targetsync" };

/* From RC_NO_VALUE downwards.  */
static const char *const code_descriptions[]
    = { "no meaningful value available",
        "successful",
        "provided interoperability object is equal to omp_interop_none",
        "property ID is out of range",
        "property type is integer; use omp_get_interop_int",
        "property type is pointer; use omp_get_interop_ptr",
        "property type is string; use omp_get_interop_str" };

EXPORT void
GOMP_interop (int device, int init_count, uintptr_t **init,
              const int *types UNUSED, const char **preferences UNUSED,
              int use_count UNUSED, uintptr_t *use UNUSED, int destroy_count,
              uintptr_t **destroy, unsigned flags, void **depend)
{
  if (init_count > 0)
    gomp_is_host (device);
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  gomp_pass_dependences (self, depend, flags & GOMP_DEVICE_NOWAIT);
  for (int i = 0; i < init_count; i++)
    *init[i] = 0;
  for (int i = 0; i < destroy_count; i++)
    *destroy[i] = 0;
}

/* Those beyond the standard ones.  */
EXPORT int
omp_get_num_interop_properties (uintptr_t object UNUSED)
{
  return 0;
}

const char *
omp_get_interop_name (uintptr_t object UNUSED, int property)
{
  unsigned index = -1 - property;
  return index < COUNT_OF (property_names) ? property_names[index] : NULL;
}

const char *
omp_get_interop_type_desc (uintptr_t object UNUSED, int property UNUSED)
{
  return NULL;
}

const char *
omp_get_interop_rc_desc (uintptr_t object UNUSED, int code)
{
  unsigned index = RC_NO_VALUE - (unsigned)code;
  return index < COUNT_OF (code_descriptions) ? code_descriptions[index]
                                              : NULL;
}

EXPORT void *
omp_get_interop_ptr (uintptr_t object, int property, int *code)
{
  if (code)
    *code
        = omp_get_interop_name (object, property) ? RC_EMPTY : RC_OUT_OF_RANGE;
  return NULL;
}

EXPORT intptr_t
omp_get_interop_int (uintptr_t object, int property, int *code)
{
  return (intptr_t)omp_get_interop_ptr (object, property, code);
}

const char *
omp_get_interop_str (uintptr_t object, int property, int *code)
{
  return omp_get_interop_ptr (object, property, code);
}
