/* The dynamic symbols of an ELF object.

   A file is checked as far as the dynamic loader checks it before it gives up
   with a message.  Its tables are then trusted, as the loader trusts them.  */

#include "launch/object.h"

#include <string.h>

typedef ElfW (Ehdr) elf_header;

/* The linker points this to our own ELF header.  */
extern const elf_header __ehdr_start __attribute__ ((visibility ("hidden")));

static const elf_header *
header (const struct object *object)
{
  return (const void *)object->file.bytes;
}

static const elf_segment *
segments (const struct object *object)
{
  return (const void *)(object->file.bytes + header (object)->e_phoff);
}

static const elf_segment *
segments_end (const struct object *object)
{
  return segments (object) + header (object)->e_phnum;
}

static bool
lies_in_file (const struct object *object, size_t offset, size_t size)
{
  return offset <= object->file.size && size <= object->file.size - offset;
}

static bool
is_loadable (const struct object *object)
{
  if (!lies_in_file (object, 0, sizeof __ehdr_start)
      || memcmp (object->file.bytes, &__ehdr_start, EI_OSABI) != 0
      || header (object)->e_machine != __ehdr_start.e_machine
      || !lies_in_file (object, header (object)->e_phoff,
                        header (object)->e_phnum * sizeof (elf_segment)))
    return false;
  for (const elf_segment *segment = segments (object);
       segment < segments_end (object); segment++)
    if (segment->p_filesz
        && !lies_in_file (object, segment->p_offset, segment->p_filesz))
      return false;
  return true;
}

static const void *
address_in_file (const struct object *object, uintptr_t address)
{
  for (const elf_segment *segment = segments (object);
       segment < segments_end (object); segment++)
    if (segment->p_type == PT_LOAD
        && address - segment->p_vaddr < segment->p_filesz)
      return object->file.bytes + segment->p_offset
             + (address - segment->p_vaddr);
  return NULL;
}

static void
find_symbols (struct object *object)
{
  object->strings = find_table (object, DT_STRTAB);
  object->symbols = find_table (object, DT_SYMTAB);
  if (!object->strings || !object->symbols)
    object->dynamic = NULL;
}

bool
open_object (const char *path, struct object *object)
{
  *object = (struct object){ 0 };
  if (!map_file (path, &object->file))
    return false;
  if (!is_loadable (object))
    {
      close_object (object);
      return false;
    }
  const elf_segment *dynamic = find_segment (object, PT_DYNAMIC);
  if (dynamic)
    object->dynamic = (void *)address_in_file (object, dynamic->p_vaddr);
  find_symbols (object);
  return true;
}

void
close_object (struct object *object)
{
  unmap_memory (object->file.bytes, object->file.size);
}

struct object
loaded_object (const struct link_map *map)
{
  struct object object = { .base = map->l_addr, .dynamic = map->l_ld };
  /* The loader relocates the dynamic section unless that is read-only, as in
     the vDSO and on RISC-V.  */
  const elf_dynamic *hash = find_entry (&object, DT_GNU_HASH);
  if (!hash)
    hash = find_entry (&object, DT_HASH);
  if (hash && hash->d_un.d_ptr < object.base)
    object.dynamic_base = object.base;
  find_symbols (&object);
  return object;
}

const elf_segment *
find_segment (const struct object *object, unsigned type)
{
  for (const elf_segment *segment = segments (object);
       segment < segments_end (object); segment++)
    if (segment->p_type == type)
      return segment;
  return NULL;
}

bool
file_contains (const struct mapped_file *file, const char *text)
{
  return memmem (file->bytes, file->size, text, strlen (text)) != NULL;
}

elf_dynamic *
find_entry (const struct object *object, long tag)
{
  for (elf_dynamic *entry = object->dynamic; entry && entry->d_tag; entry++)
    if (entry->d_tag == tag)
      return entry;
  return NULL;
}

const void *
find_table (const struct object *object, long tag)
{
  const elf_dynamic *entry = find_entry (object, tag);
  if (!entry)
    return NULL;
  if (object->file.bytes)
    return address_in_file (object, entry->d_un.d_ptr);
  bool never_relocated = tag == DT_VERNEED || tag == DT_VERDEF;
  return (
      const void *)(entry->d_un.d_ptr
                    + (never_relocated ? object->base : object->dynamic_base));
}

const char *
object_soname (const struct object *object)
{
  const elf_dynamic *entry = find_entry (object, DT_SONAME);
  return entry ? object->strings + entry->d_un.d_val : "";
}

const char *
version_name (const struct object *object, const elf_version *version)
{
  const ElfW (Verdaux) *name
      = (const void *)((const char *)version + version->vd_aux);
  return object->strings + name->vda_name;
}

/* Symbols.  */

/* The header of DT_GNU_HASH.  A Bloom filter, the buckets and the chains
   follow it.  The lowest bit of a word marks the end of its chain.  */
struct gnu_hash
{
  uint32_t bucket_count, first_hashed, filter_words, filter_shift;
};

static const uint32_t *
buckets (const struct gnu_hash *table)
{
  return (const void *)((const uintptr_t *)(table + 1) + table->filter_words);
}

static bool
ends_chain (const struct gnu_hash *table, size_t index)
{
  return buckets (table)[table->bucket_count + index - table->first_hashed]
         & 1;
}

size_t
symbol_count (const struct object *object)
{
  const struct gnu_hash *table = find_table (object, DT_GNU_HASH);
  if (!table)
    {
      const Elf_Symndx *old_table = find_table (object, DT_HASH);
      return old_table ? old_table[1] : 0;
    }
  size_t last = 0;
  for (size_t i = 0; i < table->bucket_count; i++)
    if (buckets (table)[i] > last)
      last = buckets (table)[i];
  while (last && !ends_chain (table, last))
    last++;
  return last ? last + 1 : table->first_hashed;
}

size_t
import_limit (const struct object *object)
{
  const struct gnu_hash *table = find_table (object, DT_GNU_HASH);
  return table ? table->first_hashed : symbol_count (object);
}

const char *
import_name (const struct object *object, size_t index)
{
  const elf_symbol *symbol = &object->symbols[index];
  return symbol->st_shndx == SHN_UNDEF ? object->strings + symbol->st_name
                                       : "";
}

static bool
is_definition (const struct object *object, size_t index, const char *name)
{
  const elf_symbol *symbol = &object->symbols[index];
  return symbol->st_shndx != SHN_UNDEF
         && strcmp (object->strings + symbol->st_name, name) == 0;
}

const elf_symbol *
find_definition (const struct object *object, const char *name)
{
  const struct gnu_hash *table = find_table (object, DT_GNU_HASH);
  if (!table || !table->bucket_count)
    {
      for (size_t i = symbol_count (object); i--;)
        if (is_definition (object, i, name))
          return &object->symbols[i];
      return NULL;
    }
  uint32_t hash = 5381;
  for (const char *next = name; *next; next++)
    hash = hash * 33 + (unsigned char)*next;
  for (size_t i = buckets (table)[hash % table->bucket_count]; i;
       i = ends_chain (table, i) ? 0 : i + 1)
    if (is_definition (object, i, name))
      return &object->symbols[i];
  return NULL;
}
