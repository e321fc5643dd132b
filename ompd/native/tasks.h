/* Finding, listing and describing tasks and taskgroups.  */

#ifndef OMPD_NATIVE_TASKS_H
#define OMPD_NATIVE_TASKS_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t native_open_task (space_t *space, gompd_id_t id,
                            struct task_facts *facts);
ompd_rc_t native_current_task (space_t *space,
                               const struct thread_facts *thread,
                               struct task_facts *facts);
ompd_rc_t native_member_task (space_t *space,
                              const struct region_facts *region, int64_t num,
                              struct task_facts *facts);
ompd_rc_t native_check_task (space_t *space, const struct task_facts *facts);
ompd_rc_t native_generating_task (space_t *space,
                                  const struct task_facts *task,
                                  struct task_facts *facts);
ompd_rc_t native_scheduling_task (space_t *space,
                                  const struct task_facts *task,
                                  struct task_facts *facts);
ompd_rc_t native_task_frames (space_t *space, const struct task_facts *task,
                              ompd_addr_t *exit_frame,
                              ompd_addr_t *enter_frame);
ompd_rc_t native_get_task_info (space_t *space, gompd_id_t task,
                                gompd_task_info_t *info);
ompd_rc_t native_for_each_task (space_t *space, gompd_task_visitor_t visit,
                                void *data);
ompd_rc_t native_get_taskgroup_info (space_t *space, gompd_id_t taskgroup,
                                     gompd_taskgroup_info_t *info);

#endif
