/* The symbols of a module.  */

#ifndef SYMBOLS_H
#define SYMBOLS_H

#include "process/files/modules.h"

/* Set *ADDRESS to the module's definition of the symbol NAME.  */
bool find_in_module (struct module *, const char *name, uint64_t *address);
/* Return the symbol that ADDRESS is *OFFSET bytes into, or null.  */
const char *symbol_at (struct module *, uint64_t address, uint64_t *offset);

#endif
