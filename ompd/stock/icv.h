/* The values of the internal control variables.  */

#ifndef OMPD_STOCK_ICV_H
#define OMPD_STOCK_ICV_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t stock_get_icv (space_t *space, struct icv_owner owner, enum icv icv,
                         uint64_t *value, struct text *text);

#endif
