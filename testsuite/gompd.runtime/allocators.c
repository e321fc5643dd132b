/* Allocators and their traits.  */

#include <stddef.h>

#include "support.h"

void GOMP_add_alloc (void *);
bool GOMP_is_alloc (void *);

#define MAKE(...)                                                             \
  omp_init_allocator (omp_default_mem_space,                                  \
                      COUNT_OF (((omp_alloctrait_t[]){ __VA_ARGS__ })),       \
                      (omp_alloctrait_t[]){ __VA_ARGS__ })

static bool
aligned (void *volatile memory, size_t alignment)
{
  return memory && (uintptr_t)memory % alignment == 0;
}

static void
test_predefined (omp_allocator_handle_t handle)
{
  volatile size_t huge = SIZE_MAX / 2;
  CHECK (!omp_alloc (0, handle) && !omp_calloc (3, 0, handle));
  CHECK (!omp_alloc (huge * 2, handle) && !omp_calloc (huge, 4, handle));
  char *memory = omp_aligned_alloc (512, 100, handle);
  CHECK (aligned (memory, 512));
  memset (memory, 7, 100);
  for (size_t size = 1000000; size >= 100; size /= 100)
    {
      memory = omp_realloc (memory, size, omp_null_allocator, handle);
      CHECK (aligned (memory, _Alignof(max_align_t)) && memory[99] == 7);
    }
  CHECK (!omp_realloc (memory, 0, handle, handle));
  memory = omp_aligned_calloc (64, 10, 10, handle);
  CHECK (aligned (memory, 64) && memory[99] == 0);
  omp_free (memory, omp_null_allocator);
  omp_free (NULL, handle);
}

static void
test_pools (void)
{
  omp_allocator_handle_t strict = MAKE (
      { omp_atk_pool_size, 4096 }, { omp_atk_fallback, omp_atv_null_fb },
      { omp_atk_sync_hint, omp_atv_contended });
  omp_allocator_handle_t chained
      = MAKE ({ omp_atk_pool_size, 16 }, { omp_atk_fb_data, strict },
              { omp_atk_fallback, omp_atv_allocator_fb });
  omp_allocator_handle_t lenient
      = MAKE ({ omp_atk_pool_size, 16 }, { omp_atk_alignment, 1024 });

#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4000; i++)
    {
      void *memory = omp_alloc (900, strict);
      CHECK (memory);
      omp_free (memory, strict);
    }

  char *memory = omp_calloc (3000, 1, chained);
  CHECK (memory && !omp_alloc (3000, strict) && !omp_alloc (3000, chained));
  memory = omp_realloc (memory, 3900, strict, omp_null_allocator);
  CHECK (memory && !omp_realloc (memory, 5000, strict, strict));
  memory[0] = 5;
  memory = omp_realloc (memory, 5000, lenient, strict);
  CHECK (aligned (memory, 1024) && memory[0] == 5);
  omp_free (memory, lenient);
  CHECK ((memory = omp_alloc (4000, strict)));
  omp_free (memory, strict);

  omp_destroy_allocator (lenient);
  omp_destroy_allocator (chained);
  omp_destroy_allocator (strict);
}

static void
test_default_allocator (void)
{
  omp_allocator_handle_t wide = MAKE ({ omp_atk_alignment, 256 });
  int value = 3;
  omp_set_default_allocator (wide);
#pragma omp parallel num_threads(3) firstprivate(value) allocate(value)
  {
    CHECK (aligned (&value, 256) && value == 3);
    CHECK (omp_get_default_allocator () == wide);
    omp_set_default_allocator (omp_low_lat_mem_alloc);
  }
  CHECK (omp_get_default_allocator () == wide);
  omp_set_default_allocator (omp_default_mem_alloc);
  omp_destroy_allocator (wide);
}

int
main (void)
{
  for (int handle = omp_null_allocator; handle <= omp_thread_mem_alloc;
       handle++)
    test_predefined (handle);
  test_predefined (200); /* ompx_gnu_pinned_mem_alloc */
  test_predefined (201); /* ompx_gnu_managed_mem_alloc */
  test_pools ();
  test_default_allocator ();

  CHECK (!MAKE ({ omp_atk_alignment, 24 }) && !MAKE ({ 99, 1 }));
  CHECK (!MAKE ({ omp_atk_access, omp_atv_null_fb }));
  CHECK (!omp_init_allocator (77, 0, NULL));

  char blocks[2];
  GOMP_add_alloc (blocks);
  CHECK (!GOMP_is_alloc (blocks + 1) && GOMP_is_alloc (blocks));
  CHECK (!GOMP_is_alloc (blocks) && !GOMP_is_alloc (NULL));
  return 0;
}
