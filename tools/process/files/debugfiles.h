/* Finding and opening a module's debug information.  */

#ifndef DEBUGFILES_H
#define DEBUGFILES_H

#include "process/files/modules.h"

/* libdwfl's find_debuginfo callback.  It never uses the network, and so may
   run while the process stands still.  */
int find_local_debug_file (Dwfl_Module *, void **data, const char *name,
                           Dwarf_Addr base, const char *file, const char *link,
                           GElf_Word checksum, char **found);

/* Return the module's debug information or null, and set *BIAS.  This may ask
   the servers in DEBUGINFOD_URLS, and the module may gain symbols by that.  */
Dwarf *dwarf_of (struct module *, Dwarf_Addr *bias);
void close_debug_files (struct module *);

#endif
