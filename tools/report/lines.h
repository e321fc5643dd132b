/* The labels that launchers put on the output of their processes.  */

#ifndef LINES_H
#define LINES_H

#include <stdbool.h>
#include <stddef.h>

enum label_style
{
  UNLABELLED,
  OPEN_MPI_LABEL, /* "[1,0]<stdout>:", from mpirun --tag-output.  */
  MPICH_LABEL,    /* "[0] ", from mpiexec -prepend-rank.  */
  NAME_LABEL      /* " 0: " from srun -l, or "node1: " from pdsh.  */
};

/* Some output of one process: a label from START to TEXT, and then up to END.
 */
struct fragment
{
  enum label_style style;
  const char *start, *text, *end;
};

/* Return the first fragment of the line, or of the rest of a line, that goes
   from START to END.  */
struct fragment first_fragment (const char *start, const char *end);

#endif
