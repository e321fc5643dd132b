/* A library that uses OpenMP, and like some others wants static TLS.  */

#include "support.h"

#ifdef GREEDY
__thread long slot __attribute__ ((tls_model ("initial-exec")));

long *
slot_address (void)
{
  return &slot;
}
#else
int
plugin_threads (void)
{
  char text[8];
  omp_capture_affinity (text, sizeof text, "%A");
  omp_free (omp_alloc (1, omp_null_allocator), omp_null_allocator);
  return headcount (omp_get_max_threads ());
}
#endif
