/* The routines of gompd.h that describe things by their ids.  */

#include "handle.h"

#define ASK_IF_KNOWN(space, name, ...)                                        \
  ((space)->reader->name ? ASK (space, name, __VA_ARGS__)                     \
                         : ompd_rc_unavailable)

ompd_rc_t
gompd_get_process_info (ompd_address_space_handle_t *space,
                        gompd_process_info_t *info)
{
  CHECK_CALL (space, info);
  gompd_process_info_t found;
  TRY (ASK_IF_KNOWN (space, get_process_info, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_get_worker_root_pc (ompd_address_space_handle_t *space, ompd_addr_t *pc)
{
  CHECK_CALL (space, pc);
  return ASK_IF_KNOWN (space, get_worker_root_pc, pc);
}

ompd_rc_t
gompd_set_debug_enabled (ompd_address_space_handle_t *space, bool enabled)
{
  CHECK_CALL (space, true);
  return ASK_IF_KNOWN (space, set_debug_enabled, enabled);
}

ompd_rc_t
gompd_get_thread_info (ompd_address_space_handle_t *space, gompd_id_t thread,
                       gompd_thread_info_t *info)
{
  CHECK_CALL (space, thread && info);
  gompd_thread_info_t found;
  TRY (ASK_IF_KNOWN (space, get_thread_info, thread, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_for_each_thread (ompd_address_space_handle_t *space,
                       gompd_thread_visitor_t visit, void *data)
{
  CHECK_CALL (space, visit);
  return ASK_IF_KNOWN (space, for_each_thread, visit, data);
}

ompd_rc_t
gompd_get_parallel_info (ompd_address_space_handle_t *space,
                         gompd_id_t parallel, gompd_parallel_info_t *info)
{
  CHECK_CALL (space, parallel && info);
  gompd_parallel_info_t found;
  TRY (ASK_IF_KNOWN (space, get_parallel_info, parallel, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_for_each_member (ompd_address_space_handle_t *space, gompd_id_t parallel,
                       gompd_member_visitor_t visit, void *data)
{
  CHECK_CALL (space, parallel && visit);
  return ASK_IF_KNOWN (space, for_each_member, parallel, visit, data);
}

ompd_rc_t
gompd_get_team_request (ompd_address_space_handle_t *space,
                        gompd_id_t parallel, gompd_team_request_t *request)
{
  CHECK_CALL (space, parallel && request);
  gompd_team_request_t found;
  TRY (ASK_IF_KNOWN (space, get_team_request, parallel, &found));
  *request = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_for_each_divergence (ompd_address_space_handle_t *space,
                           gompd_id_t parallel,
                           gompd_divergence_visitor_t visit, void *data)
{
  CHECK_CALL (space, parallel && visit);
  return ASK_IF_KNOWN (space, for_each_divergence, parallel, visit, data);
}

ompd_rc_t
gompd_get_progress (ompd_address_space_handle_t *space,
                    gompd_progress_t *progress)
{
  CHECK_CALL (space, progress);
  gompd_progress_t found;
  TRY (ASK_IF_KNOWN (space, get_progress, &found));
  *progress = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_get_loop_info (ompd_address_space_handle_t *space, gompd_id_t parallel,
                     uint32_t thread_num, gompd_loop_info_t *info)
{
  CHECK_CALL (space, parallel && info);
  gompd_loop_info_t found;
  TRY (ASK_IF_KNOWN (space, get_loop_info, parallel, thread_num, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_get_task_info (ompd_address_space_handle_t *space, gompd_id_t task,
                     gompd_task_info_t *info)
{
  CHECK_CALL (space, task && info);
  gompd_task_info_t found;
  TRY (ASK_IF_KNOWN (space, get_task_info, task, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_for_each_task (ompd_address_space_handle_t *space,
                     gompd_task_visitor_t visit, void *data)
{
  CHECK_CALL (space, visit);
  return ASK_IF_KNOWN (space, for_each_task, visit, data);
}

ompd_rc_t
gompd_get_taskgroup_info (ompd_address_space_handle_t *space,
                          gompd_id_t taskgroup, gompd_taskgroup_info_t *info)
{
  CHECK_CALL (space, taskgroup && info);
  gompd_taskgroup_info_t found;
  TRY (ASK_IF_KNOWN (space, get_taskgroup_info, taskgroup, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_for_each_dependence (ompd_address_space_handle_t *space, gompd_id_t task,
                           gompd_dependence_visitor_t visit, void *data)
{
  CHECK_CALL (space, task && visit);
  return ASK_IF_KNOWN (space, for_each_dependence, task, visit, data);
}

ompd_rc_t
gompd_for_each_in_queue (ompd_address_space_handle_t *space, gompd_id_t queue,
                         gompd_dependence_visitor_t visit, void *data)
{
  CHECK_CALL (space, queue && visit);
  return ASK_IF_KNOWN (space, for_each_in_queue, queue, visit, data);
}

ompd_rc_t
gompd_get_mutex_info (ompd_address_space_handle_t *space, ompd_addr_t address,
                      gompd_mutex_info_t *info)
{
  CHECK_CALL (space, address && info);
  gompd_mutex_info_t found;
  TRY (ASK_IF_KNOWN (space, get_mutex_info, address, &found));
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_get_wait_info (ompd_address_space_handle_t *space, gompd_id_t task,
                     gompd_wait_info_t *info)
{
  CHECK_CALL (space, task && info);
  gompd_wait_info_t found;
  TRY (ASK_IF_KNOWN (space, get_wait_info, task, &found));
  *info = found;
  return ompd_rc_ok;
}
