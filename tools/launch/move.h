/* Deciding which libraries our runtime replaces.  */

#ifndef LAUNCH_MOVE_H
#define LAUNCH_MOVE_H

#include "launch/object.h"
#include "launch/restart.h"

/* What the audit module knows of the process.  */
struct process
{
  const char *name;
  const char *directory; /* Of our runtime.  */
  struct link_map *program;
  struct link_map *first_new; /* It and all later are not yet relocated.  */
  bool started; /* The libraries that it starts with are loaded.  */
  struct lessons lessons;
};

/* The loader is about to try the file at PATH, which is open as CANDIDATE, or
   is no object if that is null.  Return the path to try instead.  */
const char *choose_file (const struct process *, const char *path,
                         const struct object *candidate);
/* The loader has mapped MAP, and has not looked at its needs yet.  */
void adjust_object (const struct process *, struct link_map *map);
/* The loader is about to free MAP.  */
void forget_object (struct link_map *map);
/* Return the path that NAME stands for, if it is an alias; or else NAME.  */
const char *resolve_alias (const char *name);

#endif
