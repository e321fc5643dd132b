! An MPI job in which rank 2 waits for a message that nobody sends.
program halo
  use mpi
  implicit none
  integer :: rank, provided, error, cells, total

  call MPI_Init_thread (MPI_THREAD_FUNNELED, provided, error)
  call MPI_Comm_rank (MPI_COMM_WORLD, rank, error)
  cells = 0
  !$omp parallel num_threads(2) reduction(+:cells)
  cells = cells + 1
  !$omp end parallel
  if (rank == 2) call MPI_Recv (cells, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce (cells, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Finalize (error)
end program halo
