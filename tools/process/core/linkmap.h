/* The files of a core that does not list them.  */

#ifndef LINKMAP_H
#define LINKMAP_H

#include "process/core/notes.h"

/* Add the process's PROGRAM and its libraries to the files in NOTES.  */
void read_link_map (struct process *, struct notes *notes);

#endif
