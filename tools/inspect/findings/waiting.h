/* Threads that wait, but not provably for good.  */

#ifndef WAITING_H
#define WAITING_H

#include "inspect/findings/findings.h"

/* Account for the blocked threads that no finding has yet.  */
void find_waiting (struct inspect_target *, struct graph *);

/* Set ITERATION in the roots of all findings.  */
void note_iterations (struct inspect_target *);

wording say_event, say_busy_thread, say_unknown_holder, say_open_cycle,
    say_child_process;

#endif
