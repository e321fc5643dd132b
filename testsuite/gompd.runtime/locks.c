/* Simple and nestable locks, also as the oldest binaries ask for them.  */

#include "support.h"

/* An OMP_1.0 nestable lock has eight bytes and belongs to a thread.  */
#define OLD(type, name)                                                       \
  type old_##name (void *);                                                   \
  __asm__(".symver old_" #name ", omp_" #name "@OMP_1.0")

OLD (void, init_lock);
OLD (void, set_lock);
OLD (int, test_lock);
OLD (void, unset_lock);
OLD (void, destroy_lock);
OLD (void, init_nest_lock);
OLD (void, set_nest_lock);
OLD (int, test_nest_lock);
OLD (void, unset_nest_lock);
OLD (void, destroy_nest_lock);

static omp_lock_t lock;
static omp_nest_lock_t nest;

static void
test_contention (void)
{
  long simple_count = 0, nest_count = 0;
#pragma omp parallel num_threads(5)
  for (int i = 0; i < 2000; i++)
    {
      if (i % 2)
        omp_set_lock (&lock);
      else
        AWAIT (omp_test_lock (&lock));
      simple_count++;
      omp_unset_lock (&lock);

      omp_set_nest_lock (&nest);
      CHECK (omp_test_nest_lock (&nest) == 2);
      omp_unset_nest_lock (&nest);
      long before = nest_count;
      if (i % 100 == 0)
        sched_yield ();
      nest_count = before + 1;
      omp_unset_nest_lock (&nest);
    }
  CHECK (simple_count == 10000 && nest_count == 10000);
}

static void
test_task_ownership (void)
{
  omp_set_lock (&lock);
  CHECK (!omp_test_lock (&lock));
  for (int depth = 1; depth <= 70000; depth++)
    CHECK (omp_test_nest_lock (&nest) == depth);
#pragma omp task if (0)
  CHECK (!omp_test_nest_lock (&nest));
#pragma omp parallel num_threads(2)
  CHECK (!omp_test_nest_lock (&nest) && !omp_test_lock (&lock));
  for (int depth = 70000; depth > 0; depth--)
    omp_unset_nest_lock (&nest);
  omp_unset_lock (&lock);
}

static void
test_old_locks (void)
{
  int words[4] = { -1, -1, -1, 77 };
  int *simple = words, *nestable = words + 1;
  old_init_lock (simple);
  old_init_nest_lock (nestable);
  old_set_lock (simple);
  old_set_nest_lock (nestable);
#pragma omp parallel num_threads(2)
  CHECK (!old_test_lock (simple)
         && old_test_nest_lock (nestable) == (omp_get_thread_num () ? 0 : 2));
  old_unset_lock (simple);
  old_unset_nest_lock (nestable);
  old_unset_nest_lock (nestable);
#pragma omp parallel num_threads(2)
#pragma omp masked filter(1)
  {
    CHECK (old_test_lock (simple) && old_test_nest_lock (nestable) == 1);
    old_unset_lock (simple);
    old_unset_nest_lock (nestable);
  }
  old_destroy_lock (simple);
  old_destroy_nest_lock (nestable);
  CHECK (words[3] == 77);
}

int
main (void)
{
  memset (&lock, 0xff, sizeof lock);
  memset (&nest, 0xff, sizeof nest);
  omp_init_lock (&lock);
  omp_init_nest_lock (&nest);
  test_task_ownership ();
  test_contention ();
  omp_destroy_lock (&lock);
  omp_destroy_nest_lock (&nest);
  test_old_locks ();
  return 0;
}
