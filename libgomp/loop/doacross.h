/* Doacross loops.  */

#ifndef GOMP_DOACROSS_H
#define GOMP_DOACROSS_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Begin the loop over the outermost of DIMENSIONS, and return
   where to store their iteration counts before gomp_measure_doacross.  */
uint64_t *gomp_begin_doacross (struct gomp_thread *self, unsigned dimensions);
void gomp_measure_doacross (struct gomp_loop *loop);
void gomp_end_doacross (struct gomp_thread *self);

/* Tell those who wait that the member is asking for a chunk, and what it got.
 */
void gomp_doacross_asks (struct gomp_loop *loop);
void gomp_doacross_got (struct gomp_loop *loop, bool chunk);

#pragma GCC visibility pop

#endif
