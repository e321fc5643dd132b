/* The values of the internal control variables.  */

#ifndef OMPD_NATIVE_ICV_H
#define OMPD_NATIVE_ICV_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_get_icv (space_t *space, struct icv_owner owner, enum icv icv,
                          uint64_t *value, struct text *text);
ompd_rc_t native_get_control_vars (space_t *space, struct text *lines);

#endif
