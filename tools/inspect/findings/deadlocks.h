/* Threads that will never go on.  */

#ifndef DEADLOCKS_H
#define DEADLOCKS_H

#include "inspect/findings/findings.h"

void find_deadlocks (struct inspect_target *, struct graph *);

wording say_cycle, say_barrier_mismatch, say_lost_holder,
    say_uninitialized_lock, say_refused_lock, say_ended_thread,
    say_lost_in_fork, say_all_asleep;

#endif
