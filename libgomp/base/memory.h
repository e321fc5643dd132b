/* Memory that the runtime cannot do without.  */

#ifndef GOMP_MEMORY_H
#define GOMP_MEMORY_H

#include "base.h"

#pragma GCC visibility push(hidden)

/* The memory is zeroed, and aligned to a cache line, or to ALIGNMENT if that
   is more.  Release it with free.  Failure is fatal.  */
void *gomp_allocate (size_t size);
void *gomp_allocate_aligned (size_t size, size_t alignment);

/* MEMORY is about to be freed.  If it is large, give its pages back to the
   system, which malloc may never do.  */
void gomp_discard_pages (void *memory, size_t size);

#pragma GCC visibility pop

#endif
