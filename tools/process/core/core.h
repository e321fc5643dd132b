/* Reading a core file, which may be truncated or damaged.  */

#ifndef CORE_H
#define CORE_H

#include "process/process.h"

/* Open the core at PATH, or "-", as the process, and take its one reading.  */
bool load_core (struct process *, const char *path);
/* Read only what is in the core itself, or also what the files supply.  */
bool read_core (struct process *, uint64_t address, void *buffer, size_t size,
                bool from_files);
void close_core (struct core *);

#endif
