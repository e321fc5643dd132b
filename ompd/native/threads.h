/* Finding, listing and describing threads.  */

#ifndef OMPD_NATIVE_THREADS_H
#define OMPD_NATIVE_THREADS_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_find_thread (space_t *space, ompd_thread_id_t kind,
                              uint64_t id, struct thread_facts *facts);
ompd_rc_t native_open_thread (space_t *space, gompd_id_t id,
                              struct thread_facts *facts);
ompd_rc_t native_member_thread (space_t *space,
                                const struct region_facts *region, int64_t num,
                                struct thread_facts *facts);
ompd_rc_t native_check_thread (space_t *space,
                               const struct thread_facts *facts);
ompd_rc_t native_get_state (space_t *space, const struct thread_facts *facts,
                            ompt_state_t *state, ompd_wait_id_t *wait_id);
ompd_rc_t native_get_thread_info (space_t *space, gompd_id_t thread,
                                  gompd_thread_info_t *info);
ompd_rc_t native_for_each_thread (space_t *space, gompd_thread_visitor_t visit,
                                  void *data);
ompd_rc_t native_get_worker_root_pc (space_t *space, ompd_addr_t *pc);
ompd_rc_t native_get_progress (space_t *space, gompd_progress_t *progress);

#endif
