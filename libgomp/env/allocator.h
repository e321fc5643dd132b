/* Memory allocators.  */

#ifndef GOMP_ALLOCATOR_H
#define GOMP_ALLOCATOR_H

#include "base.h"

#define GOMP_DEFAULT_MEM_ALLOC 1

#pragma GCC visibility push(hidden)

/* The allocator that a value of OMP_ALLOCATOR describes, or 0.  */
uintptr_t gomp_parse_allocator (const char *value);

#pragma GCC visibility pop

#endif
