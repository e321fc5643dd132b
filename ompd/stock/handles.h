/* The threads, regions and tasks behind the standard's handles.  */

#ifndef OMPD_STOCK_HANDLES_H
#define OMPD_STOCK_HANDLES_H

#include "members.h"

/* These give ompd_rc_stale_handle if they find that it has ended.  */
ompd_rc_t resolve_thread (space_t *space, const struct thread_facts *facts,
                          struct thread **thread);
ompd_rc_t resolve_task (space_t *space, const struct task_facts *facts,
                        struct region **region);

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t stock_find_thread (space_t *space, ompd_thread_id_t kind,
                             uint64_t id, struct thread_facts *facts);
ompd_rc_t stock_open_thread (space_t *space, gompd_id_t id,
                             struct thread_facts *facts);
ompd_rc_t stock_check_thread (space_t *space,
                              const struct thread_facts *facts);
ompd_rc_t stock_get_state (space_t *space, const struct thread_facts *facts,
                           ompt_state_t *state, ompd_wait_id_t *wait_id);
ompd_rc_t stock_current_region (space_t *space,
                                const struct thread_facts *from,
                                struct region_facts *facts);
ompd_rc_t stock_current_task (space_t *space, const struct thread_facts *from,
                              struct task_facts *facts);
ompd_rc_t stock_open_region (space_t *space, gompd_id_t id,
                             struct region_facts *facts);
ompd_rc_t stock_recall_region (space_t *space, struct identity identity,
                               struct region_facts *facts);
ompd_rc_t stock_check_region (space_t *space,
                              const struct region_facts *facts);
ompd_rc_t stock_member_thread (space_t *space, const struct region_facts *from,
                               int64_t num, struct thread_facts *facts);
ompd_rc_t stock_member_task (space_t *space, const struct region_facts *from,
                             int64_t num, struct task_facts *facts);
ompd_rc_t stock_open_task (space_t *space, gompd_id_t id,
                           struct task_facts *facts);
ompd_rc_t stock_check_task (space_t *space, const struct task_facts *facts);
ompd_rc_t stock_task_region (space_t *space, const struct task_facts *from,
                             struct region_facts *facts);
ompd_rc_t stock_task_frames (space_t *space, const struct task_facts *task,
                             ompd_addr_t *exit_frame,
                             ompd_addr_t *enter_frame);
ompd_rc_t stock_generating_task (space_t *space, const struct task_facts *from,
                                 struct task_facts *facts);
ompd_rc_t stock_scheduling_task (space_t *space, const struct task_facts *from,
                                 struct task_facts *facts);

#endif
