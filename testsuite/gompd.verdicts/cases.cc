/* As cases.c, for what takes C++.  */

#include <cstring>
#include <exception>
#include <omp.h>
#include <stdexcept>
#include <unistd.h>
#include <vector>

#define NOINLINE __attribute__ ((noinline))

volatile double sink;

class Table
{
  double cells[64];

public:
  Table ();
};

NOINLINE Table &
table ()
{
  static Table squares;
  return squares;
}

Table::Table ()
{
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 64; i++)
    cells[i] = i < 32 ? i : table ().cells[i - 32];
}

NOINLINE static double
gradient (int element)
{
  if (element == 5)
    throw std::runtime_error ("gradient is not finite"); /* THROW */
  return element;
}

/* Its clean-up runs first, and takes the frame that threw off the stack.  */
NOINLINE static double
with_cleanup (int element)
{
  std::vector<double> scratch (element + 1);
  return scratch[element] + gradient (element);
}

NOINLINE static void
assemble (double (*function) (int))
{
#pragma omp parallel for num_threads(4) /* ASSEMBLE */
  for (int element = 0; element < 8; element++)
    sink = function (element);
}

static double
give_up (int element)
{
  if (element == 5)
    std::terminate ();
  return element;
}

static void
throw_in_task ()
{
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task /* THROWING_TASK */
  sink = gradient (5);
}

/* The other thread stays out of the barrier, so that it cannot run the task
   early.  */
static void
task_outlives_buffer ()
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    {
      std::vector<int> buffer (1 << 20);
      int *data = buffer.data ();
#pragma omp task firstprivate(data) /* LATE_TASK */
      for (int i = 0; i < 1 << 20; i++)
        data[i] = i;
    }
  else
    pause ();
}

int
main (int argc, char **argv)
try
  {
#define RUN(name, call)                                                       \
  if (argc > 1 && std::strcmp (argv[1], name) == 0)                           \
  call
    RUN ("static_init", table ());
    RUN ("throw_escapes", assemble (gradient));
    RUN ("throw_with_cleanup", assemble (with_cleanup));
    RUN ("terminate", assemble (give_up));
    RUN ("throw_in_task", throw_in_task ());
    RUN ("task_outlives_buffer", task_outlives_buffer ());
    return 1;
  }
catch (const std::exception &)
  {
    return 2;
  }
