/* The symbols of a module.  */

#include "process/symbols.h"

bool
find_in_module (struct module *module, const char *name, uint64_t *address)
{
  /* Linking the runtime statically can make its symbols local.  */
  for (int i = dwfl_module_getsymtab (module->dwfl); --i > 0;)
    {
      GElf_Sym symbol;
      GElf_Addr value;
      GElf_Word section;
      const char *found = dwfl_module_getsym_info (
          module->dwfl, i, &symbol, &value, &section, NULL, NULL);
      if (section != SHN_UNDEF && starts_with (found, name)
          && (!found[strlen (name)] || found[strlen (name)] == '@'))
        {
          *address = value;
          return true;
        }
    }
  return false;
}

const char *
symbol_at (struct module *module, uint64_t address, uint64_t *offset)
{
  GElf_Sym symbol;
  const char *name = dwfl_module_addrinfo (module->dwfl, address, offset,
                                           &symbol, NULL, NULL, NULL);
  /* In a stripped file, the nearest label is no guide.  */
  if (!name || *offset >= symbol.st_size)
    return NULL;
  return FORMAT (module->process, "%.*s", (int)strcspn (name, "@"), name);
}
