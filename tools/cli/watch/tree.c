/* The processes that are watched.

   We cannot rely on tracing to tell us of them, since some are not traced.
   Asking every process on the machine for its parent would cost too much
   several times a second, so we remember which are not ours.  */

#include "cli/watch/tree.h"

#include <stdlib.h>
#include <unistd.h>

#include "process/live.h"

/* What BY_PID has for a process that is no member.  */
static struct watched stranger;

static void
add_member (struct tree *tree, struct watched *member)
{
  PUSH (&tree->arena, tree->members, member);
  map_put (&tree->arena, &tree->by_pid, member->pid, member);
}

struct watched *
find_member (const struct tree *tree, pid_t pid)
{
  struct watched *member = map_get (&tree->by_pid, pid);
  return member == &stranger ? NULL : member;
}

struct watched *
ensure_member (struct tree *tree, pid_t pid)
{
  struct watched *member = find_member (tree, pid);
  if (!member)
    {
      member = must (calloc (1, sizeof *member));
      member->pid = pid;
      add_member (tree, member);
    }
  return member;
}

void
leave_out (struct tree *tree, pid_t pid)
{
  map_put (&tree->arena, &tree->by_pid, pid, &stranger);
}

/* A process's first thread is also a zombie if it ends before the others.  */
static bool
is_alive (struct arena *arena, pid_t pid)
{
  return !has_ended (pid) || list_lwps (arena, pid).count > 1;
}

/* Find out whether PID is a member, unless it or its parent is just ending. */
static void
classify (struct tree *tree, pid_t pid)
{
  struct lwp_status status;
  if (map_get (&tree->by_pid, pid) || !read_lwp_status (pid, &status))
    return;
  if (status.parent && status.parent != tree->top)
    classify (tree, status.parent);
  if (pid == getpid () || !status.parent
      || (status.parent != tree->top
          && map_get (&tree->by_pid, status.parent) == &stranger))
    leave_out (tree, pid);
  else if ((status.parent == tree->top || find_member (tree, status.parent))
           && is_alive (&tree->arena, pid))
    ensure_member (tree, pid);
}

void
update_tree (struct tree *tree)
{
  struct tree old = *tree;
  *tree = (struct tree){ .top = old.top };
  FOR_EACH (struct watched, member, old.members)
    if (is_alive (&old.arena, member->pid))
      add_member (tree, member);
    else
      {
        close_member (member);
        arena_clear (&member->suspicion.arena);
        free (member);
      }

  struct pids all = list_numbered_entries (&old.arena, "/proc");
  for (size_t i = 0; i < all.count; i++)
    if (map_get (&old.by_pid, all.items[i]) == &stranger)
      leave_out (tree, all.items[i]);
  for (size_t i = 0; i < all.count; i++)
    classify (tree, all.items[i]);
  arena_clear (&old.arena);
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
