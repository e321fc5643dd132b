/* Waits outside OpenMP.  */

#ifndef SYSTEM_H
#define SYSTEM_H

#include "inspect/waits/sources.h"

wait_source find_system_wait;

#endif
