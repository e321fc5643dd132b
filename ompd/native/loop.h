/* The progress of worksharing loops, and the waits inside them.  */

#ifndef OMPD_NATIVE_LOOP_H
#define OMPD_NATIVE_LOOP_H

#include "model.h"

/* The KIND is GOMP_LOOP_NONE if MEMBER is in no loop.  */
ompd_rc_t load_loop (space_t *space, const struct view *member,
                     struct loop_record *loop);

/* Complete INFO for the task WAITER in an ordered or doacross wait.  */
ompd_rc_t examine_ordered (space_t *space, const struct view *waiter,
                           gompd_wait_info_t *info);
ompd_rc_t examine_doacross (space_t *space, const struct view *waiter,
                            gompd_wait_info_t *info);

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_get_loop_info (space_t *space, gompd_id_t parallel,
                                uint32_t thread_num, gompd_loop_info_t *info);

#endif
