/* Who waits for whom, for Graphviz.  */

#ifndef DOT_H
#define DOT_H

#include "process/process.h"

/* Print PROCESS as the next of *COUNT in a graph; or end the graph.  */
void print_dot_process (FILE *, struct process *process, size_t *count);
void print_dot_end (FILE *, size_t count);

#endif
