! Twins in Fortran, with the arguments of twins.h.

program arrays
  implicit none
  character(len=20) :: name
  logical :: safe
  real, allocatable :: a(:), b(:)
  integer :: i

  call get_command_argument (1, name)
  safe = command_argument_count () < 2
  allocate (a(100), b(100), source=1.0)

  select case (name)
  case ('workshare')
    !$omp parallel
    !$omp workshare
    a = b + 1
    !$omp end workshare nowait
    if (safe) then
      !$omp barrier
    end if
    !$omp workshare
    b(1:99) = a(2:100)
    !$omp end workshare
    !$omp end parallel
  case ('allocatables')
    !$omp parallel do reduction(+:a) schedule(dynamic)
    do i = 1, 10
      a = a + 1
      b(merge (i, 1, safe)) = a(1)
    end do
  case ('tasks')
    !$omp parallel
    !$omp single
    do i = 1, 2
      !$omp task firstprivate(a, i)
      a(1) = i
      b(merge (10 * i, 1, safe)) = sum (a)
      !$omp end task
    end do
    !$omp end single
    !$omp end parallel
  case default
    print '(a)', 'workshare', 'allocatables', 'tasks'
  end select
end program
