/* The processes that are watched.  */

#ifndef WATCH_TREE_H
#define WATCH_TREE_H

#include "cli/watch/suspect.h"
#include "process/proc.h"
#include "process/process.h"

struct watched
{
  pid_t pid;
  struct suspicion suspicion;
  struct process *process; /* Null until it is opened.  */
  bool has_crashed;
};

/* The caller sets TOP, and leaves the rest 0.  */
struct tree
{
  pid_t top; /* Its descendants are members.  */

  struct arena arena;
  struct list members; /* Of struct watched, parents first.  */
  struct map by_pid;
};

/* Add the processes that have started, and drop those that have ended.  One
   that has lost its parent stays.  */
void update_tree (struct tree *);
/* Never add PID or its descendants.  */
void leave_out (struct tree *, pid_t pid);
/* Return the member PID, or null; or add it if need be.  */
struct watched *find_member (const struct tree *, pid_t pid);
struct watched *ensure_member (struct tree *, pid_t pid);

/* Return MEMBER's process, ready for a reading.  It stays open until
   close_member, or until it ends.  */
struct process *open_member (struct watched *member);
void close_member (struct watched *);

#endif
