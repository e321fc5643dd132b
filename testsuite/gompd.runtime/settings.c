/* Print the settings as a program sees them, one a line.  */

#include <errno.h>
#include <pthread.h>

#include "support.h"

static void
print_levels (int level)
{
  printf ("threads%d=%d\nbind%d=%d\n", level, omp_get_max_threads (), level,
          omp_get_proc_bind ());
  if (level < 3)
#pragma omp parallel num_threads(1)
    print_levels (level + 1);
}

static size_t
stack_size (void)
{
  pthread_attr_t attributes;
  size_t size;
  CHECK (pthread_getattr_np (pthread_self (), &attributes) == 0);
  pthread_attr_getstacksize (&attributes, &size);
  pthread_attr_destroy (&attributes);
  return size;
}

int
main (void)
{
  omp_sched_t kind;
  int chunk;
  CHECK (errno == 0);
  omp_get_schedule (&kind, &chunk);
  printf ("schedule=%x,%d\n", kind, chunk);
  print_levels (0);

#define PRINT(name) printf (#name "=%d\n", omp_get_##name ())
  PRINT (dynamic);
  PRINT (max_active_levels);
  PRINT (thread_limit);
  PRINT (max_teams);
  PRINT (teams_thread_limit);
  PRINT (cancellation);
  PRINT (default_device);
  PRINT (max_task_priority);
  PRINT (num_places);

  char text[40];
  omp_capture_affinity (text, sizeof text, NULL);
  printf ("affinity=%.7s\n", text);

  uintptr_t allocator = omp_get_default_allocator ();
  void *volatile memory = omp_alloc (10000, omp_null_allocator);
  if (allocator < 256)
    printf ("allocator=%d\n", (int)allocator);
  else
    printf ("allocator=%s\n", !memory                    ? "full"
                              : (uintptr_t)memory % 4096 ? "plain"
                                                         : "aligned");
  omp_free (memory, omp_null_allocator);

  omp_set_dynamic (0);
#pragma omp parallel num_threads(3)
#pragma omp masked filter(omp_get_num_threads() - 1)
  printf ("team=%d\nstack=%zuk\n", omp_get_num_threads (),
          omp_get_thread_num () ? stack_size () >> 10 : 0);
  return 0;
}
