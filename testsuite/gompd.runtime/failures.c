/* The runtime when threads or memory cannot be had.  Of the calls that ask for
   them, those from number $THREADS_LEFT or $BLOCKS_LEFT on fail.  Link with
   -rdynamic.  */

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>

#include "support.h"

static bool
refuse (const char *limit, int *calls)
{
  const char *value = getenv (limit);
  return value && bump (calls) >= atoi (value);
}

int
pthread_create (pthread_t *thread, const pthread_attr_t *attributes,
                void *(*start) (void *), void *data)
{
  static int calls;
  __typeof__ (pthread_create) *real = dlsym (RTLD_NEXT, "pthread_create");
  return refuse ("THREADS_LEFT", &calls)
             ? EAGAIN
             : real (thread, attributes, start, data);
}

void *__libc_memalign (size_t, size_t);

void *
aligned_alloc (size_t alignment, size_t size)
{
  static int calls;
  return refuse ("BLOCKS_LEFT", &calls) ? NULL
                                        : __libc_memalign (alignment, size);
}

int
posix_memalign (void **memory, size_t alignment, size_t size)
{
  return (*memory = aligned_alloc (alignment, size)) ? 0 : ENOMEM;
}

/* Return the size of the team.  */
static int
run_region (int levels)
{
  int size = 0, present = 0, sum = 0;
#pragma omp parallel num_threads(levels == 2 ? 6 : 2)
  {
    bump (&present);
#pragma omp masked
    size = omp_get_num_threads ();
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 20; i++)
#pragma omp task depend(inout : sum)
#pragma omp atomic
      sum += i;
    if (levels > 1)
      run_region (levels - 1);
  }
  CHECK (present == size && sum == 190);
  return size;
}

int
main (void)
{
  omp_set_max_active_levels (2);
  for (int round = 0; round < 3; round++)
    printf ("%d ", run_region (2));
  unsetenv ("THREADS_LEFT");
  printf ("then %d\n", run_region (2));
  return 0;
}
