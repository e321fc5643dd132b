/* Usage: loader threads|fork LIBRARY...

   A program without OpenMP that loads builds of plugin.c.  Either each of
   those hangs in a thread of its own, or the first runs a region, and then
   another in a forked child, whose id is printed.  That first starts a thread
   for each further argument.  */

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "check.h"

typedef void region_fn (int size, int hang);

static region_fn *
load (const char *path)
{
  void *library = dlopen (path, RTLD_NOW);
  CHECK (library);
  return (region_fn *)dlsym (library, "run_region");
}

static void *
hang_in (void *path)
{
  static int size = 2;
  load (path) (__atomic_fetch_add (&size, 1, __ATOMIC_RELAXED), 1);
  return NULL;
}

static void *
sleep_for_ever (void *unused)
{
  while (pause () != 0)
    continue;
  return unused;
}

int
main (int argc, char **argv)
{
  CHECK (argc > 2);
  if (strcmp (argv[1], "threads") == 0)
    {
      pthread_t thread;
      for (int i = 2; i < argc; i++)
        pthread_create (&thread, NULL, hang_in, argv[i]);
      return pthread_join (thread, NULL);
    }
  region_fn *run_region = load (argv[2]);
  run_region (3, 0);
  if (fork () == 0)
    {
      prctl (PR_SET_PDEATHSIG, SIGKILL);
      dprintf (STDOUT_FILENO, "%d\n", getpid ());
      /* These get the stacks of the lost workers.  */
      pthread_t thread;
      for (int i = 3; i < argc; i++)
        pthread_create (&thread, NULL, sleep_for_ever, NULL);
      run_region (3, 0);
    }
  wait (NULL);
}
