/* The symbols that a loaded file takes from others, read from its dynamic
   section.  That is in memory even if the file is stripped.  */

#ifndef IMPORTS_H
#define IMPORTS_H

#include "inspect/model/target.h"

/* Return the loaded file that has ADDRESS, or null.  */
const struct loaded_file *file_at (struct inspect_target *, uint64_t address);

/* The address of FILE's global offset table, or 0.  */
uint64_t offset_table_of (struct inspect_target *, const struct loaded_file *);

/* The symbol whose address the loader stores at SLOT in FILE, or null.  */
const char *import_at (struct inspect_target *, const struct loaded_file *,
                       uint64_t slot);

#endif
