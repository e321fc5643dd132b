/* A module's dynamic symbols, read from memory as the dynamic loader does.  */

#ifndef EXPORTS_H
#define EXPORTS_H

#include "process/files/modules.h"

/* Whether the module has a table that the other two can use.  */
bool has_hash_table (struct module *);
/* Set *ADDRESS to the module's definition of NAME.  */
bool find_export (struct module *, const char *name, uint64_t *address);
/* Whether it has an OpenMP runtime linked in, for all that its imports say. */
bool may_contain_runtime (struct module *);

#endif
