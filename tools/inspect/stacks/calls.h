/* What a return address tells of its call.

   A frame is missing from the stack once its function has ended in a tail
   call, and in a stripped library most frames have no name.  The caller's
   relocations still say which routine it asked for.  */

#ifndef CALLS_H
#define CALLS_H

#include "inspect/model/target.h"

/* The symbol that the call before RETURN_ADDRESS names, as "GOMP_barrier".
   Null for a call through a variable, and unless can_read_calls.  */
const char *called_routine (struct inspect_target *, uint64_t return_address);

/* Whether that call is known to go through a register or a variable.  */
bool is_indirect_call (struct inspect_target *, uint64_t return_address);

/* Whether the target's CPU is x86-64, i386 or AArch64.  */
bool can_read_calls (const struct inspect_target *);

/* The body of a construct whose address is loaded as the first argument just
   ahead of the call before RETURN_ADDRESS, or 0.  Only for x86-64.  */
uint64_t body_argument (struct inspect_target *, uint64_t return_address);

#endif
