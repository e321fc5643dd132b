/* A module's dynamic symbols, read from memory as the dynamic loader does.

   libdwfl can only go through all symbols of a file.  A Python process may
   have a million in its libraries, most of which no stack ever enters.  */

#include "process/files/exports.h"

#include <stddef.h>

/* Bounds for damaged tables.  */
#define MAX_DYNAMIC_ENTRIES 4096
#define MAX_FILTER_BYTES (1 << 22)
#define MAX_CHAIN 4096
#define MAX_IMPORTS 65536
#define MAX_NAME 128

struct exports
{
  uint64_t bias, symbols, strings;
  bool has_tls;
  VECTOR (uint64_t)
  needed; /* The names of libraries, as offsets in STRINGS.  */
  /* The parts of the GNU hash table; there are no buckets if it is missing. */
  uint64_t bucket_count, first_hashed, filter_words, filter_shift;
  uint64_t buckets, chains;
  char *filter; /* A copy.  */
  enum
  {
    UNDECIDED,
    NO,
    MAYBE
  } contains_runtime;
};

/* The integer of SIZE bytes at ADDRESS, or 0.  */
static uint64_t
integer_at (struct process *process, uint64_t address, int size)
{
  char bytes[sizeof (uint64_t)];
  return read_process (process, address, bytes, size)
             ? decode (process, bytes, size)
             : 0;
}

static void
read_hash_table (struct process *process, struct exports *table,
                 uint64_t address)
{
  uint32_t header[4];
  if (!read_process (process, address, header, sizeof header))
    return;
  table->first_hashed = decode (process, &header[1], 4);
  table->filter_words = decode (process, &header[2], 4);
  table->filter_shift = decode (process, &header[3], 4) % 32;
  uint64_t size = table->filter_words * process->word_size;
  if (!size || size > MAX_FILTER_BYTES)
    return;
  table->filter = arena_alloc (&process->arena, size);
  if (!read_process (process, address + sizeof header, table->filter, size))
    return;
  table->bucket_count = decode (process, &header[0], 4);
  table->buckets = address + sizeof header + size;
  table->chains = table->buckets + table->bucket_count * 4;
}

static void
read_dynamic_section (struct module *module, struct exports *table,
                      uint64_t address)
{
  struct process *process = module->process;
  uint64_t tag, value, hash = 0;
  for (int i = 0; i < MAX_DYNAMIC_ENTRIES && read_word (process, address, &tag)
                  && tag != DT_NULL
                  && read_word (process, address + process->word_size, &value);
       i++, address += 2 * process->word_size)
    {
      if (tag == DT_NEEDED)
        PUSH (&process->arena, table->needed, value);
      /* Only some loaders relocate these in place.  */
      if (value < module->start)
        value += table->bias;
      if (tag == DT_SYMTAB)
        table->symbols = value;
      else if (tag == DT_STRTAB)
        table->strings = value;
      else if (tag == DT_GNU_HASH)
        hash = value;
    }
  if (hash && table->symbols && table->strings)
    read_hash_table (process, table, hash);
}

