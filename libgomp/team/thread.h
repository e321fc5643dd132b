/* The life of a thread record, and of initial threads in particular.  */

#ifndef GOMP_THREAD_H
#define GOMP_THREAD_H

#include "base/self.h"
#include "records.h"

#pragma GCC visibility push(hidden)

COLD struct gomp_thread *gomp_adopt_thread (void);

/* The calling thread if it is registered, which the thread that loaded the
   runtime is even before its first construct.  */
struct gomp_thread *gomp_known_self (void);

/* A record that is not yet registered, and its way back.  */
struct gomp_thread *gomp_new_thread (void);
void gomp_spare_thread (struct gomp_thread *thread);

/* Make SELF the calling thread, which the runtime has started.  */
void gomp_begin_worker (struct gomp_thread *self);

/* SELF, the calling thread, stops being an OpenMP thread.  */
void gomp_end_thread (struct gomp_thread *self);

/* End the workers of the calling thread, for omp_pause_resource.  Return false
   inside a region.  */
bool gomp_release_workers (void);

#pragma GCC visibility pop

/* The calling thread, which becomes an OpenMP thread if it is not one.  */
INLINE struct gomp_thread *
gomp_self (void)
{
  struct gomp_thread *self = gomp_self_if_any ();
  return likely (self) ? self : gomp_adopt_thread ();
}

#endif
