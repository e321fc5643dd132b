/* Address spaces: choosing the reader of a target's runtime.  */

#include "handle.h"
#include "ompd/native/reader.h"
#include "ompd/stock/reader.h"

/* In the order in which they are tried.  */
static const struct reader *const readers[]
    = { &native_reader, &stock_reader };

static ompd_rc_t
open_space (ompd_address_space_context_t *context, const char *file,
            const struct reader *reader, space_t **result, const char **reason)
{
  space_t empty = { .scope = ompd_scope_address_space,
                    .reader = reader,
                    .target = { .context = context, .file = file } };
  space_t *space;
  TRY (duplicate (&empty, sizeof empty, &space));
  ompd_rc_t rc = reader->open (space);
  *reason = space->refusal;
  if (rc == ompd_rc_ok)
    *result = space;
  else
    ompd_rel_address_space_handle (space);
  return rc;
}

ompd_rc_t
gompd_open_runtime (ompd_address_space_context_t *context, const char *file,
                    ompd_address_space_handle_t **space, const char **reason)
{
  CHECK_CALL (true, context && space && reason);
  /* The readers find the sizes themselves, but this lets the tool reject
     CONTEXT.  */
  ompd_device_type_sizes_t sizes;
  TRY (callback_result (tool.sizeof_type (context, &sizes),
                        ompd_rc_callback_error));

  ompd_rc_t rc = ompd_rc_incompatible;
  for (size_t i = 0; i < COUNT_OF (readers) && rc == ompd_rc_incompatible; i++)
    rc = open_space (context, file, readers[i], space, reason);
  return rc;
}

ompd_rc_t
ompd_process_initialize (ompd_address_space_context_t *context,
                         ompd_address_space_handle_t **handle)
{
  const char *reason;
  return gompd_open_runtime (context, NULL, handle, &reason);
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
  handle->reader->close (handle);
  return release_handle (handle);
}

ompd_rc_t
ompd_get_omp_version (ompd_address_space_handle_t *handle,
                      ompd_word_t *omp_version)
{
  CHECK_CALL (handle, omp_version);
  *omp_version = handle->openmp_version;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_omp_version_string (ompd_address_space_handle_t *handle,
                             const char **string)
{
  CHECK_CALL (handle, string);
  SCOPED_TEXT struct text text = { 0 };
  append_string (&text, handle->runtime_name);
  append_string (&text, " for OpenMP ");
  append_number (&text, handle->openmp_version);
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
gompd_begin_snapshot (ompd_address_space_handle_t *space)
{
  TRY (gompd_end_snapshot (space));
  space->in_snapshot = true;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_end_snapshot (ompd_address_space_handle_t *space)
{
  CHECK_CALL (space, true);
  space->in_snapshot = false;
  space->reader->end_snapshot (space);
  return ompd_rc_ok;
}

ompd_rc_t
gompd_supply_threads (ompd_address_space_handle_t *space,
                      const gompd_native_thread_t *threads, size_t count)
{
  CHECK_CALL (space, threads || !count);
  REQUIRE (space->reader->supply_threads, ompd_rc_unsupported);
  return ASK (space, supply_threads, threads, count);
}

ompd_rc_t
gompd_supply_position (ompd_address_space_handle_t *space, int64_t lwp,
                       const gompd_position_t *position)
{
  CHECK_CALL (space, position);
  REQUIRE (space->reader->supply_position, ompd_rc_unsupported);
  return ASK (space, supply_position, lwp, position);
}
