/* The CPU quota of the process's control groups.  */

#include <pthread.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sync/quota.h"
#include "base/text.h"

/* Workers may have small stacks, so these stay modest.  */
enum
{
  PATH_SIZE = 512,
  LIST_SIZE = 2048
};

/* Read the file NAME in DIRECTORY into TEXT, or make TEXT empty.  */
static char *
read_text (const char *directory, const char *name, char *text, size_t size)
{
  char path[PATH_SIZE + 32];
  snprintf (path, sizeof path, "%s/%s", directory, name);
  return gomp_read_file (path, text, size);
}

static uint32_t
quota_of_group (const char *directory, bool unified)
{
  char text[64], *rest;
  read_text (directory, unified ? "cpu.max" : "cpu.cfs_quota_us", text,
             sizeof text);
  long long quota = strtoll (text, &rest, 10);
  if (quota <= 0)
    return UINT32_MAX;
  if (!unified)
    rest = read_text (directory, "cpu.cfs_period_us", text, sizeof text);
  long long period = strtoll (rest, NULL, 10);
  return period > 0 && quota / period < INT_MAX ? quota / period : UINT32_MAX;
}

/* Any ancestor may set the limit.  In a container, the groups that its mount
   hides are simply not found.  */
static uint32_t
quota_of_ancestry (const char *group, bool unified)
{
  char directory[PATH_SIZE];
  const char *mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
  snprintf (directory, sizeof directory, "%s%s", mount, group[1] ? group : "");
  uint32_t least = UINT32_MAX;
  while (strlen (directory) >= strlen (mount))
    {
      uint32_t quota = quota_of_group (directory, unified);
      least = quota < least ? quota : least;
      *strrchr (directory, '/') = '\0';
    }
  return least;
}

static uint32_t
read_quota (void)
{
  char list[LIST_SIZE];
  char *rest = read_text ("/proc/self", "cgroup", list, sizeof list);
  const char *unified_group = NULL;

  /* Each line is "ID:CONTROLLER,...:GROUP".  */
  for (char *group; (group = strsep (&rest, "\n"));)
    {
      strsep (&group, ":");
      char *controllers = strsep (&group, ":");
      if (!group || *group != '/')
        continue;
      if (!*controllers)
        unified_group = group;
      for (char *name; (name = strsep (&controllers, ","));)
        if (strcmp (name, "cpu") == 0)
          return quota_of_ancestry (group, false);
    }
  return unified_group ? quota_of_ancestry (unified_group, true) : UINT32_MAX;
}

uint32_t
gomp_cpu_quota (void)
{
  static bool asked;
  static uint32_t quota = UINT32_MAX;

  /* Relaxed: until the first caller has the answer, there is no limit.  */
  if (!load_relaxed (&asked) && !exchange (&asked, true, RELAXED))
    {
      int cancel_state, saved_errno = errno;
      pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
      store_relaxed (&quota, read_quota ());
      pthread_setcancelstate (cancel_state, NULL);
      errno = saved_errno;
    }
  return load_relaxed (&quota);
}
