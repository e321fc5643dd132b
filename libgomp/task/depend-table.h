/* What a task keeps about the dependences of its children.  */

#ifndef GOMP_DEPEND_TABLE_H
#define GOMP_DEPEND_TABLE_H

#include "task/scheduler.h"

struct gomp_depend_table
{
  uint32_t lock;
  uint32_t tasks;    /* Unfinished children with dependences.  */
  uint32_t runnable; /* Those that are queued or running.  */
  uint32_t wake_at;  /* Wake the parent when TASKS is down to this; or 0.  */
  uint32_t queues;
  uint32_t bits; /* There are 2**BITS buckets.  */
  struct gomp_depend_queue **buckets;
  struct gomp_member *owner; /* The parent's.  */

  /* By how long recent tasks fell short of GOMP_SMALL_TASK_NS, in sum, and
     when the last of them ended.  */
  uint32_t smallness;
  uint64_t last_end;

  /* The parent's own; see throttle.c.  */
  uint32_t excused;
  uint32_t slowness;

  struct gomp_depend_queue all_memory;
};

#pragma GCC visibility push(hidden)

void gomp_weigh_dependent (struct gomp_depend_table *table,
                           const struct gomp_timing *timing);

#pragma GCC visibility pop

#endif
