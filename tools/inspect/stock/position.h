/* Where a thread is, as libgompd wants to know it.  */

#ifndef STOCK_POSITION_H
#define STOCK_POSITION_H

#include "inspect/model/threads.h"

/* Fill in POSITION for THREAD and the stock RUNTIME.  Return false if the
   thread's registers are not to be had.  */
bool find_position (struct runtime *runtime, struct thread *thread,
                    gompd_position_t *position);

#endif
