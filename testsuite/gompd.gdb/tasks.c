/* Tasks in every state, and a loop whose chunks the runtime hands out.  */

#include <omp.h>

#include "scene.h"

static int input, output, started;

static VISIBLE void
in_leaf (void)
{
  __atomic_store_n (&started, 1, __ATOMIC_SEQ_CST);
  PARK ();
}

static VISIBLE void
branch (int height)
{
#pragma omp task /* LEAF */
  in_leaf ();
  while (!__atomic_load_n (&started, __ATOMIC_SEQ_CST))
    sched_yield ();
#pragma omp task /* NESTED */
  {
    omp_event_handle_t event;
#pragma omp task detach(event) depend(out : input) /* DETACHED */
    input = height;
#pragma omp taskyield
    for (int i = 0; i < 5000; i++)
      {
#pragma omp task depend(in : input) /* BLOCKED */
        output = input;
      }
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
