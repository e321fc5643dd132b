/* Which MPI calls the ranks of a job are in.  */

#ifndef MPI_CALLS_H
#define MPI_CALLS_H

#include "inspect/report.h"
#include "report/members.h"

/* If STACK is inside MPI, return the call, as "MPI_Recv at halo.f90:13", and
   set *INSIDE to the number of frames that lie within it.  */
const char *find_mpi_call (struct arena *, const struct inspect_stack *stack,
                           size_t *inside);

/* Print a headline, unless no rank is in MPI or the job is making progress. */
void print_mpi_calls (FILE *, const struct members *, bool color);

#endif
