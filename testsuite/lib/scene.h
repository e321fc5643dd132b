/* For programs that take up a fixed position in front of a debugger.

   Each thread that matters calls arrive just before it blocks for good.  Once
   they all have, and sleep, a thread of our own calls all_set, which prints
   "ready".  A test breaks there, or attaches after reading that line.  */

#ifndef SCENE_H
#define SCENE_H

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define VISIBLE __attribute__ ((noinline, used))

static int absent;

static inline void
arrive (void)
{
  __atomic_fetch_sub (&absent, 1, __ATOMIC_SEQ_CST);
}

/* A macro, so that the function it stands in is the innermost of ours.  */
#define PARK() for (arrive (); pause () != 0;)

static inline size_t
threads_awake (void)
{
  glob_t files;
  size_t awake = 0;
  glob ("/proc/self/task/*/stat", 0, NULL, &files);
  for (size_t i = 0; i < files.gl_pathc; i++)
    {
      char line[256];
      FILE *file = fopen (files.gl_pathv[i], "r");
      if (!file)
        continue;
      awake += !fgets (line, sizeof line, file)
               || !(strstr (line, ") S ") || strstr (line, ") Z "));
      fclose (file);
    }
  globfree (&files);
  return awake;
}

static VISIBLE void
all_set (void)
{
  printf ("ready %d\n", getpid ());
  fflush (stdout);
}

static inline void *
await_scene (void *unused)
{
  /* One look is not atomic: a thread may wake another and fall asleep.  */
  for (int calm = 0; calm < 3; sched_yield ())
    {
      bool arrived = __atomic_load_n (&absent, __ATOMIC_SEQ_CST) == 0;
      calm = arrived && threads_awake () == 1 ? calm + 1 : 0;
    }
  all_set ();
  /* Do not outlive a test that has gone wrong.  */
  alarm (600);
  while (pause () != 0)
    continue;
  return unused;
}

/* Start waiting for COUNT calls of arrive.  */
static inline void
set_scene (int count)
{
  pthread_t thread;
  absent = count;
  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  pthread_create (&thread, NULL, await_scene, NULL);
}

#endif
