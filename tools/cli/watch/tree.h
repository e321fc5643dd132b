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

/* The caller sets the first two members, and leaves the rest 0.  */
struct tree
{
  pid_t top;             /* Its descendants are members.  */
  struct pids strangers; /* Left out, with their descendants.  */

  struct arena arena;
  struct list members; /* Of struct watched, parents first.  */
  struct map by_pid;
  long newest_pid; /* In the whole system, at the last update.  */
};

/* Add the processes that have started, and drop those that have ended.  One
   that has lost its parent stays.  */
void update_tree (struct tree *);
/* Return the member PID, which is added if need be.  */
struct watched *find_member (struct tree *, pid_t pid);

/* Return MEMBER's process, ready for a reading.  It stays open until
   close_member, or until it ends.  */
struct process *open_member (struct watched *member);
void close_member (struct watched *);

#endif
