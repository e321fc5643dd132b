/* Starting and ending the library, and allocating through the tool.  */

#include <config.h>

#include <string.h>

#include "library.h"

/* Tools choose their interface by this number, and know no later one.  The
   later ones changed nothing that they use.  */
#define API_VERSION 201811

ompd_callbacks_t tool;

ompd_rc_t
ompd_get_api_version (ompd_word_t *version)
{
  REQUIRE (version, ompd_rc_bad_input);
  *version = API_VERSION;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_version_string (const char **string)
{
  REQUIRE (string, ompd_rc_bad_input);
  *string = "libgompd " PACKAGE_VERSION;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_initialize (ompd_word_t api_version, const ompd_callbacks_t *callbacks)
{
  REQUIRE (callbacks, ompd_rc_bad_input);
  REQUIRE (api_version == API_VERSION || api_version == 202011
               || api_version == 202111 || api_version == 202411,
           ompd_rc_unsupported);
  REQUIRE (callbacks->alloc_memory && callbacks->free_memory
               && callbacks->sizeof_type && callbacks->symbol_addr_lookup
               && callbacks->read_memory && callbacks->device_to_host,
           ompd_rc_bad_input);
  tool = *callbacks;
  return ompd_rc_ok;
}

ompd_rc_t
ompd_finalize (void)
{
  REQUIRE (tool.read_memory, ompd_rc_unsupported);
  tool = (ompd_callbacks_t){ 0 };
  return ompd_rc_ok;
}

ompd_rc_t
callback_result (ompd_rc_t rc, ompd_rc_t failure)
{
  return rc == ompd_rc_ok || rc == ompd_rc_stale_handle ? rc : failure;
}

ompd_rc_t
allocate (size_t size, void *result)
{
  void *block = NULL;
  TRY (callback_result (tool.alloc_memory (size, &block), ompd_rc_nomem));
  /* Some tools report success whatever malloc returned.  */
  REQUIRE (block, ompd_rc_nomem);
  memcpy (result, &block, sizeof block);
  return ompd_rc_ok;
}

ompd_rc_t
duplicate (const void *data, size_t size, void *result)
{
  void *block;
  TRY (allocate (size, &block));
  memcpy (block, data, size);
  memcpy (result, &block, sizeof block);
  return ompd_rc_ok;
}

ompd_rc_t
duplicate_string (const char *text, const char **result)
{
  return duplicate (text, strlen (text) + 1, result);
}

void
release (void *block)
{
  if (block)
    tool.free_memory (block);
}

void
release_variable (void *pointer_to_block)
{
  void *block;
  memcpy (&block, pointer_to_block, sizeof block);
  release (block);
}
