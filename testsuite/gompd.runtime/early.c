/* Only reads a setting, which the runtime must have loaded by then.  Needs
   OMP_MAX_TASK_PRIORITY=9.  */

#include <omp.h>

static int priority;

static void __attribute__ ((constructor)) before_main (void)
{
  priority = omp_get_max_task_priority ();
}

int
main (void)
{
  return priority != 9;
}
