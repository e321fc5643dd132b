/* The symbols of a module.

   libdwfl chooses the table and decodes its entries, but that is too slow for
   all half million of a large library.  So where it can, a search first rules
   out nearly all of them by the raw table.  */

#include "process/files/symbols.h"

#include "process/files/exports.h"

struct symbols
{
  int count;
  /* The rest is 0 unless the symbols are those of one 64-bit section.  */
  const Elf64_Sym *raw;
  const Elf_Data *names;
  Dwarf_Addr bias;
};

static void
find_raw_table (struct module *module, struct symbols *symbols)
{
  GElf_Sym symbol;
  GElf_Addr address;
  GElf_Shdr header;
  Elf *elf = NULL;
  dwfl_module_getsym_info (module->dwfl, symbols->count - 1, &symbol, &address,
                           NULL, &elf, &symbols->bias);
  /* The old ABI of ppc64 gives a function the address of its descriptor.  */
  if (gelf_getclass (elf) != ELFCLASS64
      || (module->process->machine == EM_PPC64 && module->process->big_endian))
    return;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    {
      if (!gelf_getshdr (section, &header)
          || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
        continue;
      const Elf_Data *data = elf_getdata (section, NULL);
      const Elf_Data *names
          = elf_getdata (elf_getscn (elf, header.sh_link), NULL);
      if (data && names && names->d_buf
          && data->d_size == symbols->count * sizeof *symbols->raw)
        {
          symbols->raw = data->d_buf;
          symbols->names = names;
        }
    }
}

static const struct symbols *
symbols_of (struct module *module)
{
  if (!module->symbols)
    {
      module->symbols = NEW (&module->process->arena, struct symbols);
      module->symbols->count = dwfl_module_getsymtab (module->dwfl);
      if (module->symbols->count > 1)
        find_raw_table (module, module->symbols);
    }
  return module->symbols;
}

struct symbol
{
  const char *name; /* It may end in "@VERSION".  */
  uint64_t address, size;
  int strength; /* Of its binding.  */
};

/* Return false unless symbol INDEX names code or data in the module.  */
static bool
get_symbol (struct module *module, int index, struct symbol *result)
{
  GElf_Sym symbol;
  GElf_Word section;
  result->name = dwfl_module_getsym_info (
      module->dwfl, index, &symbol, &result->address, &section, NULL, NULL);
  if (!result->name || !*result->name || section == SHN_UNDEF)
    return false;
  int type = GELF_ST_TYPE (symbol.st_info),
      binding = GELF_ST_BIND (symbol.st_info);
  result->size = symbol.st_size;
  result->strength = binding == STB_LOCAL ? 0 : binding == STB_WEAK ? 1 : 2;
  return type != STT_SECTION && type != STT_FILE && type != STT_TLS;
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
  if (symbols->names
      && !memmem (symbols->names->d_buf, symbols->names->d_size, name, length))
    return false;
  /* The global ones come last.  */
  struct symbol symbol;
  for (int i = symbols->count; --i > 0;)
    if (get_symbol (module, i, &symbol) && starts_with (symbol.name, name)
        && (!symbol.name[length] || symbol.name[length] == '@'))
      {
        *address = symbol.address;
        return true;
      }
  return false;
}

/* Whether A is a better name than B for an address that lies in both.  */
static bool
is_better (const struct symbol *a, const struct symbol *b)
{
  return a->address != b->address ? a->address > b->address
                                  : a->strength > b->strength;
}

/* In a stripped file, the nearest symbol is no guide unless it has ADDRESS. */
const char *
symbol_at (struct module *module, uint64_t address, uint64_t *offset)
{
  const struct symbols *symbols = symbols_of (module);
  const Elf64_Sym *raw = symbols->raw;
  struct symbol symbol, best = { 0 };
  for (int i = 1; i < symbols->count; i++)
    if ((!raw || address - symbols->bias - raw[i].st_value < raw[i].st_size)
        && get_symbol (module, i, &symbol)
        && address - symbol.address < symbol.size
        && (!best.name || is_better (&symbol, &best)))
      best = symbol;
  if (!best.name)
    return NULL;
  *offset = address - best.address;
  return FORMAT (module->process, "%.*s", (int)strcspn (best.name, "@"),
                 best.name);
}
