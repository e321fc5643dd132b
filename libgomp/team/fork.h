/* Surviving a fork.  */

#ifndef GOMP_FORK_H
#define GOMP_FORK_H

#include "base.h"

#pragma GCC visibility push(hidden)

void gomp_watch_forks (void);

/* Whether the thread with holder id HOLDER stayed behind in a parent.  */
bool gomp_lost_in_fork (uint32_t holder);

#pragma GCC visibility pop

#endif
