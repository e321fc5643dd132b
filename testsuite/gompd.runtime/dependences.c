/* Task dependences of each kind.  */

#include "support.h"

/* GCC 12 has no syntax for these, so they are written as later ones do.  */
void GOMP_taskwait_depend_nowait (void **depend);

static void
make_object (omp_depend_t *object, void *address, uintptr_t kind)
{
  void *words[] = { address, (void *)kind };
  memcpy (object, words, sizeof words);
}

static void
test_readers_and_writers (void)
{
  int value = 0, reads = 0;
  for (int round = 0; round < 50; round++)
    {
#pragma omp task depend(inout : value) shared(value, reads) if (round % 7)
      CHECK (value++ == round && peek (&reads) == 3 * round);
      for (int i = 0; i < 3; i++)
#pragma omp task depend(in : value, value) shared(value, reads)
        {
          CHECK (value == round + 1);
          bump (&reads);
        }
    }
#pragma omp taskwait depend(in : value)
  CHECK (value == 50);
#pragma omp task depend(in : value) depend(out : value) shared(reads) if (0)
  CHECK (reads == 150);
}

static void
test_mutexes (void)
{
  int counts[3] = { 0 };
  for (int i = 0; i < 90; i++)
    {
      int *a = &counts[i % 3], *b = &counts[(i + 1) % 3];
#pragma omp task depend(mutexinoutset : *a, *b)
      {
        int before = *a;
        sched_yield ();
        *a = before + 1;
        ++*b;
      }
    }
#pragma omp taskwait depend(iterator(i = 0 : 3), in : counts[i])
  CHECK (counts[0] == 60 && counts[1] == 60 && counts[2] == 60);
}

static void
test_objects (void)
{
  int value = 0;
  omp_depend_t object, set;
#pragma omp depobj(object) depend(out : value)
  make_object (&set, &value, 5); /* inoutset */
#pragma omp task depend(depobj : object) shared(value)
  value = 10;
  for (int i = 0; i < 8; i++)
#pragma omp task depend(depobj : set) shared(value)
    CHECK (bump (&value) >= 10);
#pragma omp depobj(object) update(in)
#pragma omp task depend(depobj : object) shared(value)
  CHECK (value == 18);
#pragma omp depobj(object) destroy
#pragma omp taskwait
}

static void
test_all_memory (void)
{
  int cells[20] = { 0 };
  omp_depend_t all;
  make_object (&all, NULL, 3); /* inout: omp_all_memory */
  for (int round = 0; round < 6; round += 2)
    {
      for (int i = 0; i < 20; i++)
#pragma omp task depend(in : cells[i]) shared(cells)
        CHECK (cells[i]++ == round);
#pragma omp task depend(depobj : all) shared(cells)
      for (int i = 0; i < 20; i++)
        CHECK (cells[i]++ == round + 1);
    }
#pragma omp taskwait
}

/* Tasks that wait for an event must not hold up the one that makes them.  */
static void
test_held_back (void)
{
  int gate = 0, link = 0, passed = 0;
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : gate)
  sched_yield ();
  GOMP_taskwait_depend_nowait (
      (void *[]){ (void *)2, (void *)1, &link, &gate });
  for (int i = 0; i < 20000; i++)
#pragma omp task depend(in : link) shared(gate, passed)
    {
      CHECK (gate);
      bump (&passed);
    }
  gate = 1;
  omp_fulfill_event (event);
#pragma omp taskwait
  CHECK (passed == 20000);
}

/* Readers run together, and so do the tasks of an inoutset.  */
static void
test_overlap (uintptr_t kind)
{
  int arrivals = 0;
  omp_depend_t object;
  make_object (&object, &arrivals, kind);
#pragma omp parallel num_threads(3)
#pragma omp single
  {
#pragma omp task depend(out : arrivals)
    sched_yield ();
    for (int i = 0; i < 3; i++)
#pragma omp task depend(depobj : object)
      meet (&arrivals, 3);
  }
}

static void
test_all (void)
{
  test_readers_and_writers ();
  test_mutexes ();
  test_objects ();
  test_all_memory ();
  /* Outside a region, every task runs as it is made.  */
  if (omp_get_level ())
    test_held_back ();
}

int
main (void)
{
  test_all ();
  for (int size = 1; size <= 4; size++)
#pragma omp parallel num_threads(size)
#pragma omp task
    test_all ();
  test_overlap (1);
  test_overlap (5);
  return 0;
}
