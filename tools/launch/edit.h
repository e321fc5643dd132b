/* Changing what the dynamic loader sees of an object that it has mapped, but
   not yet relocated.  */

#ifndef LAUNCH_EDIT_H
#define LAUNCH_EDIT_H

#include "launch/object.h"

/* Make the loader use TABLE for the dynamic entry with TAG.  */
void replace_table (const struct object *, long tag, const void *table);
/* Replace that table by a copy of its first USED bytes, with room for EXTRA
   more.  Return the copy, or null.  */
void *copy_table (const struct object *, long tag, size_t used, size_t extra);

/* Bind each import of USER whose name starts with FAMILY to the definition in
   PROVIDER of PREFIX and that name, if there is one.  */
void bind_imports (const struct object *user, const char *family,
                   const struct object *provider, const char *prefix);

#endif
