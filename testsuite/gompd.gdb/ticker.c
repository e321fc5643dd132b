/* Regions and tasks without end.  */

#include "scene.h"

int
main (void)
{
  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  all_set ();
  for (;;)
    {
#pragma omp parallel num_threads(2)
#pragma omp task /* TASK */
      usleep (1000);
    }
}
