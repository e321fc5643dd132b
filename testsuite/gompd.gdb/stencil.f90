! A worker in a task in a region, in Fortran.
subroutine look(cell)
  integer :: cell
  cell = cell + 1
end subroutine

subroutine relax(sweeps)
  use omp_lib
  integer :: sweeps, grid, cell
  grid = 64 + sweeps
  cell = 0
  !$omp parallel num_threads(2) ! REGION
  if (omp_get_thread_num() == 1) then ! BODY
    call look(cell)
  end if
  !$omp end parallel
  print *, grid, cell
end subroutine

program stencil
  call relax(3)
end program
