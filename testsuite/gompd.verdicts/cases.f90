! As cases.c, for what takes Fortran.
program cases
  use omp_lib
  implicit none
  character(32) :: name
  real(8) :: total
  call get_command_argument(1, name)
  total = 0
  !$omp parallel num_threads(2) reduction(+:total)
  if (name == 'recursive_write' .and. omp_get_thread_num() == 1) then
     write (6, *) 'residual', residual(1) ! WRITE
  else if (name == 'main_stack' .and. omp_get_thread_num() == 0) then
     call work(total)
  else if (name == 'worker_stack' .and. omp_get_thread_num() == 1) then
     call work(total)
  else if (name == 'bad_number' .and. omp_get_thread_num() == 1) then
     read (name, *) total ! BAD_READ
  end if
  !$omp end parallel
  print *, total
contains
  real function residual(k)
    integer, intent(in) :: k
    write (6, *) 'warning: no bracket for cell', k ! INNER_WRITE
    residual = real(k)
  end function

  subroutine work(s)
    real(8) :: s, tmp(2000, 2000)
    call random_number(tmp)
    s = sum(tmp)
  end subroutine
end program
