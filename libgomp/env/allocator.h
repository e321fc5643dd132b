/* Memory allocators.  */

#ifndef GOMP_ALLOCATOR_H
#define GOMP_ALLOCATOR_H

#include "base.h"

#define GOMP_DEFAULT_MEM_ALLOC 1

struct gomp_trait
{
  int key;
  uintptr_t value;
};

EXPORT uintptr_t omp_init_allocator (uintptr_t space, int count,
                                     const struct gomp_trait *traits);
EXPORT void omp_destroy_allocator (uintptr_t handle);
EXPORT uintptr_t omp_get_default_allocator (void);

#pragma GCC visibility push(hidden)

/* The allocator that a value of OMP_ALLOCATOR describes, or 0.  */
uintptr_t gomp_parse_allocator (const char *value);

#pragma GCC visibility pop

#endif
