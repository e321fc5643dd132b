/* The symbols of a module.  */

#include "process/symbols.h"

#include "process/exports.h"

struct symbol
{
  uint64_t address;
  const char *name; /* It may end in "@VERSION".  */
  uint32_t size;
  uint8_t strength; /* Of its binding.  */
};

/* libdwfl decodes every symbol again for each question.  */
struct symbols
{
  struct symbol *items;
  size_t count;
};

static const struct symbols *
symbols_of (struct module *module)
{
  if (module->symbols)
    return module->symbols;
  struct arena *arena = &module->process->arena;
  struct symbols *symbols = module->symbols = NEW (arena, struct symbols);
  int count = dwfl_module_getsymtab (module->dwfl);
  if (count > 0)
    symbols->items = NEW_ARRAY (arena, struct symbol, count);
  for (int i = 1; i < count; i++)
    {
      GElf_Sym symbol;
      GElf_Addr address;
      GElf_Word section;
      const char *name = dwfl_module_getsym_info (
          module->dwfl, i, &symbol, &address, &section, NULL, NULL);
      if (!name || section == SHN_UNDEF)
        continue;
      int type = GELF_ST_TYPE (symbol.st_info),
          binding = GELF_ST_BIND (symbol.st_info);
      if (type != STT_SECTION && type != STT_FILE && type != STT_TLS)
        symbols->items[symbols->count++]
            = (struct symbol){ address, name,
                               symbol.st_size < UINT32_MAX ? symbol.st_size
                                                           : UINT32_MAX,
                               binding == STB_LOCAL  ? 0
                               : binding == STB_WEAK ? 1
                                                     : 2 };
    }
  return symbols;
}

bool
find_in_module (struct module *module, const char *name, uint64_t *address)
{
  if (find_export (module, name, address))
    return true;
  /* A program exports little, and linking a runtime into a library can make
     its symbols local.  */
  if (!module->is_program && has_hash_table (module)
      && !may_contain_runtime (module))
    return false;
  const struct symbols *symbols = symbols_of (module);
  size_t length = strlen (name);
  /* The global ones come last.  */
  for (size_t i = symbols->count; i--;)
    {
      const struct symbol *symbol = &symbols->items[i];
      if (*symbol->name == *name && strncmp (symbol->name, name, length) == 0
          && (!symbol->name[length] || symbol->name[length] == '@'))
        {
          *address = symbol->address;
          return true;
        }
    }
  return false;
}

/* Whether A is a better name than B, which may be null, for an address that
   lies in both.  */
static bool
is_better (const struct symbol *a, const struct symbol *b)
{
  return !b || a->address > b->address
         || (a->address == b->address && a->strength > b->strength);
}

const char *
symbol_at (struct module *module, uint64_t address, uint64_t *offset)
{
  /* Sorting would take as long as some hundred of these searches.  In a
     stripped file, the nearest symbol is no guide unless it has ADDRESS.  */
  const struct symbols *symbols = symbols_of (module);
  const struct symbol *best = NULL;
  for (size_t i = 0; i < symbols->count; i++)
    {
      const struct symbol *symbol = &symbols->items[i];
      if (address - symbol->address < symbol->size && *symbol->name
          && is_better (symbol, best))
        best = symbol;
    }
  if (!best)
    return NULL;
  *offset = address - best->address;
  return FORMAT (module->process, "%.*s", (int)strcspn (best->name, "@"),
                 best->name);
}
