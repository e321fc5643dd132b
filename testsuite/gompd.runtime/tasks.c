/* Explicit tasks, and waiting for them.  Needs OMP_MAX_TASK_PRIORITY=9.  */

#include <pthread.h>

#include "support.h"

int omp_in_explicit_task (void);

static int
fibonacci (int n)
{
  int a, b;
  if (n < 2)
    return n;
#pragma omp task shared(a) untied
  a = fibonacci (n - 1);
#pragma omp task shared(b) if (n % 3) final(n < 5) mergeable
  b = fibonacci (n - 2);
#pragma omp taskyield
#pragma omp taskwait
  return a + b;
}

/* Nobody here waits for a child.  */
static void
spawn_tree (int depth, int *leaves)
{
  if (depth == 0)
    bump (leaves);
  else
    for (int i = 0; i < 2; i++)
#pragma omp task if ((depth + i) % 3)
      spawn_tree (depth - 1, leaves);
}

static void
test_completion (void)
{
  int leaves = 0;
#pragma omp parallel
  {
#pragma omp single
    {
      CHECK (fibonacci (18) == 2584);
#pragma omp taskgroup
      spawn_tree (10, &leaves);
      CHECK (peek (&leaves) == 1024);
      spawn_tree (10, &leaves);
    }
    CHECK (peek (&leaves) == 2048);
#pragma omp barrier
#pragma omp masked
    spawn_tree (10, &leaves);
  }
  CHECK (leaves == 3072);
}

static void
test_data (int length)
{
  struct
  {
    char bytes[300];
  } __attribute__ ((aligned (256))) big;
  int varying[length];
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 100; i++)
    {
      big.bytes[299] = varying[length - 1] = i;
#pragma omp task firstprivate(big, varying) if (i % 4)
      {
        void *volatile address = &big;
        CHECK ((uintptr_t)address % 256 == 0);
        CHECK (big.bytes[299] == i && varying[length - 1] == i);
      }
    }
}

static void
test_final (void)
{
  CHECK (!omp_in_explicit_task ());
#pragma omp task final(1)
  {
    int included = 0;
#pragma omp task shared(included)
    included = omp_in_final () && omp_in_explicit_task ();
    CHECK (included);
#pragma omp parallel num_threads(1)
    CHECK (!omp_in_final () && !omp_in_explicit_task ());
  }
#pragma omp taskwait
}

/* Idle threads take tasks, even if they are asleep when those are made.  */
static void
test_concurrency (void)
{
  int arrivals = 0;
#pragma omp parallel num_threads(4)
#pragma omp masked
  for (int i = 0; i < 4; i++)
#pragma omp task
    meet (&arrivals, 4);
}

static void
poll_by_tasks (int *flag)
{
  if (!peek (flag))
#pragma omp task
    poll_by_tasks (flag);
}

/* Newer tasks do not starve an older one, even if no thread is idle.  */
static void
test_fairness (void)
{
#pragma omp parallel
  {
    int flag = 0;
#pragma omp task shared(flag)
    bump (&flag);
#pragma omp task shared(flag)
    poll_by_tasks (&flag);
#pragma omp barrier
  }
}

static void
count_in_critical (int *count)
{
#pragma omp critical
  ++*count;
}

/* Deep in a recursion, a few tasks are still deferred if they may need a
   mutex that their creator holds.  */
static void
create_in_critical (int depth, int *count)
{
  if (depth)
    {
#pragma omp task
      create_in_critical (depth - 1, count);
      return;
    }
#pragma omp task if (0)
  count_in_critical (count);
#pragma omp critical
  for (int i = 0; i < 40; i++)
#pragma omp task
    count_in_critical (count);
}

static void
test_creating_in_critical (void)
{
  int count = 0;
#pragma omp parallel
#pragma omp single
  create_in_critical (8, &count);
  CHECK (count == 41);
}

static void
test_priorities (void)
{
  int next = 9;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    AWAIT (peek (&next) < 0);
  else
    for (int i = 0; i < 10; i++)
#pragma omp task priority(i * 7 % 10)
      CHECK (__atomic_fetch_sub (&next, 1, __ATOMIC_SEQ_CST) == i * 7 % 10);
}

static int fulfilled;

static void *
fulfill (void *event)
{
  bump (&fulfilled);
  omp_fulfill_event ((omp_event_handle_t)event);
  return NULL;
}

static void
test_detach (void)
{
  fulfilled = 0;
#pragma omp parallel
#pragma omp single
  {
    omp_event_handle_t event = 0;
    pthread_t outsider;
#pragma omp task detach(event)
    fulfill ((void *)event);
#pragma omp taskwait
    CHECK (peek (&fulfilled) == 1);

#pragma omp task detach(event) depend(out : fulfilled) shared(outsider)
    CHECK (pthread_create (&outsider, NULL, fulfill, (void *)event) == 0);
#pragma omp task depend(in : fulfilled)
    CHECK (peek (&fulfilled) == 2);
#pragma omp taskwait
    pthread_join (outsider, NULL);

#pragma omp task detach(event)
    sched_yield ();
#pragma omp task
    fulfill ((void *)event);
  }
  CHECK (fulfilled == 3);
}

int
main (void)
{
  CHECK (fibonacci (10) == 55);
  test_final ();
  for (int size = 1; size <= 4; size++)
    {
      omp_set_num_threads (size);
      test_completion ();
      test_data (size * 1000);
      test_detach ();
      test_fairness ();
      test_creating_in_critical ();
    }
  test_concurrency ();
  test_priorities ();
  return 0;
}
