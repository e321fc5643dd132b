/* C++ objects in clauses: each copy is made and destroyed once, also that of a
   cancelled task.  */

#include <stdexcept>
#include <vector>

#include "support.h"

static int made, destroyed;

// NOLINTBEGIN(misc-non-private-member-variables-in-classes)
struct tracked
{
  const tracked *self = this; // Shows a copy that was moved bytewise.
  int value = 0;

  tracked () { bump (&made); }
  tracked (const tracked &other) : value (other.value) { bump (&made); }
  ~tracked ()
  {
    CHECK (self == this);
    bump (&destroyed);
  }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

#pragma omp declare reduction(+ : tracked : omp_out.value += omp_in.value)

static void
test_tasks ()
{
  tracked object, total;
  std::vector<int> items (50, 2);
  for (object.value = 0; object.value < 300; object.value++)
    {
      int expected = object.value;
#pragma omp task firstprivate(object) if (expected % 3) depend(inout : made)
      CHECK (object.value == expected);
    }
#pragma omp taskloop firstprivate(object) reduction(+ : total) shared(items)
  for (auto item = items.begin (); item < items.end (); ++item)
    total.value += *item * object.value;
  CHECK (total.value == 30000);

#pragma omp taskgroup
  for (int i = 0; i < 100; i++)
#pragma omp task firstprivate(object)
    {
#pragma omp cancel taskgroup if (object.value)
    }
}

static void
test_exceptions ()
{
  int caught = 0;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 20; i++)
#pragma omp task
    try
      {
        throw std::runtime_error ("kept within the task");
      }
    catch (const std::exception &)
      {
        bump (&caught);
      }
  CHECK (caught == 20);
}

int
main ()
{
  for (int size = 1; size <= 3; size++)
    {
      omp_set_num_threads (size);
#pragma omp parallel
#pragma omp single
      test_tasks ();
      CHECK (made == destroyed);
      test_exceptions ();
    }
}
