/* Memory that the runtime cannot do without.  */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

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

void
gomp_discard_pages (void *memory, size_t size)
{
  /* A multiple of every size of page.  */
  const size_t unit = 64 * 1024;
  size_t skipped = -(uintptr_t)memory & (unit - 1);
  if (size >= skipped + unit)
    madvise ((char *)memory + skipped, (size - skipped) & -unit,
             MADV_DONTNEED);
}
