/* What /proc says about threads and processes; see proc(5).  */

#include "process/proc.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "inspect/text.h"

#define MAX_PATH 64

static FILE *
open_entry (pid_t lwp, const char *name)
{
  char path[MAX_PATH];
  snprintf (path, sizeof path, "/proc/%d/task/%d/%s", lwp, lwp, name);
  return fopen (path, "re");
}

static void
parse_status_line (struct lwp_status *status, const char *name,
                   const char *value)
{
  long long number = strtoll (value, NULL, 10);
  if (strcmp (name, "Name") == 0)
    snprintf (status->name, sizeof status->name, "%.*s",
              (int)strcspn (value, "\n"), value);
  else if (strcmp (name, "SigCgt") == 0)
    status->caught_signals = strtoull (value, NULL, 16);
  else if (strcmp (name, "SigBlk") == 0)
    status->blocked_signals = strtoull (value, NULL, 16);
  else if (strcmp (name, "SigIgn") == 0)
    status->ignored_signals = strtoull (value, NULL, 16);
  else if (strcmp (name, "State") == 0)
    status->state = *value;
  else if (strcmp (name, "Tgid") == 0)
    status->process = number;
  else if (strcmp (name, "Threads") == 0)
    status->threads = number;
  else if (strcmp (name, "PPid") == 0)
    status->parent = number;
  else if (strcmp (name, "TracerPid") == 0)
    status->tracer = number;
  else if (strcmp (name, "NSpid") == 0 && strchr (value, '\t'))
    status->inner_lwp = strtol (strrchr (value, '\t'), NULL, 10);
  else if (strcmp (name, "VmSize") == 0)
    status->has_memory = true;
  else if (strcmp (name, "voluntary_ctxt_switches") == 0)
    status->switches = number;
}

bool
read_lwp_status (pid_t lwp, struct lwp_status *status)
{
  *status = (struct lwp_status){ .state = 'X' };
  FILE *file = open_entry (lwp, "status");
  if (!file)
    return false;
  char *line = NULL;
  for (size_t size; getline (&line, &size, file) > 0;)
    {
      char *value = line;
      const char *name = strsep (&value, ":");
      if (value && *value)
        parse_status_line (status, name, value + 1);
    }
  free (line);
  fclose (file);
  return status->process != 0;
}

bool
has_ended (pid_t lwp)
{
  struct lwp_status status;
  read_lwp_status (lwp, &status);
  return status.state == 'Z' || status.state == 'X';
}

/* Read the start of a file of LWP into the SIZE bytes at LINE.  */
static bool
read_entry (pid_t lwp, const char *name, char *line, size_t size)
{
  FILE *file = open_entry (lwp, name);
  if (!file)
    return false;
  size_t length = fread (line, 1, size - 1, file);
  line[length] = '\0';
  fclose (file);
  return length;
}

/* The file has "running", or the number of the call, its arguments if the
   number is not -1, and the two registers.  */
bool
read_kernel_entry (pid_t lwp, struct kernel_entry *entry)
{
  char line[256], *next;
  if (!read_entry (lwp, "syscall", line, sizeof line))
    return false;
  *entry = (struct kernel_entry){ .system_call = strtoll (line, &next, 10) };
  for (size_t i = 0; entry->system_call >= 0 && i < LENGTH (entry->arguments);
       i++)
    entry->arguments[i] = strtoull (next, &next, 16);
  entry->sp = strtoull (next, &next, 16);
  entry->pc = strtoull (next, &next, 16);
  return entry->pc != 0;
}

struct pids
list_numbered_entries (struct arena *arena, const char *path)
{
  struct pids pids = { 0 };
  DIR *directory = opendir (path);
  if (!directory)
    return pids;
  for (struct dirent *entry; (entry = readdir (directory));)
    if (isdigit ((unsigned char)entry->d_name[0]))
      PUSH (arena, pids, strtol (entry->d_name, NULL, 10));
  closedir (directory);
  return pids;
}

struct pids
list_lwps (struct arena *arena, pid_t pid)
{
  char path[MAX_PATH];
  snprintf (path, sizeof path, "/proc/%d/task", pid);
  return list_numbered_entries (arena, path);
}

/* Whether PID has not ended.  Its first thread may have, before the others. */
static bool
is_alive (pid_t pid)
{
  struct lwp_status status;
  return read_lwp_status (pid, &status)
         && (status.state != 'Z' || status.threads > 1);
}

/* Each thread has children of its own.  A pid may be reused while we look, so
   SEEN is needed against cycles.  */
static void
add_children (struct arena *arena, struct pids *found, struct map *seen,
              pid_t pid)
{
  struct pids lwps = list_lwps (arena, pid);
  char *word = NULL;
  size_t size;
  for (size_t i = 0; i < lwps.count; i++)
    {
      FILE *file = open_entry (lwps.items[i], "children");
      if (!file)
        continue;
      while (getdelim (&word, &size, ' ', file) > 0)
        {
          pid_t child = strtol (word, NULL, 10);
          if (child == getpid () || map_get (seen, child) || !is_alive (child))
            continue;
          map_put (arena, seen, child, seen);
          PUSH (arena, *found, child);
        }
      fclose (file);
    }
  free (word);
}

struct pids
list_descendants (struct arena *arena, pid_t pid, bool recursive)
{
  struct pids found = { 0 };
  struct map seen = { 0 };
  add_children (arena, &found, &seen, pid);
  for (size_t i = 0; recursive && i < found.count; i++)
    add_children (arena, &found, &seen, found.items[i]);
  return found;
}
