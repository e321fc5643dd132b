/* Surviving a fork.  */

#ifndef GOMP_FORK_H
#define GOMP_FORK_H

#include "base.h"

#pragma GCC visibility push(hidden)

/* Held around dl_iterate_phdr by threads that the program does not know to be
   running.  The C library would leave its own lock locked in a child.  */
extern uint32_t gomp_loader_mutex;

void gomp_watch_forks (void);

#pragma GCC visibility pop

#endif
