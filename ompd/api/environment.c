/* The runtime's environment variables, as of its start.  */

#include <string.h>

#include "handle.h"

ompd_rc_t
ompd_get_display_control_vars (ompd_address_space_handle_t *handle,
                               const char *const **control_vars)
{
  CHECK_CALL (handle, control_vars);
  SCOPED_TEXT struct text text = { 0 };
  REQUIRE (handle->reader->get_control_vars, ompd_rc_unavailable);
  TRY (ASK (handle, get_control_vars, &text));
  TRY (text.failure);
  const char *lines = text.bytes;
  size_t length = text.length, count = 0;
  REQUIRE (length != 0, ompd_rc_unavailable);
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
