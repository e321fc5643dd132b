/* Keeping the thread-local storage of a program's libraries static.

   Normally glibc lays out static TLS once it knows the libraries that a
   program starts with.  When auditing, it does so before, and then treats them
   like libraries that are opened later.  That would harm programs in two ways.

   A library that must have static TLS fails to load if the spare room is too
   small, as ThreadSanitizer's does.  `gompd run' adds TLS_MARGIN to that room,
   and a process whose libraries need more restarts with as much as they need.

   Any other library gets its TLS from malloc, on first use.  That never ends
   if the library wraps malloc, and is not safe in a signal handler.  So we
   give each library one more relocation, of the kind that needs static TLS. */

#include "launch/tls.h"

#include "launch/edit.h"

#ifdef __i386__
typedef Elf32_Rel relocation;
#define TABLE DT_REL
#define TABLE_SIZE DT_RELSZ
#else
typedef Elf64_Rela relocation;
#define TABLE DT_RELA
#define TABLE_SIZE DT_RELASZ
#endif

/* When auditing, static TLS is aligned only as a thread's descriptor is.  */
#if defined __x86_64__ || defined __i386__
#define MAX_ALIGNMENT 64
#else
#define MAX_ALIGNMENT 16
#endif

struct tls
find_tls (const struct object *file)
{
  const elf_segment *segment = find_segment (file, PT_TLS);
  if (!segment || !segment->p_memsz)
    return (struct tls){ 0 };
  return (struct tls){ segment->p_memsz + segment->p_align,
                       segment->p_align > MAX_ALIGNMENT };
}

bool
needs_static_tls (const struct object *library, const struct object *program)
{
  const elf_dynamic *flags = find_entry (library, DT_FLAGS);
  if (flags && flags->d_un.d_val & DF_STATIC_TLS)
    return true;
  for (size_t i = 1, limit = import_limit (program); i < limit; i++)
    if (ELF32_ST_TYPE (program->symbols[i].st_info) == STT_TLS
        && find_definition (library, import_name (program, i)))
      return true;
  return false;
}

void
request_static_tls (const struct object *library)
{
  static uintptr_t unused_offset;
  const char *table = find_table (library, TABLE);
  elf_dynamic *size = find_entry (library, TABLE_SIZE);
  if (!table || !size)
    return;

  /* Some linkers count the PLT's relocations as the end of the table.  */
  size_t plt = (uintptr_t)find_table (library, DT_JMPREL) - (uintptr_t)table;
  size_t used = plt < size->d_un.d_val ? plt : size->d_un.d_val;
  relocation *copy = copy_table (library, TABLE, used, sizeof *copy);
  if (!copy)
    return;
  /* With symbol 0, the relocation is for the library's own TLS.  */
  copy[used / sizeof *copy]
      = (relocation){ .r_offset = (uintptr_t)&unused_offset - library->base,
                      .r_info = STATIC_TLS_RELOCATION };
  size->d_un.d_val = used + sizeof *copy;
}
