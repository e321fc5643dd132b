/* For a target region on the host, libgomp hides a thread's teams.  Here the
   member that the argument names hangs in one.  */

#include <omp.h>
#include <stdlib.h>

static void
take_twice (void)
{
  omp_lock_t lock;
  omp_init_lock (&lock);
  omp_set_lock (&lock);
  omp_set_lock (&lock);
}

int
main (int argc, char **argv)
{
#pragma omp parallel num_threads(3)
  if (argc > 1 && omp_get_thread_num () == strtol (argv[1], NULL, 10))
    {
#pragma omp target
      take_twice ();
    }
}
