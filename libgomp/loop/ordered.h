/* The ordered construct.  */

#ifndef GOMP_ORDERED_H
#define GOMP_ORDERED_H

#include "records.h"

#pragma GCC visibility push(hidden)

/* Let later chunks have their turn.  Needs GOMP_ENTER.  */
void gomp_finish_ordered_chunk (struct gomp_thread *self);

#pragma GCC visibility pop

#endif
