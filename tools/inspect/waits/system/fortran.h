/* The locks of libgfortran's I/O units.  */

#ifndef SYSTEM_FORTRAN_H
#define SYSTEM_FORTRAN_H

#include "inspect/waits/system/waiter.h"

/* WAIT is for a mutex.  If that is a unit's, make it a wait for the unit.  */
void describe_fortran_unit (struct waiter *, struct wait *wait);

#endif
