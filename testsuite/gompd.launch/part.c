/* A part of a program, which says what runtime it is on and whether that
   counts right.  Macros add needs that our runtime cannot meet.  */

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>

#define ITERATIONS 1000

/* Every member must know its team, or the sum is wrong.  */
static int
count (void)
{
  int sum = 0;
#ifdef NEWER
  /* The test renames the version of this construct's entry point.  */
#pragma omp parallel for schedule(runtime) num_threads(4)
  for (int i = 0; i < ITERATIONS; i++)
#pragma omp atomic
    sum += omp_get_num_threads () == 4;
#else
#pragma omp parallel num_threads(4) reduction(+ : sum)
  for (int i = omp_get_thread_num (); i < ITERATIONS;
       i += omp_get_num_threads ())
    sum++;
#endif
#ifdef OPENACC
  int accelerated = 0;
#pragma acc parallel loop reduction(+ : accelerated)
  for (int i = 0; i < ITERATIONS; i++)
    accelerated++;
  sum = sum == accelerated ? sum : -1;
#endif
  return sum;
}

#ifdef OFFLOAD
/* A compiler for a GPU would add a call of this.  */
extern void GOMP_offload_register_ver (void);
void (*registration) (void) = GOMP_offload_register_ver;
#endif

/* The default team size shows whether two parts share a runtime.  */
void
run_part (void)
{
  Dl_info runtime;
  dladdr ((void *)omp_get_num_threads, &runtime);
  printf ("%d on %s, default %d\n", count (), runtime.dli_fname,
          omp_get_max_threads ());
  fflush (stdout);
  omp_set_num_threads (77);
}
