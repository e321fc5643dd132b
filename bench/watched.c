/* Programs on which to measure the cost of gompd watch; see watch.py.  */

#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *
nothing (void *data)
{
  return data;
}

static void
start_thread (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, nothing, NULL);
  pthread_join (thread, NULL);
}

static void
start_process (void)
{
  pid_t pid;
  posix_spawn (&pid, "/bin/true", NULL, NULL, (char *[]){ "true", NULL },
               environ);
  waitpid (pid, NULL, 0);
}

static void
ignore (int number)
{
  (void)number;
}

static void
handle_signal (void)
{
  signal (SIGUSR1, ignore);
  raise (SIGUSR1);
}

static void
run_region (void)
{
#pragma omp parallel
  for (volatile int i = 0; i < 10000; i++)
    continue;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return EXIT_FAILURE;
  void (*step) (void) = strcmp (argv[1], "threads") == 0     ? start_thread
                        : strcmp (argv[1], "processes") == 0 ? start_process
                        : strcmp (argv[1], "signals") == 0   ? handle_signal
                                                             : run_region;
  for (long count = strtol (argv[2], NULL, 10); count--;)
    step ();
  return EXIT_SUCCESS;
}
