! The Fortran entry points.  With -fdefault-integer-8 this calls the _8_ forms.
! Needs OMP_PLACES=threads.

program routines
  use omp_lib
  use iso_c_binding
  implicit none

  call test_icvs
  call test_regions
  call test_locks
  call test_places
  call test_formats
  call test_allocators
  call test_devices
  call check (omp_pause_resource (omp_pause_soft, 0_4) == 0, 'pause')
  call check (omp_pause_resource_all (omp_pause_hard) == 0, 'pause all')
  call omp_display_env (.false.)

contains

  subroutine check (condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop what
  end subroutine

  ! The routines' logical results have four bytes, whatever the default.
  logical function holds (condition)
    logical(4), intent(in) :: condition
    holds = condition
  end function

  subroutine test_icvs
    integer(omp_sched_kind) :: schedule
    integer :: chunk
    call omp_set_num_threads (huge (0))
    call check (omp_get_max_threads () == huge (0_4), 'a huge team size')
    call omp_set_num_threads (3)
    call omp_set_dynamic (.true.)
    call check (holds (omp_get_dynamic ()), 'dynamic')
    call omp_set_dynamic (.false.)
    call omp_set_nested (.true.)
    call check (holds (omp_get_nested ()), 'nested')
    call omp_set_max_active_levels (2)
    call check (omp_get_max_active_levels () == 2, 'active levels')
    call check (omp_get_supported_active_levels () == 255, 'supported levels')
    call omp_set_schedule (omp_sched_guided, 6)
    call omp_get_schedule (schedule, chunk)
    call check (schedule == omp_sched_guided .and. chunk == 6, 'schedule')
    call omp_set_num_teams (4)
    call omp_set_teams_thread_limit (5)
    call check (omp_get_max_teams () == 4, 'teams')
    call check (omp_get_teams_thread_limit () == 5, 'teams thread limit')
    call check (omp_get_thread_limit () == huge (0_4), 'thread limit')
    call check (omp_get_max_task_priority () == 0, 'priority')
    call check (.not. holds (omp_get_cancellation ()), 'cancellation')
    call check (omp_get_wtime () > 0 .and. omp_get_wtick () < 1, 'timers')
  end subroutine

  subroutine test_regions
    integer :: total, squares(100), i
    integer(omp_event_handle_kind) :: event
    total = 0
    !$omp parallel reduction(+:total) private(event)
    total = omp_get_thread_num () + omp_get_num_threads ()
    call check (holds (omp_in_parallel ()), 'in parallel')
    call check (omp_get_level () + omp_get_active_level () == 2, 'levels')
    call check (omp_get_team_size (1) == 3, 'team size')
    call check (omp_get_team_size (huge (0)) == -1, 'no such level')
    call check (omp_get_ancestor_thread_num (1) == omp_get_thread_num (), &
                'ancestor')
    !$omp workshare
    squares = [(i * i, i = 1, 100)]
    !$omp end workshare
    !$omp task final(.true.)
    call check (holds (omp_in_final ()), 'final')
    !$omp end task
    !$omp task detach(event)
    call omp_fulfill_event (event)
    !$omp end task
    !$omp end parallel
    call check (total == 12 .and. sum (squares) == 338350, 'results')
    call check (omp_get_num_teams () == 1 .and. omp_get_team_num () == 0, &
                'league')
  end subroutine

  subroutine test_locks
    integer(omp_lock_kind) :: lock
    integer(omp_nest_lock_kind) :: nests(2)
    integer :: total
    total = 0
    nests = 77
    call omp_init_lock (lock)
    call omp_init_nest_lock (nests(1))
    !$omp parallel
    call omp_set_nest_lock (nests(1))
    call check (omp_test_nest_lock (nests(1)) == 2, 'nesting')
    call omp_set_lock (lock)
    call check (.not. holds (omp_test_lock (lock)), 'a held lock')
    total = total + 1
    call omp_unset_lock (lock)
    call omp_unset_nest_lock (nests(1))
    call omp_unset_nest_lock (nests(1))
    !$omp end parallel
    call omp_destroy_lock (lock)
    call omp_destroy_nest_lock (nests(1))
    call check (total == 3 .and. nests(2) == 77, 'locks')
  end subroutine

  subroutine test_places
    integer, allocatable :: places(:)
    integer :: ids(2), i
    allocate (places(omp_get_num_places ()))
    call check (size (places) == omp_get_num_procs (), 'places')
    call check (size (places) == omp_get_partition_num_places (), 'partition')
    call omp_get_partition_place_nums (places)
    call check (all (places == [(i, i = 0, size (places) - 1)]), 'numbers')
    ids = -1
    call omp_get_place_proc_ids (0, ids)
    call check (omp_get_place_num_procs (0) == 1, 'size of a place')
    call check (ids(1) >= 0 .and. ids(2) == -1, 'CPUs of a place')
    call check (omp_get_place_num () == 0, 'place')
    call check (omp_get_proc_bind () == omp_proc_bind_true, 'binding')
  end subroutine

  subroutine test_formats
    character(8) :: text
    character(*), parameter :: format = 'at %L of %N!'
    call omp_set_affinity_format (format(:11))
    call check (omp_get_affinity_format (text) == 11, 'format length')
    call check (text == 'at %L of', 'a cut format')
    call check (omp_capture_affinity (text, '%0.3n') == 3, 'captured length')
    call check (text == '000', 'padding')
    call omp_display_affinity ('')
    !$omp error at(execution) severity(warning) message(format(:2))
  end subroutine

  subroutine test_allocators
    integer(omp_allocator_handle_kind) :: wide
    type(c_ptr) :: memory
    wide = omp_init_allocator (omp_default_mem_space, 2, &
      [omp_alloctrait (omp_atk_pinned, omp_atv_false), &
       omp_alloctrait (omp_atk_alignment, 512)])
    call omp_set_default_allocator (wide)
    call check (omp_get_default_allocator () == wide, 'default allocator')
    memory = omp_alloc (8_c_size_t, omp_null_allocator)
    call check (iand (transfer (memory, 0_c_intptr_t), 511_c_intptr_t) == 0, &
                'alignment')
    call omp_free (memory, wide)
    call omp_set_default_allocator (omp_default_mem_alloc)
    call omp_destroy_allocator (wide)
  end subroutine

  subroutine test_devices
    integer :: copied(3)
    call omp_set_default_device (2)
    call check (omp_get_default_device () == 2, 'default device')
    call check (omp_get_num_devices () + omp_get_initial_device () &
                + omp_get_device_num () == 0, 'device numbers')
    copied = 1
    !$omp target firstprivate(copied)
    copied = 2
    !$omp end target
    call check (holds (omp_is_initial_device ()), 'initial device')
    call check (all (copied == 1), 'firstprivate')
  end subroutine

end program
