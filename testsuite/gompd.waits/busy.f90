! A correct program whose threads share I/O units, one inside the other.
program busy
  implicit none
  interface
     integer (c_int) function sched_yield () bind (c)
       use iso_c_binding
     end function
  end interface
  integer :: i
  print '(i0)', getpid ()
  flush (6)
  open (10, file='/dev/null')
  open (11, file='/dev/zero')
  do
     !$omp parallel do num_threads(3)
     do i = 1, 300
        write (10, *) logged (i)
        write (11, *) i
     end do
  end do
contains
  integer function logged (k)
    integer, intent(in) :: k
    write (11, *) k
    logged = k + sched_yield ()
  end function
end program
