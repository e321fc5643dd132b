/* Address spaces, and what all handles have in common.  */

#include <string.h>

#include "space.h"
#include "text.h"

static ompd_rc_t
find_descriptor (ompd_address_space_context_t *context, ompd_addr_t *result)
{
  /* The descriptor has the sizes, but this lets the tool reject CONTEXT.  */
  ompd_device_type_sizes_t sizes;
  TRY (callback_result (tool.sizeof_type (context, &sizes),
                        ompd_rc_callback_error));

  ompd_address_t found = { 0 };
  TRY (callback_result (
      tool.symbol_addr_lookup (context, NULL, DESCRIPTOR_SYMBOL, &found, NULL),
      ompd_rc_incompatible));
  /* Some tools report a missing symbol as found at -1.  */
  REQUIRE (found.address != 0 && found.address != UINT64_MAX,
           ompd_rc_incompatible);
  *result = found.address;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_process_initialize (ompd_address_space_context_t *context,
                         ompd_address_space_handle_t **handle)
{
  CHECK_CALL (true, context && handle);
  ompd_addr_t descriptor;
  TRY (find_descriptor (context, &descriptor));

  SCOPED space_t *space = NULL;
  TRY (allocate (sizeof *space, &space));
  memset (space, 0, sizeof *space);
  space->scope = ompd_scope_address_space;
  space->target.context = context;
  TRY (load_descriptor (&space->target, descriptor));
  *handle = space;
  space = NULL;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_device_initialize (ompd_address_space_handle_t *host,
                        ompd_address_space_context_t *device_context,
                        ompd_device_t kind, ompd_size_t sizeof_id, void *id,
                        ompd_address_space_handle_t **device)
{
  (void)kind;
  CHECK_CALL (host, device_context && (id || !sizeof_id) && device);
  return ompd_rc_unsupported;
}

ompd_rc_t
ompd_rel_address_space_handle (ompd_address_space_handle_t *handle)
{
  CHECK_CALL (handle, true);
  forget_searches (handle);
  return release_handle (handle);
}

ompd_rc_t
ompd_get_omp_version (ompd_address_space_handle_t *handle,
                      ompd_word_t *omp_version)
{
  CHECK_CALL (handle, omp_version);
  *omp_version = handle->target.openmp_version;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_omp_version_string (ompd_address_space_handle_t *handle,
                             const char **string)
{
  CHECK_CALL (handle, string);
  SCOPED_TEXT struct text text = { 0 };
  append_string (&text, "gompd's runtime for OpenMP ");
  append_number (&text, handle->target.openmp_version);
  return finish_text (&text, string);
}

ompd_rc_t
ompd_get_tool_data (void *handle, ompd_scope_t scope, ompd_word_t *value,
                    ompd_address_t *ptr)
{
  (void)scope;
  CHECK_CALL (handle, value && ptr);
  return ompd_rc_unsupported;
}

ompd_rc_t
gompd_get_process_info (ompd_address_space_handle_t *space,
                        gompd_process_info_t *info)
{
  CHECK_CALL (space, info);
  const struct target *target = &space->target;
  *info = (gompd_process_info_t){
    .layout_version = target->layout_version,
    .pointer_size = target->pointer_size,
    .big_endian = target->big_endian,
    .critical_mutex = target->variables[VARIABLE_critical_mutex],
    .atomic_mutex = target->variables[VARIABLE_atomic_mutex],
    .bridge_pc = target->variables[VARIABLE_unwind_bridge] + 1,
  };
  return ompd_rc_ok;
}

ompd_rc_t
gompd_set_debug_enabled (ompd_address_space_handle_t *space, bool enabled)
{
  CHECK_CALL (space, true);
  REQUIRE (tool.write_memory, ompd_rc_unsupported);
  /* A single byte needs no conversion.  */
  uint8_t value = enabled;
  ompd_address_t to
      = { ompd_segment_none, space->target.variables[VARIABLE_enabled] };
  return callback_result (
      tool.write_memory (space->target.context, NULL, &to, 1, &value),
      ompd_rc_device_write_error);
}

ompd_rc_t
load_roots (space_t *space, struct roots_record *roots)
{
  const struct target *target = &space->target;
  TRY (read_roots (target, target->variables[VARIABLE_roots], roots));
  if (roots->stamp != space->memo.stamp)
    {
      memset (&space->memo, 0, sizeof space->memo);
      space->memo.stamp = roots->stamp;
    }
  return ompd_rc_ok;
}

ompd_rc_t
load_settings (const space_t *space, struct settings_record *settings)
{
  const struct target *target = &space->target;
  return read_settings (target, target->variables[VARIABLE_settings],
                        settings);
}

static int
order (uint64_t first, uint64_t second)
{
  return (first > second) - (first < second);
}

ompd_rc_t
compare_handles (const struct handle *first_handle, struct identity first,
                 const struct handle *second_handle, struct identity second,
                 int *result)
{
  *result = order ((uintptr_t)first_handle->space,
                   (uintptr_t)second_handle->space);
  if (*result == 0)
    *result = order (first.address, second.address);
  if (*result == 0)
    *result = order (first.generation, second.generation);
  return ompd_rc_ok;
}

ompd_rc_t
release_handle (void *handle)
{
  CHECK_CALL (handle, true);
  return callback_result (tool.free_memory (handle), ompd_rc_callback_error);
}
