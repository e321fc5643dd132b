/* Getting at a core that may be compressed or on a pipe.  */

#ifndef COREFILE_H
#define COREFILE_H

#include "process/process.h"

/* Return a descriptor of a regular file with the plain contents of PATH, which
   is "-" for standard input.  Or set the process's error, and return -1.  */
int open_core_file (struct process *, const char *path);

#endif
