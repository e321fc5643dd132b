/* The CPU quota of the process's control groups.  */

#ifndef GOMP_QUOTA_H
#define GOMP_QUOTA_H

#include "base.h"

#pragma GCC visibility push(hidden)

/* How many whole CPUs' time the control groups grant.  */
uint32_t gomp_cpu_quota (void);

#pragma GCC visibility pop

#endif
