/* Memory that the runtime cannot do without.  */

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/error.h"

void *
gomp_allocate_aligned (size_t size, size_t alignment)
{
  void *memory;
  if (posix_memalign (&memory, alignment > CACHE_LINE ? alignment : CACHE_LINE,
                      size ? size : 1))
    gomp_fatal ("out of memory allocating %zu bytes", size);
  return memset (memory, 0, size);
}

void *
gomp_allocate (size_t size)
{
  return gomp_allocate_aligned (size, CACHE_LINE);
}
