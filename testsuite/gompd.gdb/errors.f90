! A worker ends the program in the way that its argument names.
program errors
  use omp_lib
  implicit none
  character(16) :: way
  call get_command_argument(1, way)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) call finish(len_trim(way))
  !$omp end parallel
contains
  subroutine finish(length)
    integer :: length, cells(4)
    select case (way)
    case ('bounds')
       cells(length) = 1 ! BOUNDS
    case ('open')
       open (10, file='/nonexistent/input', status='old') ! OPEN
    case ('read')
       read (way, *) cells(1) ! READ
    case ('stop')
       stop 3
    case ('exit')
       call exit(4)
    end select
  end subroutine
end program
