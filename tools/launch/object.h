/* The dynamic symbols of an ELF object, in a file or as the dynamic loader has
   mapped it.  The audit module cannot use libelf, which needs a C library.  */

#ifndef LAUNCH_OBJECT_H
#define LAUNCH_OBJECT_H

#include <link.h>

#include "launch/kernel.h"

typedef ElfW (Dyn) elf_dynamic;
typedef ElfW (Sym) elf_symbol;
typedef ElfW (Phdr) elf_segment;
typedef ElfW (Verneed) elf_needed_file;
typedef ElfW (Vernaux) elf_needed_version;
typedef ElfW (Verdef) elf_version;

struct object
{
  struct mapped_file file; /* Zeros if the object is loaded.  */
  uintptr_t base;          /* What the loader added to its addresses.  */
  uintptr_t dynamic_base;  /* What it has not added to those in DYNAMIC.  */
  elf_dynamic *dynamic;    /* Null in a static program.  */
  const char *strings;
  const elf_symbol *symbols;
};

/* Succeed if PATH is an ELF file for this CPU and word size.  */
bool open_object (const char *path, struct object *);
void close_object (struct object *);
struct object loaded_object (const struct link_map *);

/* These two are for files.  */
const elf_segment *find_segment (const struct object *, unsigned type);
bool file_contains (const struct mapped_file *, const char *text);

elf_dynamic *find_entry (const struct object *, long tag);
/* Return the table that the entry with TAG points to, or null.  */
const void *find_table (const struct object *, long tag);
/* Return "" if there is none.  */
const char *object_soname (const struct object *);

/* Undefined symbols are among this many at the start of the table.  */
size_t import_limit (const struct object *);
size_t symbol_count (const struct object *);
/* Return the name of symbol INDEX if that is undefined, or else "".  */
const char *import_name (const struct object *, size_t index);
const elf_symbol *find_definition (const struct object *, const char *name);

/* The lists of symbol versions are linked by offsets.  */
#define NEXT_RECORD(record, offset)                                           \
  ((record)->offset                                                           \
       ? (const void *)((const char *)(record) + (record)->offset)            \
       : NULL)

const char *version_name (const struct object *, const elf_version *);

#endif
