/* OpenMP as a source of waits.  */

#ifndef WAITS_OPENMP_H
#define WAITS_OPENMP_H

#include "inspect/waits/sources.h"

wait_source find_openmp_wait;

/* A kind that this release does not know gets general words.  */
const struct wait_kind *openmp_wait_kind (gompd_wait_kind_t);

/* Fill in the holder of WAIT from what RUNTIME says of its MUTEX.  */
void set_openmp_holder (struct runtime *, const gompd_mutex_info_t *mutex,
                        struct wait *wait);

/* Whether THREAD's wait came from this source.  */
static inline bool
waits_in_openmp (const struct thread *thread)
{
  return thread->omp && thread->omp->wait.kind != gompd_wait_none
         && !thread->gone;
}

#endif
