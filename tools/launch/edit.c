/* Changing what the dynamic loader sees of an object.  Its tables are
   read-only, but its dynamic section is writable until it has been relocated.
   So we point that to edited copies, which last as long as the process.  */

#include "launch/edit.h"

#include <string.h>

#include "launch/variables.h"

/* No name that we bind is longer.  */
#define MAX_NAME 128

void
replace_table (const struct object *object, long tag, const void *table)
{
  find_entry (object, tag)->d_un.d_ptr
      = (uintptr_t)table - object->dynamic_base;
}

void *
copy_table (const struct object *object, long tag, size_t used, size_t extra)
{
  void *copy = map_memory (used + extra);
  if (copy)
    replace_table (object, tag, memcpy (copy, find_table (object, tag), used));
  return copy;
}

void
bind_imports (const struct object *user, const char *family,
              const struct object *provider, const char *prefix)
{
  elf_symbol *symbols = NULL;
  for (size_t i = 1, limit = import_limit (user); i < limit; i++)
    {
      const char *import = import_name (user, i);
      char name[MAX_NAME];
      if (!skip_prefix (import, family)
          || strlen (prefix) + strlen (import) >= sizeof name)
        continue;
      stpcpy (stpcpy (name, prefix), import);
      const elf_symbol *definition = find_definition (provider, name);
      if (definition && !symbols)
        symbols = copy_table (user, DT_SYMTAB,
                              symbol_count (user) * sizeof *symbols, 0);
      if (!definition || !symbols)
        continue;
      /* The loader does not search for a hidden symbol.  It adds the user's
         own base address to the value.  */
      symbols[i].st_other = STV_HIDDEN;
      symbols[i].st_shndx = definition->st_shndx;
      symbols[i].st_value = provider->base + definition->st_value - user->base;
    }
}
