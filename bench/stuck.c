/* What bench/gdb.sh debugs: a team that waits for one thread's lock.  An
   argument asks for that many tasks, blocked behind a detach event.  */

#include <omp.h>
#include <stdlib.h>

#include "scene.h"

static omp_lock_t lock;
static int gate;

static VISIBLE int
add (int sum, int term)
{
  return sum + term;
}

/* For "next": every line has a call, which makes GDB unwind.  */
static VISIBLE void
stepped (void)
{
  for (int sum = 0; sum < 100000;)
    sum = add (sum, 1);
}

static VISIBLE void
block_tasks (long count)
{
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : gate)
  gate++;
  for (long i = 0; i < count; i++)
    {
#pragma omp task depend(in : gate)
      add (gate, 1);
    }
}

static VISIBLE void
take_part (int me)
{
  if (me == 1)
    {
      stepped ();
      PARK ();
    }
  arrive ();
  if (me % 2 == 0)
    omp_set_lock (&lock);
}

int
main (int argc, char **argv)
{
  set_scene (omp_get_max_threads ());
  omp_init_lock (&lock);
#pragma omp parallel
  {
    int me = omp_get_thread_num ();
    if (me == 1)
      omp_set_lock (&lock);
#pragma omp barrier
    if (me == 1 && argc > 1)
      block_tasks (atol (argv[1]));
    take_part (me);
  }
}
