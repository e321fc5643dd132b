/* Reading and checking the runtime's descriptor.  */

#ifndef OMPD_NATIVE_PARSE_H
#define OMPD_NATIVE_PARSE_H

#include "records.h"

/* Fill in SPACE from the descriptor at ADDRESS.  ompd_rc_incompatible if that
   is none that we can read.  */
ompd_rc_t load_descriptor (space_t *space, ompd_addr_t address);

#endif
