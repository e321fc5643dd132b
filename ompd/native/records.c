/* Reading the variables and ICVs that the descriptor names.  */

#include <string.h>

#include "records.h"

ompd_rc_t
read_path (const space_t *space, enum icv_path which, ompd_addr_t home,
           uint64_t *value)
{
  const struct target *target = &space->target;
  const struct path *path = &space->native->paths[which];
  REQUIRE (path->width != 0, ompd_rc_unavailable);
  ompd_addr_t base = home;
  for (int i = 0; i < path->pointers; i++)
    TRY (read_integer (target, base + path->offsets[i], target->pointer_size,
                       &base));
  return read_integer (target, base + path->offsets[path->pointers],
                       path->width, value);
}

ompd_rc_t
load_roots (space_t *space, struct roots_record *roots)
{
  const struct target *target = &space->target;
  TRY (read_roots (target, space->native->variables[VARIABLE_roots], roots));
  if (roots->stamp != space->native->cache.stamp)
    {
      memset (&space->native->cache, 0, sizeof space->native->cache);
      space->native->cache.stamp = roots->stamp;
    }
  return ompd_rc_ok;
}

ompd_rc_t
load_settings (const space_t *space, struct settings_record *settings)
{
  const struct target *target = &space->target;
  return read_settings (target, space->native->variables[VARIABLE_settings],
                        settings);
}
