! Regions in a main program and in its contained procedure.
program weather
  !$omp parallel num_threads(1) ! OUTER
  call advance
  !$omp end parallel
contains
  subroutine advance
    !$omp parallel num_threads(1) ! INNER
    call abort ! ABORT
    !$omp end parallel
  end subroutine
end program
