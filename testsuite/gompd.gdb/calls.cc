/* A thread stays in the library call that the argument names.  Without OpenMP
   another thread joins it, and with it a team waits at a barrier.  */

#include <cstdlib>
#include <mutex>
#include <omp.h>
#include <thread>

#include "scene.h"

extern "C" int MPI_Recv ();

static std::mutex table_lock;

extern "C" VISIBLE void
cell (char call)
{
  arrive ();
  if (call == 'm')
    MPI_Recv (); // MPI
  else if (call == 's')
    sleep (1000); // SLEEP
  else
    {
      table_lock.lock ();
      const std::lock_guard<std::mutex> again (table_lock); // MUTEX
    }
  arrive ();
}

extern "C" VISIBLE void
solve (char call)
{
  set_scene (1);
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    cell (call);
#else
  std::thread (cell, call).join ();
#endif
}

int
main (int argc, char **argv)
{
  solve (argv[argc - 1][0]);
}