static struct exports *
exports_of (struct module *module)
{
  if (module->exports)
    return module->exports;
  struct exports *table = module->exports
      = NEW (&module->process->arena, struct exports);
  struct first_page page;
  Elf *elf = open_first_page (module, &page, true);
  GElf_Phdr segment;
  uint64_t dynamic = 0;
  for (int i = 0; gelf_getphdr (elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD && segment.p_offset == 0)
      table->bias = module->start - segment.p_vaddr;
    else if (segment.p_type == PT_DYNAMIC)
      dynamic = segment.p_vaddr;
    else if (segment.p_type == PT_TLS)
      table->has_tls = true;
  elf_end (elf);
  if (dynamic)
    read_dynamic_section (module, table, table->bias + dynamic);
  return table;
}

bool
has_hash_table (struct module *module)
{
  return exports_of (module)->bucket_count;
}

/* Read symbol INDEX into SYMBOL, and the start of its name into NAME.  */
static bool
read_symbol (struct module *module, uint64_t index, GElf_Sym *symbol,
             char *name, size_t name_size)
{
  struct process *process = module->process;
  union
  {
    Elf32_Sym narrow;
    Elf64_Sym wide;
  } raw;
  bool wide = process->word_size == 8;
  size_t size = wide ? sizeof raw.wide : sizeof raw.narrow;
  if (!read_cached (process, module->exports->symbols + index * size, &raw,
                    size))
    return false;
#define FIELD(name)                                                           \
  (wide ? decode (process, &raw.wide.name, sizeof raw.wide.name)              \
        : decode (process, &raw.narrow.name, sizeof raw.narrow.name))
  *symbol = (GElf_Sym){ .st_name = FIELD (st_name),
                        .st_shndx = FIELD (st_shndx),
                        .st_value = FIELD (st_value) };
  read_string (process, module->exports->strings + symbol->st_name, name,
               name_size);
  return true;
}

/* The table's Bloom filter rules out most names.  */
static bool
may_be_exported (struct process *process, const struct exports *table,
                 uint32_t hash)
{
  unsigned bits = 8 * process->word_size;
  uint64_t index = hash / bits % table->filter_words;
  uint64_t word = decode (process, table->filter + index * process->word_size,
                          process->word_size);
  return (word >> hash % bits) & (word >> (hash >> table->filter_shift) % bits)
         & 1;
}

bool
find_export (struct module *module, const char *name, uint64_t *address)
{
  struct process *process = module->process;
  const struct exports *table = exports_of (module);
  uint32_t hash = elf_gnu_hash (name);
  if (!table->bucket_count || !may_be_exported (process, table, hash))
    return false;
  uint64_t index = integer_at (
      process, table->buckets + hash % table->bucket_count * 4, 4);
  /* A chain has the hashes of its symbols, with bit 0 set in the last.  */
  for (uint64_t end = index + MAX_CHAIN, entry = 0;
       index && index < end && !(entry & 1); index++)
    {
      GElf_Sym symbol;
      char found[MAX_NAME];
      entry = integer_at (
          process, table->chains + (index - table->first_hashed) * 4, 4);
      if ((entry ^ hash) <= 1
          && read_symbol (module, index, &symbol, found, sizeof found)
          && symbol.st_shndx != SHN_UNDEF && strcmp (found, name) == 0)
        {
          *address = table->bias + symbol.st_value;
          return true;
        }
    }
  return false;
}

static bool
needs_runtime (struct module *module)
{
  const struct exports *table = module->exports;
  char name[MAX_NAME];
  for (size_t i = 0; i < table->needed.count; i++)
    {
      read_string (module->process, table->strings + table->needed.items[i],
                   name, sizeof name);
      if (starts_with (name, "libgomp") || starts_with (name, "libomp.")
          || starts_with (name, "libiomp"))
        return true;
    }
  return false;
}

static bool
imports (struct module *module, const char *wanted)
{
  GElf_Sym symbol;
  char name[MAX_NAME];
  /* The imports come before the symbols that are hashed.  */
  for (uint64_t i = 1;
       i < module->exports->first_hashed && i < MAX_IMPORTS
       && read_symbol (module, i, &symbol, name, strlen (wanted) + 1);
       i++)
    if (strcmp (name, wanted) == 0)
      return true;
  return false;
}

/* Any OpenMP runtime has thread-local variables and obeys OMP_STACKSIZE, and a
   library with its own copy needs no other.  */
bool
may_contain_runtime (struct module *module)
{
  struct exports *table = exports_of (module);
  if (table->contains_runtime == UNDECIDED)
    table->contains_runtime
        = table->has_tls && !needs_runtime (module)
                  && imports (module, "pthread_attr_setstacksize")
              ? MAYBE
              : NO;
  return table->contains_runtime == MAYBE;
}
