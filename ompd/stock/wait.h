/* Whether a wait holds its thread up, and who could end it.  */

#ifndef OMPD_STOCK_WAIT_H
#define OMPD_STOCK_WAIT_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t stock_get_mutex_info (space_t *space, ompd_addr_t address,
                                gompd_mutex_info_t *info);
ompd_rc_t stock_get_wait_info (space_t *space, gompd_id_t id,
                               gompd_wait_info_t *info);

#endif
