/* What a task waits for, and whether that holds it up.  */

#ifndef OMPD_NATIVE_WAIT_H
#define OMPD_NATIVE_WAIT_H

#include "ompd/reader.h"

/* The state of a thread whose task has the enum gomp_wait WAIT.  */
ompt_state_t state_in_wait (uint64_t wait);

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_get_mutex_info (space_t *space, ompd_addr_t address,
                                 gompd_mutex_info_t *info);
ompd_rc_t native_get_wait_info (space_t *space, gompd_id_t task,
                                gompd_wait_info_t *info);

#endif
