/* Nested teams with tasks of every status, for witness.c.  Run it with
   OMP_MAX_TASK_PRIORITY set, for queues that are trees.  */

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "witness.h"

static omp_lock_t lock;
static omp_nest_lock_t nest_lock;
static int cells[2], steps;

/* Take a step, and wait until COUNT have been taken.  */
static void
meet (int count)
{
  __atomic_add_fetch (&steps, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n (&steps, __ATOMIC_SEQ_CST) < count)
    sched_yield ();
}

/* Only on x86-64 does the witness give the threads' registers.  */
static void
expect_wait (const char *kind)
{
#ifdef __x86_64__
  expect ("gompd %d wait = %s", gettid (), kind);
  expect ("gompd %d held up = 1", gettid ());
#else
  (void)kind;
#endif
}

/* Thread 1 takes the first task, and never finishes it.  */
static void
wait_for_tasks (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 0)
#pragma omp taskgroup
    {
#pragma omp task depend(out : cells[0])
      {
        /* The parent of these two has finished, and one is blocked.  */
#pragma omp task if (0)
        for (int i = 0; i < 2; i++)
          {
#pragma omp task depend(out : cells[1])
            cells[1]++;
          }
        for (int i = 0; i < 5; i++)
          {
#pragma omp task priority(i)
            cells[1]++;
          }
        meet (2);
#pragma omp task if (0) final(1)
        {
          expect ("%d explicit-task-var = 1", gettid ());
          expect ("%d generating 5 = none", gettid ());
          expect ("%d scheduling 2 function = none", gettid ());
          expect ("%d scheduling 3 = none", gettid ());
          expect_wait ("nest lock");
          omp_set_nest_lock (&nest_lock);
        }
      }
      meet (2);
      for (int i = 0; i < 3; i++)
        {
#pragma omp task depend(in : cells[0])
          cells[1]++;
        }
      expect_wait ("lock");
      omp_set_lock (&lock);
    }
}

static void
wait_for_turn (void)
{
#pragma omp parallel for ordered schedule(dynamic) num_threads(3)
  for (int i = 0; i < 2; i++)
    {
      expect_wait (i == 0 ? "lock" : "ordered");
      if (i == 0)
        omp_set_lock (&lock);
#pragma omp ordered
      cells[1]++;
    }
}

static void *
keep_pool (void *unused)
{
#pragma omp parallel num_threads(2)
  sched_yield ();
  for (;;)
    pause ();
  return unused;
}

int
main (void)
{
  pthread_t side;
  pthread_create (&side, NULL, keep_pool, NULL);
  omp_init_lock (&lock);
  omp_init_nest_lock (&nest_lock);
  omp_set_lock (&lock);
  omp_set_nest_lock (&nest_lock);
  omp_set_nested (1);
  /* The other pool's makes a third.  */
  for (int i = 0; i < 2; i++)
    {
#pragma omp parallel num_threads(3)
      sched_yield ();
    }
  expect ("gompd regions ended = 3");
  expect ("gompd started tasks = 2");
  expect ("gompd queued tasks = 6");
  expect ("gompd blocked tasks = 4");
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 0)
    wait_for_turn ();
  else if (omp_get_thread_num () == 1)
    wait_for_tasks ();
  else
    expect_wait ("closing barrier");
}
