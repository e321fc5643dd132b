/* How sure a deadlock is.  */

#ifndef CERTAINTY_H
#define CERTAINTY_H

#include "inspect/findings/findings.h"

/* Call those deadlocks only likely whose proof has a gap, and call it one if
   all threads are asleep.  This changes which nodes are possible, so it comes
   last.  */
void weigh_deadlocks (struct inspect_target *, struct graph *);

#endif
