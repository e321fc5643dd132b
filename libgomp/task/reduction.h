/* The task reductions that taskgroups carry.  */

#ifndef GOMP_REDUCTION_H
#define GOMP_REDUCTION_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Give REDUCTIONS, in the compiler's format, copies for THREADS threads.
   Return a duplicate for a taskgroup, which lasts as long as they do.  */
uintptr_t *gomp_allocate_reductions (uintptr_t *reductions, unsigned threads);

/* Tell the compiled code that REDUCTIONS have no copies to combine.  */
void gomp_skip_reductions (uintptr_t *reductions);

/* Begin a taskgroup for this member's REDUCTIONS of a worksharing construct.
   Use the COPIES that another member got, unless null.  Return them.  */
void *gomp_join_reductions (struct gomp_thread *self, uintptr_t *reductions,
                            void *copies, unsigned threads);

#pragma GCC visibility pop

#endif
