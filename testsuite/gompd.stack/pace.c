/* pace CASE: programs that are slow, and programs that are stuck.  Each prints
   a line once it is under way.  */

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile unsigned long sink;

static void
announce (void)
{
  puts ("ready");
  fflush (stdout);
}

static __attribute__ ((noinline)) void
split (unsigned long steps)
{
  /* On one line, so that every sample finds it in the same place.  */
  /* clang-format off */
  while (steps--) sink++;
  /* clang-format on */
}

/* Nearly every sample finds the others at the same barrier.  */
static void
uneven (void)
{
  announce ();
  for (;;)
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num () == 1)
      split (5000000);
}

static void
barriers (void)
{
  announce ();
#pragma omp parallel num_threads(3)
  for (;;)
    {
      if (omp_get_thread_num () == 1)
        split (5000000);
#pragma omp barrier
    }
}

static void *
keep_ticking (void *unused)
{
  for (;;)
    usleep (1000);
  return unused;
}

/* A helper that goes on must not hide that the team does not.  */
static void
straggler (void)
{
  pthread_t helper;
  pthread_create (&helper, NULL, keep_ticking, NULL);
  announce ();
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 1)
    split (-1);
}

static void
serial (void)
{
  announce ();
  split (-1);
}

static void
ticking (void)
{
  announce ();
  keep_ticking (NULL);
}

static void
asleep (void)
{
  announce ();
  sleep (100000);
}

static void
deadlock (void)
{
  announce ();
  pthread_mutex_lock (&mutex);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    pthread_mutex_lock (&mutex);
}

/* The child goes when its parent does.  */
static void
parent (void)
{
  pid_t child = fork ();
  if (child)
    waitpid (child, NULL, 0);
  else
    {
      prctl (PR_SET_PDEATHSIG, SIGKILL);
      deadlock ();
    }
}

int
main (int argc, char **argv)
{
#define CASE(name)                                                            \
  if (argc > 1 && strcmp (argv[1], #name) == 0)                               \
  name ()
  CASE (uneven);
  CASE (barriers);
  CASE (straggler);
  CASE (serial);
  CASE (ticking);
  CASE (asleep);
  CASE (deadlock);
  CASE (parent);
  return 1;
}
