! A function in the list of a WRITE statement writes to the same unit, which
! the argument gives.  Another thread then wants that unit too.
program units
  use omp_lib
  implicit none
  integer :: unit
  character(len=16) :: argument
  call get_command_argument (1, argument)
  read (argument, *) unit
  if (unit < 0) then
     open (newunit=unit, status='scratch')
  else if (unit /= 6) then
     open (unit, status='scratch')
  end if
  print '(i0)', getpid ()
  flush (6)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num () == 1) then
     write (unit, *) 'residual', residual ()
  else
     !$omp barrier
     write (unit, *) 'done'
  end if
  !$omp end parallel
contains
  real function residual ()
    !$omp barrier
    write (unit, *) 'no bracket'
    residual = 1
  end function
end program
