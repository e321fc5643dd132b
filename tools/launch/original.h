/* Giving one library the libgomp that we have replaced for the others.  */

#ifndef LAUNCH_ORIGINAL_H
#define LAUNCH_ORIGINAL_H

#include "launch/object.h"

/* If USER, which has just been mapped, needs a library called SONAME, make it
   ask for an alias instead, and return true.  */
bool redirect_to_alias (const struct object *user, const char *soname);
bool is_alias (const char *name, const char *soname);
/* Whether USER has been redirected to an alias of ORIGINAL.  */
bool is_redirected (const struct object *user, const struct object *original);

#endif
