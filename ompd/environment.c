/* The runtime's environment variables, as of its start.  */

#include <string.h>

#include "space.h"

ompd_rc_t
ompd_get_display_control_vars (ompd_address_space_handle_t *handle,
                               const char *const **control_vars)
{
  CHECK_CALL (handle, control_vars);
  struct settings_record settings;
  TRY (load_settings (handle, &settings));
  REQUIRE (settings.control_vars && settings.control_vars_length,
           ompd_rc_unavailable);
  EXPECT (settings.control_vars_length <= MAX_TEXT_LENGTH);

  size_t length = settings.control_vars_length, count = 0;
  SCOPED char *lines = NULL;
  TRY (allocate (length, &lines));
  TRY (read_bytes (&handle->target, settings.control_vars, length, lines));
  EXPECT (lines[length - 1] == '\0');
  for (size_t i = 0; i < length; i += strlen (lines + i) + 1, count++)
    EXPECT (strchr (lines + i, '='));

  /* One block holds the vector and then its strings.  */
  const char **vector;
  TRY (allocate ((count + 1) * sizeof *vector + length, &vector));
  const char *line = memcpy (vector + count + 1, lines, length);
  for (size_t i = 0; i < count; i++, line += strlen (line) + 1)
    vector[i] = line;
  vector[count] = NULL;
  *control_vars = vector;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_rel_display_control_vars (const char *const **control_vars)
{
  CHECK_CALL (true, control_vars && *control_vars);
  TRY (release_handle ((void *)*control_vars));
  *control_vars = NULL;
  return ompd_rc_ok;
}
