/* A library with SIZE bytes of TLS.  It wraps malloc as tracers do, which
   works only if that TLS does not come from malloc.  */

#include <stdlib.h>

extern void *__libc_malloc (size_t);

#ifndef SIZE
#define SIZE 8
#endif
#ifndef ALIGNMENT
#define ALIGNMENT 64
#endif

__thread char tally[SIZE] __attribute__ ((aligned (ALIGNMENT)));

void *
malloc (size_t size)
{
  tally[SIZE - 1] = 1;
  return __libc_malloc (size);
}
