/* Describing threads, regions, tasks and dependences by their ids.  */

#ifndef OMPD_STOCK_INFO_H
#define OMPD_STOCK_INFO_H

#include "ompd/reader.h"

/* These are the reader's routines; see ompd/reader.h.  */
ompd_rc_t stock_get_thread_info (space_t *space, gompd_id_t id,
                                 gompd_thread_info_t *info);
ompd_rc_t stock_for_each_thread (space_t *space, gompd_thread_visitor_t visit,
                                 void *data);
ompd_rc_t stock_get_parallel_info (space_t *space, gompd_id_t id,
                                   gompd_parallel_info_t *info);
ompd_rc_t stock_for_each_member (space_t *space, gompd_id_t id,
                                 gompd_member_visitor_t visit, void *data);
ompd_rc_t stock_get_progress (space_t *space, gompd_progress_t *progress);
ompd_rc_t stock_get_task_info (space_t *space, gompd_id_t id,
                               gompd_task_info_t *info);
ompd_rc_t stock_for_each_task (space_t *space, gompd_task_visitor_t visit,
                               void *data);
ompd_rc_t stock_get_taskgroup_info (space_t *space, gompd_id_t id,
                                    gompd_taskgroup_info_t *info);
ompd_rc_t stock_for_each_dependence (space_t *space, gompd_id_t id,
                                     gompd_dependence_visitor_t visit,
                                     void *data);

#endif
