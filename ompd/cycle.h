/* Noticing a cycle in a chain of the target's pointers, which damaged memory
   may contain.  This is Brent's method: it takes constant space, and time
   linear in the length of the chain.  */

#ifndef OMPD_CYCLE_H
#define OMPD_CYCLE_H

#include "tool.h"

/* Starts as zeros.  */
struct cycle_check
{
  ompd_addr_t mark;
  uint64_t steps;
};

/* Note that the chain goes on to ADDRESS.  ompd_rc_error if it has a cycle. */
static inline ompd_rc_t
follow (struct cycle_check *check, ompd_addr_t address)
{
  EXPECT (address != check->mark);
  check->steps++;
  if ((check->steps & (check->steps - 1)) == 0)
    check->mark = address;
  return ompd_rc_ok;
}

#endif
