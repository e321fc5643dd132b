/* The locks of libgfortran's I/O units.  A statement holds its unit's mutex
   from start to end, also while it evaluates its list.  */

#include "inspect/waits/system/fortran.h"

#include <inttypes.h>

/* How many bytes of a unit come before its mutex depends on the version.  */
#define MIN_MUTEX_OFFSET 96
#define MAX_MUTEX_OFFSET 320

static const char *
name_unit (struct inspect_target *target, const struct wait *wait)
{
  return SAY (target, "Fortran unit %" PRId32, (int32_t)wait->detail);
}

static const struct wait_kind unit
    = { "fortran_unit", "for a Fortran unit", .name_object = name_unit,
        "held by", .is_lock = true };

void
describe_fortran_unit (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  uint64_t caller = caller_of (waiter);
  const char *module = module_at (target, caller);
  if (!caller
      || !(starts_with (file_name (module), "libgfortran")
           || find_caller (waiter, "get_gfc_unit*") >= 0
           || find_caller (waiter, "gfortran*") >= 0))
    return;

  /* A unit starts with its number and a pointer to its stream, and a stream
     with a pointer to a table of libgfortran's functions.  Nothing between
     there and the mutex is like that.  */
  uint64_t word = target->pointer_size;
  for (uint64_t offset = MIN_MUTEX_OFFSET; offset <= MAX_MUTEX_OFFSET;
       offset += word)
    {
      uint64_t start = wait->object - offset;
      uint64_t table = pointer_at (target, pointer_at (target, start + word));
      uint64_t function = pointer_at (target, table);
      if (function != UNREADABLE && module_at (target, table) == module
          && module_at (target, function) == module)
        {
          wait->kind = &unit;
          wait->detail = int_at (target, start);
          return;
        }
    }
}
