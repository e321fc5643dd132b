/* The calling thread's record.  */

#include "base/self.h"

__thread struct gomp_thread *gomp_tls_self;
ptrdiff_t gomp_tls_offset READ_MOSTLY;
uint32_t gomp_thread_count;

void
gomp_measure_tls (void)
{
#ifdef GOMP_HAS_TLS_OFFSET
  /* A new thread's static TLS, and nothing else, lies between its stack and
     its thread pointer.  Dynamic TLS comes from the heap.  */
  uintptr_t address = (uintptr_t)&gomp_tls_self;
  uintptr_t thread_pointer = (uintptr_t)gomp_load_tls (0);
  if (!load_relaxed (&gomp_tls_offset)
      && (uintptr_t)__builtin_frame_address (0) < address
      && address < thread_pointer)
    store_relaxed (&gomp_tls_offset, address - thread_pointer);
#endif
}
