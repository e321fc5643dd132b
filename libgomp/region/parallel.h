/* Starting parallel regions, for the entry points of combined constructs.  */

#ifndef GOMP_PARALLEL_H
#define GOMP_PARALLEL_H

#include "base/self.h"
#include "records.h"
#include "team/thread.h"

struct gomp_parallel
{
  void (*fn) (void *);
  void *data;
  unsigned num_threads, flags;
  const struct gomp_loop_spec *loop; /* That all members start in, or null.  */
  struct gomp_taskgroup *reductions; /* Or null.  */
};

#pragma GCC visibility push(hidden)

unsigned gomp_run_parallel (struct gomp_thread *self,
                            const struct gomp_parallel *region);
void gomp_start_parallel (struct gomp_thread *self,
                          const struct gomp_parallel *region);

#pragma GCC visibility pop

/* Run REGION, straight from an exported function.  Return the team's size.  */
INLINE unsigned
gomp_parallel (const struct gomp_parallel *region)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  return gomp_run_parallel (self, region);
}

/* The old way: only start it.  The program calls the body for the primary, and
   then GOMP_parallel_end, which is where the encountering task comes back.  */
INLINE void
gomp_parallel_start (const struct gomp_parallel *region)
{
  struct gomp_thread *self = gomp_self ();
  gomp_enter (self->task, GOMP_THIS_FRAME, GOMP_CALL_SITE);
  gomp_start_parallel (self, region);
}

#endif
