/* Giving one library the libgomp that we have replaced for the others.  */

#ifndef LAUNCH_ORIGINAL_H
#define LAUNCH_ORIGINAL_H

#include "launch/object.h"

/* If USER, which has just been mapped, needs a library called SONAME, make it
   ask for an alias instead, and return true.  */
bool redirect_to_alias (const struct object *user, const char *soname);
bool is_alias (const char *name, const char *soname);

/* If USER was redirected to ORIGINAL and is not yet relocated, make it take
   from there even the symbols that our runtime has.  */
void bind_to_original (const struct object *user,
                       const struct object *original);

#endif
