/* Giving one library the libgomp that we have replaced for the others.

   A running program may open a library that needs what our runtime lacks.  The
   dynamic loader would find ours among the loaded libraries by its name, ask
   no audit module, and fail.  So we change the name that the library asks for.
 */

#include "launch/original.h"

#include <string.h>

#include "launch/edit.h"

/* An alias has this instead of its first character, and so fits in place.  */
#define ALIAS_MARK '*'

bool
is_alias (const char *name, const char *soname)
{
  return *name == ALIAS_MARK && *soname && strcmp (name + 1, soname + 1) == 0;
}

/* STRINGS is null until there is something to change.  */
static void
rename_at (const struct object *user, size_t offset, const char *soname,
           char **strings)
{
  if (strcmp (user->strings + offset, soname) != 0)
    return;
  if (!*strings)
    *strings = copy_table (user, DT_STRTAB,
                           find_entry (user, DT_STRSZ)->d_un.d_val, 0);
  if (*strings)
    (*strings)[offset] = ALIAS_MARK;
}

bool
redirect_to_alias (const struct object *user, const char *soname)
{
  char *strings = NULL;
  for (const elf_dynamic *entry = user->dynamic; entry->d_tag; entry++)
    if (entry->d_tag == DT_NEEDED)
      rename_at (user, entry->d_un.d_val, soname, &strings);
  for (const elf_needed_file *file = find_table (user, DT_VERNEED); file;
       file = NEXT_RECORD (file, vn_next))
    rename_at (user, file->vn_file, soname, &strings);
  return strings != NULL;
}

bool
is_redirected (const struct object *user, const struct object *original)
{
  for (const elf_dynamic *entry = user->dynamic; entry && entry->d_tag;
       entry++)
    if (entry->d_tag == DT_NEEDED
        && is_alias (user->strings + entry->d_un.d_val,
                     object_soname (original)))
      return true;
  return false;
}
