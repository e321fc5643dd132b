/* An MPI job in which rank 2 deadlocks, and the others wait for it.  */

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

#include <mpi.h>

static omp_lock_t halo;

int
main (int argc, char **argv)
{
  int rank, provided;
  MPI_Init_thread (&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  printf ("pid %d\n", getpid ());
  fflush (stdout);
  omp_init_lock (&halo);
  omp_set_lock (&halo);
#pragma omp parallel num_threads(3)
  if (rank == 2 && omp_get_thread_num () == 1)
    omp_set_lock (&halo);
  MPI_Barrier (MPI_COMM_WORLD);
  return MPI_Finalize ();
}
