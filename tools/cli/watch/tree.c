/* The processes that are watched.  We cannot rely on tracing to tell us of
   them, since some are not traced.  */

#include "cli/watch/tree.h"

#include <stdlib.h>
#include <unistd.h>

#include "process/live.h"

/* Return the id that the kernel has handed out last, or 0.  */
static long
newest_pid (void)
{
  char line[128];
  FILE *file = fopen ("/proc/loadavg", "re");
  if (!file)
    return 0;
  const char *last
      = fgets (line, sizeof line, file) ? strrchr (line, ' ') : NULL;
  fclose (file);
  return last ? strtol (last, NULL, 10) : 0;
}

static void
add_member (struct tree *tree, struct watched *member)
{
  PUSH (&tree->arena, tree->members, member);
  map_put (&tree->arena, &tree->by_pid, member->pid, member);
}

struct watched *
find_member (struct tree *tree, pid_t pid)
{
  struct watched *member = map_get (&tree->by_pid, pid);
  if (!member)
    {
      member = must (calloc (1, sizeof *member));
      member->pid = pid;
      add_member (tree, member);
    }
  return member;
}

/* A process's first thread is also a zombie if it ends before the others.  */
static bool
is_alive (struct arena *arena, pid_t pid)
{
  return !has_ended (pid) || list_lwps (arena, pid).count > 1;
}

static void
drop_ended (struct tree *tree)
{
  struct arena old = tree->arena;
  struct list members = tree->members;
  tree->arena = (struct arena){ 0 };
  tree->members = (struct list){ 0 };
  tree->by_pid = (struct map){ 0 };
  FOR_EACH (struct watched, member, members)
    if (is_alive (&old, member->pid))
      add_member (tree, member);
    else
      {
        close_member (member);
        arena_clear (&member->suspicion.arena);
        free (member);
      }
  arena_clear (&old);
}

static void
add_descendants (struct tree *tree)
{
  struct arena arena = { 0 };
  struct map left_out = { 0 };
  for (size_t i = 0; i < tree->strangers.count; i++)
    map_put (&arena, &left_out, tree->strangers.items[i], tree);
  struct pids all = list_descendants (&arena, tree->top, true);
  for (size_t i = 0; i < all.count; i++)
    {
      pid_t pid = all.items[i];
      struct lwp_status status;
      if (map_get (&tree->by_pid, pid) || !read_lwp_status (pid, &status))
        continue;
      if (map_get (&left_out, pid) || map_get (&left_out, status.parent))
        map_put (&arena, &left_out, pid, tree);
      else
        find_member (tree, pid);
    }
  arena_clear (&arena);
}

void
update_tree (struct tree *tree)
{
  /* The search takes as long as the machine has processes.  */
  long newest = newest_pid ();
  drop_ended (tree);
  if (!newest || newest != tree->newest_pid)
    add_descendants (tree);
  tree->newest_pid = newest;
}

struct process *
open_member (struct watched *member)
{
  if (!member->process)
    {
      member->process = must (malloc (sizeof *member->process));
      init_process (member->process, "", NULL);
      /* If this fails, a reading tries again and has the error.  */
      open_live_process (member->process, member->pid);
    }
  return member->process;
}

void
close_member (struct watched *member)
{
  if (member->process)
    close_process (member->process);
  free (member->process);
  member->process = NULL;
}
