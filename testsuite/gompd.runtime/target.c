/* Device constructs, which run on the host.  */

#include "support.h"

static void
test_initial_task (void)
{
#pragma omp parallel num_threads(2)
  {
    int mine = omp_get_thread_num (), tasks = 0;
#pragma omp target map(tasks) thread_limit(3)
    {
      CHECK (omp_is_initial_device () && omp_get_device_num () == 0);
      CHECK (omp_get_level () == 0 && omp_get_thread_num () == 0);
      CHECK (headcount (5) == 3);
#pragma omp task shared(tasks)
      tasks++;
    }
    CHECK (tasks == 1 && omp_get_thread_num () == mine);
  }
  volatile int limit = 100000;
#pragma omp target thread_limit(limit)
  CHECK (omp_get_thread_limit () == 100000);
}

static void
test_copies (void)
{
  char odd[3] = "a";
  _Alignas(128) long aligned[5] = { 1 };
  int turn = 0;
  for (int i = 0; i < 20; i++)
    {
      aligned[4] = i;
#pragma omp target firstprivate(odd, aligned) map(turn) nowait depend(inout   \
                                                                      : turn)
      {
        void *volatile address = aligned;
        CHECK ((uintptr_t)address % 128 == 0);
        CHECK (odd[0]++ == 'a' && aligned[4] == turn++);
      }
    }
#pragma omp target firstprivate(odd) map(turn) depend(in : turn) device(3)
  CHECK (odd[0]++ == 'a' && turn == 20);
  CHECK (odd[0] == 'a');
#pragma omp target firstprivate(aligned)
  CHECK (aligned[0]++ == 1);
  CHECK (aligned[0] == 1);
}

/* Constructs that move no data still order the tasks around them.  */
static void
test_data_constructs (void)
{
  int value = 0, link = 0, *pointer = &value;
#pragma omp target data map(value) use_device_ptr(pointer)
  CHECK (pointer == &value);

  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : value)
  sched_yield ();
#pragma omp target enter data map(to                                          \
                                  : value) nowait                             \
depend(in                                                                     \
       : value) depend(out                                                    \
                       : link)
#pragma omp task depend(inout : link) shared(value)
  CHECK (value++ == 1 && link == 0);
  value = 1;
  omp_fulfill_event (event);
#pragma omp target update from(value) depend(in : link)
  CHECK (value == 2);
#pragma omp target exit data map(from : value) if (0)
#pragma omp taskwait
}

int
main (void)
{
  test_initial_task ();
  test_copies ();
  for (int size = 1; size <= 3; size++)
#pragma omp parallel num_threads(size)
#pragma omp single
    {
      test_copies ();
      test_data_constructs ();
    }
  return 0;
}
