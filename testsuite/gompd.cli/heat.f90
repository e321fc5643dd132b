! Fortran names: a module, a contained and an external procedure.

module solver
  use omp_lib
  implicit none
  integer(omp_lock_kind) :: edge
contains
  subroutine relax()
    !$omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) call exchange()
    !$omp end parallel
  end subroutine
end module

subroutine exchange()
  use solver
  call take()
contains
  subroutine take()
    call omp_set_lock(edge)
  end subroutine
end subroutine

program heat
  use solver
  call omp_init_lock(edge)
  call omp_set_lock(edge)
  call relax()
end program
