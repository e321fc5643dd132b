/* The symbols that a loaded file takes from others.  */

#include "inspect/stacks/imports.h"

#include <elf.h>

/* These bound the work on a damaged file.  */
#define MAX_DYNAMIC_ENTRIES 4096
#define MAX_RELOCATIONS (1 << 20)
#define MAX_NAME_LENGTH 1024

/* FIELD of the structure Elf32_TYPE or Elf64_TYPE at ADDRESS, or else 0.  */
#define READ_FIELD(target, address, type, field)                              \
  ((target)->pointer_size == 8                                                \
       ? integer_at (target, (address) + offsetof (Elf64_##type, field),      \
                     sizeof ((Elf64_##type *)0)->field)                       \
       : integer_at (target, (address) + offsetof (Elf32_##type, field),      \
                     sizeof ((Elf32_##type *)0)->field))
#define SIZE_OF(target, type)                                                 \
  ((target)->pointer_size == 8 ? sizeof (Elf64_##type) : sizeof (Elf32_##type))

struct dynamic
{
  uint64_t bias; /* From the addresses in the file to those in memory.  */
  uint64_t values[DT_JMPREL + 1];
  uint64_t relative_count; /* Of the first relocations, which have no name.  */
};

static uint64_t
integer_at (struct inspect_target *target, uint64_t address, int size)
{
  uint64_t value = 0;
  read_integer (target, address, size, &value);
  return value;
}

const struct loaded_file *
file_at (struct inspect_target *target, uint64_t address)
{
  const struct list *files = loaded_files (target);
  FOR_EACH (const struct loaded_file, file, *files)
    if (address >= file->start && address < file->end)
      return file;
  return NULL;
}

static struct dynamic
read_dynamic (struct inspect_target *target, const struct loaded_file *file)
{
  struct dynamic dynamic = { .bias = file->bias };
  uint64_t entry = 0;
  uint64_t header
      = file->start + READ_FIELD (target, file->start, Ehdr, e_phoff);
  for (uint64_t count = READ_FIELD (target, file->start, Ehdr, e_phnum); count;
       count--, header += SIZE_OF (target, Phdr))
    {
      if (READ_FIELD (target, header, Phdr, p_type) == PT_DYNAMIC)
        entry = READ_FIELD (target, header, Phdr, p_vaddr);
    }

  for (int i = 0; entry && i < MAX_DYNAMIC_ENTRIES; i++)
    {
      uint64_t at = dynamic.bias + entry + i * SIZE_OF (target, Dyn);
      uint64_t tag = READ_FIELD (target, at, Dyn, d_tag);
      uint64_t value = READ_FIELD (target, at, Dyn, d_un);
      if (tag == DT_NULL)
        break;
      if (tag < LENGTH (dynamic.values))
        dynamic.values[tag] = value;
      if (tag == DT_RELCOUNT || tag == DT_RELACOUNT)
        dynamic.relative_count = value;
    }
  return dynamic;
}

/* glibc relocates these entries in place on most CPUs, and musl never.  */
static uint64_t
table_address (const struct dynamic *dynamic, int tag)
{
  uint64_t value = dynamic->values[tag];
  return value && value < dynamic->bias ? value + dynamic->bias : value;
}

uint64_t
offset_table_of (struct inspect_target *target, const struct loaded_file *file)
{
  struct dynamic dynamic = read_dynamic (target, file);
  return table_address (&dynamic, DT_PLTGOT);
}

/* Return the number of the symbol for SLOT, or 0.  Search the relocations from
   number FIRST on in the table TAG, which has as many bytes as SIZE_TAG says.
 */
static uint64_t
find_relocation (struct inspect_target *target, const struct dynamic *dynamic,
                 int tag, int size_tag, uint64_t first, uint64_t slot)
{
  bool has_addends
      = tag == DT_RELA
        || (tag == DT_JMPREL && dynamic->values[DT_PLTREL] == DT_RELA);
  size_t size = has_addends ? SIZE_OF (target, Rela) : SIZE_OF (target, Rel);
  uint64_t count = dynamic->values[size_tag] / size;
  for (uint64_t i = first; i < count && i - first < MAX_RELOCATIONS; i++)
    {
      uint64_t at = table_address (dynamic, tag) + i * size, offset;
      if (!read_pointer (target, at, &offset))
        break;
      if (offset + dynamic->bias != slot)
        continue;
      uint64_t info = READ_FIELD (target, at, Rel, r_info);
      return target->pointer_size == 8 ? ELF64_R_SYM (info)
                                       : ELF32_R_SYM (info);
    }
  return 0;
}

const char *
import_at (struct inspect_target *target, const struct loaded_file *file,
           uint64_t slot)
{
  struct dynamic dynamic = read_dynamic (target, file);
  uint64_t number
      = find_relocation (target, &dynamic, DT_JMPREL, DT_PLTRELSZ, 0, slot);
  if (!number)
    number = find_relocation (target, &dynamic, DT_RELA, DT_RELASZ,
                              dynamic.relative_count, slot);
  if (!number)
    number = find_relocation (target, &dynamic, DT_REL, DT_RELSZ,
                              dynamic.relative_count, slot);
  if (!number)
    return NULL;

  uint64_t symbol
      = table_address (&dynamic, DT_SYMTAB) + number * SIZE_OF (target, Sym);
  uint64_t address = table_address (&dynamic, DT_STRTAB)
                     + READ_FIELD (target, symbol, Sym, st_name);
  char name[MAX_NAME_LENGTH];
  for (size_t i = 0;
       i < sizeof name && read_target (target, address + i, &name[i], 1); i++)
    if (!name[i])
      return i ? intern (target, name) : NULL;
  return NULL;
}
