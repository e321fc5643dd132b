// C++ names, and functions that are inlined around a directive.

#include <map>
#include <omp.h>
#include <string>
#include <vector>

namespace sim
{
using history = std::map<std::string, std::vector<int> >;
omp_lock_t lock;

template <typename Cell> struct grid
{
  __attribute__ ((always_inline)) void
  operator<< (history &past) const
  {
    omp_set_lock (&lock);
    past.clear ();
  }

  void
  relax () const
  {
    history past;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num () == 1)
      *this << past;
  }
};

template <typename Cell>
__attribute__ ((noinline)) std::string
operator+ (const grid<Cell> &cells)
{
  cells.relax ();
  return "done";
}
}

int
main ()
{
  omp_init_lock (&sim::lock);
  omp_set_lock (&sim::lock);
  return (+sim::grid<sim::history> ()).empty ();
}
