/* GCC's own libgomp keeps no list of its threads, and does not record what
   they wait for.  We tell libgompd both, from the threads' registers and
   stacks.  */

#ifndef STOCK_STOCK_H
#define STOCK_STOCK_H

#include "inspect/model/target.h"

/* Call this before asking RUNTIME about a thread.  It does nothing if libgompd
   can find the threads in glibc's lists, which spares the front end listing
   them at each stop.  */
void supply_stock_threads (struct runtime *runtime);

/* Tell each stock runtime where every thread is, unless that has been done.
   Until then its threads have the state ompt_state_undefined and no wait. What
   has been read of them before is brought up to date.  */
void supply_stock_waits (struct inspect_target *target);

#endif
