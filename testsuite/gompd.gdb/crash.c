/* A worker follows a null pointer or, given an argument, overflows its stack.
 */

#include <omp.h>
#include <stddef.h>

static __attribute__ ((noinline)) int
descend (volatile const char *above)
{
  volatile char page[4096];
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
  page[0] = above[0]; /* FAULT */
  return above == page ? 0 : descend (page) + page[0];
}

static __attribute__ ((noinline)) int
survey (const char *start, int batch)
{
#pragma omp parallel num_threads(2) /* REGION */
  if (omp_get_thread_num () == 1)
    descend (start);
  return batch;
}

int
main (int argc, char **argv)
{
  return survey (argc > 1 ? argv[1] : NULL, 17);
}
