/* OpenMP's barriers and waits for tasks, as conditions in the wait-for graph.
   Every thread must have its node.  */

#ifndef CONDITIONS_H
#define CONDITIONS_H

#include "inspect/model/snapshot.h"
#include "inspect/waits/graph.h"

/* Add the unfinished tasks, with what each needs.  This comes first.  */
void add_task_conditions (struct inspect_target *, struct graph *);

/* Whether there is a queued task that OMP's thread might run while it waits.
 */
bool may_run_a_task (const struct omp_thread *omp);

/* The condition that ends OMP's wait, or 0 if none is known.  The wait is not
   one for a mutex.  */
node_t openmp_condition (struct graph *, const struct omp_thread *omp);

#endif
