// A worker in a member function of a template.

#include <omp.h>

__attribute__ ((noinline)) void
look ()
{
  __asm__ volatile("");
}

namespace algebra
{
template <typename T> struct matrix
{
  T
  scale (T factor)
  {
    T norm = factor * 2;
#pragma omp parallel num_threads(2) // REGION
    {
      if (omp_get_thread_num () == 1) // BODY
        look ();
    }
    return norm;
  }
};
}

int
main ()
{
  return algebra::matrix<int> ().scale (21) != 42;
}
