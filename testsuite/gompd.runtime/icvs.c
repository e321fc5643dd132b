/* Setting ICVs, and whose copy a change reaches.  */

#include <limits.h>
#include <pthread.h>

#include "support.h"

static int initial_threads;

static bool
schedule_is (unsigned kind, int chunk)
{
  omp_sched_t actual_kind;
  int actual_chunk;
  omp_get_schedule (&actual_kind, &actual_chunk);
  return actual_kind == kind && actual_chunk == chunk;
}

static void *
check_defaults (void *unused)
{
  CHECK (omp_get_max_threads () == initial_threads);
  CHECK (!omp_get_dynamic () && omp_get_max_active_levels () == 1);
  CHECK (schedule_is (omp_sched_dynamic, 1));
  CHECK (omp_get_thread_limit () == INT_MAX && !omp_get_cancellation ());
  CHECK (omp_get_default_device () == 0 && omp_get_max_task_priority () == 0);
  CHECK (omp_get_thread_num () == 0 && omp_get_num_threads () == 1);
  CHECK (omp_get_team_size (0) == 1 && omp_get_ancestor_thread_num (1) == -1);
  CHECK (omp_get_num_teams () == 1 && omp_get_team_num () == 0);
  CHECK (!omp_in_final () && omp_get_active_level () == 0);
  CHECK (omp_get_default_allocator () == omp_default_mem_alloc);
  CHECK (omp_get_proc_bind () == omp_proc_bind_false);
  CHECK (omp_get_num_places () == 0 && omp_get_place_num () == -1);
  CHECK (omp_get_partition_num_places () == 0);
  return unused;
}

static void
test_values (void)
{
  omp_set_num_threads (-3);
  CHECK (omp_get_max_threads () == 1);
  omp_set_dynamic (256);
  CHECK (omp_get_dynamic () == 1);
  omp_set_dynamic (0);

  omp_set_max_active_levels (INT_MAX);
  omp_set_max_active_levels (-1);
  CHECK (omp_get_max_active_levels () == omp_get_supported_active_levels ());
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  omp_set_nested (0);
  CHECK (omp_get_max_active_levels () == 1 && !omp_get_nested ());
  omp_set_nested (1);
  CHECK (omp_get_max_active_levels () == 255 && omp_get_nested ());

  omp_set_schedule (omp_sched_static, -1);
  CHECK (schedule_is (omp_sched_static, 0));
  omp_set_schedule (omp_sched_guided | omp_sched_monotonic, 0);
  omp_set_schedule (9, 9);
  CHECK (schedule_is (omp_sched_guided | omp_sched_monotonic, 1));

  double before = omp_get_wtime ();
  AWAIT (omp_get_wtime () > before);
  CHECK (omp_get_wtick () > 0 && omp_get_wtick () < 1);
}

static void
test_scopes (void)
{
  omp_set_num_threads (3);
  omp_set_default_device (4);
  for (int round = 0; round < 2; round++)
#pragma omp parallel
    {
      int mine = 10 + omp_get_thread_num ();
      CHECK (omp_get_num_threads () == 3 && omp_get_max_threads () == 3);
      CHECK (omp_get_default_device () == 4);
      omp_set_num_threads (mine);
      for (int deferred = 0; deferred < 2; deferred++)
#pragma omp task if (deferred)
        {
          CHECK (omp_get_max_threads () == mine);
          omp_set_num_threads (1);
        }
      CHECK (omp_get_max_threads () == mine);
      omp_set_num_threads (2);
      omp_set_default_device (0);
    }
  CHECK (omp_get_max_threads () == 3 && omp_get_default_device () == 4);
}

int
main (void)
{
  initial_threads = omp_get_num_procs ();
  check_defaults (NULL);
  test_values ();
  test_scopes ();
  pthread_t other;
  CHECK (pthread_create (&other, NULL, check_defaults, NULL) == 0);
  return pthread_join (other, NULL);
}
