/* Tasks in every state.  */

#include <omp.h>

#include "scene.h"

static int input, output, started;

static VISIBLE void
in_leaf (void)
{
  __atomic_store_n (&started, 1, __ATOMIC_SEQ_CST);
  PARK ();
}

/* Leave a task to the other thread.  */
static void
await (const int *flag)
{
  while (!__atomic_load_n (flag, __ATOMIC_SEQ_CST))
    sched_yield ();
}

static VISIBLE void
branch (int height)
{
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : input) /* DETACHED */
  __atomic_store_n (&input, height, __ATOMIC_SEQ_CST);
  await (&input);
  for (int i = 0; i < 5000; i++)
    {
#pragma omp task depend(in : input) /* BLOCKED */
      output = input;
    }
#pragma omp task /* LEAF */
  in_leaf ();
  await (&started);
#pragma omp task /* NESTED */
  {
#pragma omp task /* QUEUED */
    output++;
    PARK ();
  }
#pragma omp taskwait
}

int
main (void)
{
  set_scene (2);
#pragma omp parallel num_threads(2) /* REGION */
#pragma omp master
#pragma omp task if (0) /* BRANCH */
  branch (3);
}
