/* Starting and ending the library.  */

#include <config.h>

#include "ompd/tool.h"

/* Tools choose their interface by this number, and know no later one.  The
   later ones changed nothing that they use.  */
#define API_VERSION 201811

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
