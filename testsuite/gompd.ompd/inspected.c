/* Stops with a nested worker in a task, for clients other than client.c.  With
   an argument, it runs that there as the example client.  */

#include <dlfcn.h>
#include <omp.h>
#include <stdlib.h>

#include "check.h"

static const char *client;

static void
stop_here (void)
{
  char command[4096];
  snprintf (command, sizeof command, "'%s' %d %p", client ? client : "",
            getpid (), dlsym (RTLD_DEFAULT, "GOMP_library_description"));
  CHECK (!client || system (command) == 0);
}

static void
compute (void)
{
#pragma omp parallel num_threads(3)
  {
    if (omp_get_thread_num () == 1)
      {
#pragma omp task if (0)
        stop_here ();
      }
#pragma omp barrier
  }
}

int
main (int argc, char **argv)
{
  client = argc > 1 ? argv[1] : NULL;
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    compute ();
  return 0;
}
