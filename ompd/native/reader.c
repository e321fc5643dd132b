/* The reader of gompd's own runtime, which describes its layout itself.  */

#include <string.h>

#include "depend.h"
#include "icv.h"
#include "loop.h"
#include "parse.h"
#include "reader.h"
#include "regions.h"
#include "search.h"
#include "tasks.h"
#include "threads.h"
#include "wait.h"

static ompd_rc_t
native_open (space_t *space)
{
  ompd_addr_t descriptor;
  TRY (find_symbol_address (&space->target, DESCRIPTOR_SYMBOL, &descriptor));
  TRY (allocate (sizeof *space->native, &space->native));
  memset (space->native, 0, sizeof *space->native);
  space->runtime_name = "gompd's runtime";
  return load_descriptor (space, descriptor);
}

static void
native_close (space_t *space)
{
  if (space->native)
    forget_searches (space);
  release (space->native);
}

static ompd_rc_t
native_get_process_info (space_t *space, gompd_process_info_t *info)
{
  const struct target *target = &space->target;
  *info = (gompd_process_info_t){
    .layout_version = space->native->layout_version,
    .pointer_size = target->pointer_size,
    .big_endian = target->big_endian,
    .critical_mutex = space->native->variables[VARIABLE_critical_mutex],
    .atomic_mutex = space->native->variables[VARIABLE_atomic_mutex],
    .bridge_pc = space->native->variables[VARIABLE_unwind_bridge] + 1,
  };
  return ompd_rc_ok;
}

static ompd_rc_t
native_set_debug_enabled (space_t *space, bool enabled)
{
  REQUIRE (tool.write_memory, ompd_rc_unsupported);
  /* A single byte needs no conversion.  */
  uint8_t value = enabled;
  ompd_address_t to
      = { ompd_segment_none, space->native->variables[VARIABLE_enabled] };
  return callback_result (
      tool.write_memory (space->target.context, NULL, &to, 1, &value),
      ompd_rc_device_write_error);
}

const struct reader native_reader = {
  .open = native_open,
  .close = native_close,
  .end_snapshot = forget_searches,
  .get_control_vars = native_get_control_vars,
  .get_icv = native_get_icv,
  .find_thread = native_find_thread,
  .open_thread = native_open_thread,
  .check_thread = native_check_thread,
  .get_state = native_get_state,
  .current_region = native_current_region,
  .current_task = native_current_task,
  .open_region = native_open_region,
  .recall_region = recall_region,
  .check_region = native_check_region,
  .member_thread = native_member_thread,
  .member_task = native_member_task,
  .open_task = native_open_task,
  .check_task = native_check_task,
  .task_region = native_task_region,
  .task_frames = native_task_frames,
  .generating_task = native_generating_task,
  .scheduling_task = native_scheduling_task,
  .get_process_info = native_get_process_info,
  .get_worker_root_pc = native_get_worker_root_pc,
  .set_debug_enabled = native_set_debug_enabled,
  .get_thread_info = native_get_thread_info,
  .for_each_thread = native_for_each_thread,
  .get_parallel_info = native_get_parallel_info,
  .for_each_member = native_for_each_member,
  .get_loop_info = native_get_loop_info,
  .get_task_info = native_get_task_info,
  .for_each_task = native_for_each_task,
  .get_taskgroup_info = native_get_taskgroup_info,
  .for_each_dependence = native_for_each_dependence,
  .for_each_in_queue = native_for_each_in_queue,
  .get_mutex_info = native_get_mutex_info,
  .get_wait_info = native_get_wait_info,
  .get_team_request = native_get_team_request,
  .for_each_divergence = native_for_each_divergence,
  .get_progress = native_get_progress,
};
