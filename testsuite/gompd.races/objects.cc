/* Edges around the constructors and destructors of private copies.  */

#include <vector>

#include "twins.h"

TWIN (copy_for_task)
{
  std::vector<long> numbers (10);
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    long *original = numbers.data ();
#pragma omp task firstprivate(numbers)
    {
      ++(safe ? numbers[0] : *original);
      end_step ();
    }
    await_steps (1);
    ++*original;
  }
}

/* An undeferred task is copied when its dependences are met.  */
TWIN (copy_after_dependence)
{
  std::vector<long> numbers (10);
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    long other, *named = safe ? &data : &other;
    use ((long)named);
#pragma omp task depend(out : data)
    {
      numbers.push_back (1);
      end_step ();
    }
    await_steps (1);
#pragma omp task depend(in : *named) firstprivate(numbers) if (false)
    use (numbers.back ());
  }
}

typedef std::vector<long> list;

#pragma omp declare reduction(                                                \
    append:list                                                               \
    : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

TWIN (declared_reductions)
{
  list all, *original = &all;
#pragma omp parallel num_threads(3) reduction(task, append : all)
  {
#pragma omp task in_reduction(append : all)
    all.push_back (1);
  }
#pragma omp parallel num_threads(3) reduction(append : all)
  {
    all.push_back (2);
    await_steps (omp_get_thread_num ());
    if (!safe)
      use (original->size ());
    end_step ();
  }
}
