/* Recursion, where the same variable is in several frames.  */

#include <omp.h>
#include <stdlib.h>

#include "scene.h"

static int started;

static VISIBLE void
look (void)
{
  __atomic_store_n (&started, 1, __ATOMIC_SEQ_CST);
}

/* Leave the task to the other thread.  */
static void
await_task (void)
{
  while (!__atomic_load_n (&started, __ATOMIC_SEQ_CST))
    sched_yield ();
}

/* Each level is met by a worker of the one before.  */
static VISIBLE int
descend (int depth)
{
  int mine = 100 + depth;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    depth < 4 ? (void)descend (depth + 1) : look ();
  return mine;
}

/* The call that meets the region is not the one that creates the task.  */
static VISIBLE int
direct (int depth)
{
  int mine = 100 + depth;
  if (depth == 0)
    {
#pragma omp parallel num_threads(2)
#pragma omp master
      direct (1);
    }
  else
    {
#pragma omp task
      look ();
      await_task ();
    }
  return mine;
}

/* Likewise, but the other call is further out.  */
static VISIBLE void
go_between (int (*function) (int))
{
#pragma omp parallel num_threads(2)
#pragma omp master
  function (1);
}

static VISIBLE int
indirect (int depth)
{
  int mine = 100 + depth;
  if (depth == 0)
    go_between (indirect);
  else
    {
#pragma omp task
      look ();
      await_task ();
    }
  return mine;
}

static inline __attribute__ ((always_inline)) void
go_inlined (int (*function) (int))
{
  go_between (function);
}

/* Likewise, but the other call is in an inlined function.  When optimized, it
   keeps its variable in a register.  */
static VISIBLE int
through_inlined (int depth)
{
  int mine = 100 + depth + started;
  if (depth == 0)
    go_inlined (through_inlined);
  else
    {
#pragma omp task
      {
        look ();
        sched_yield ();
      }
      await_task ();
    }
  return mine;
}

/* When optimized, the call that meets the region leaves no frame.  */
static VISIBLE void
jumping (int depth)
{
  static void (*volatile again) (int) = jumping;
  volatile int mine = 100 + depth;
  if (depth == 0)
    {
      again (1);
      started = mine;
    }
  else
    {
#pragma omp parallel num_threads(2)
      if (omp_get_thread_num () == 1)
        {
          look ();
          sched_yield ();
        }
    }
}

/* Tasks that are written in their region, whose body has no variables.  */
static VISIBLE int
written_inside (int depth)
{
  int mine = 100 + depth;
#pragma omp parallel num_threads(2)
#pragma omp master
  {
#pragma omp task
#pragma omp task
#pragma omp taskloop num_tasks(2)
    for (int i = 0; i < 2; i++)
      look ();
    await_task ();
  }
  return mine;
}

/* The runtime takes a short cut for all but the first of such tasks.  */
static VISIBLE void
undeferred (int depth)
{
  for (int turn = 0; turn < 2; turn++)
    {
#pragma omp task if (0) /* UNDEFERRED */
      if (turn == 1)
        depth < 2 ? undeferred (depth + 1) : look ();
    }
}

static int
start_undeferred (int depth)
{
  undeferred (depth);
  return 0;
}

/* A user's thread has a stack between those of the workers.  */
static void *
side (void *unused)
{
  omp_set_max_active_levels (5);
  descend (1);
  return unused;
}

int
main (int argc, char **argv)
{
  static char low_stack[1 << 20] __attribute__ ((aligned (4096)));
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  omp_set_max_active_levels (5);
  switch (argc > 1 ? argv[1][0] : 0)
    {
    case 'n':
      return descend (1) != 101;
    case 'd':
      return direct (0) != 100;
    case 'i':
      return indirect (0) != 100;
    case 't':
      return through_inlined (0) != 100;
    case 'z':
      go_between (start_undeferred);
      return 0;
    case 'w':
      return written_inside (5) != 105;
    case 'j':
      jumping (argc - 2);
      return 0;
    case 'o':
      go_between (indirect);
      return 0;
    case 'l':
      pthread_attr_setstack (&attributes, low_stack, sizeof low_stack);
      /* Fall through.  */
    default:
      pthread_create (&thread, &attributes, side, NULL);
      return pthread_join (thread, NULL);
    }
}
