/* The reader of GCC's own libgomp.  */

#include <string.h>

#include "handles.h"
#include "icv.h"
#include "info.h"
#include "reader.h"
#include "wait.h"

/* Every release has this, and no program is likely to define it.  */
#define LANDMARK "GOMP_barrier"

static ompd_rc_t
stock_open (space_t *space)
{
  ompd_addr_t code;
  TRY (find_symbol_address (&space->target, LANDMARK, &code));
  TRY (allocate (sizeof *space->stock, &space->stock));
  memset (space->stock, 0, sizeof *space->stock);
  struct build *build = &space->stock->build;
  TRY (identify_build (&space->target, code, build, &space->refusal));
  space->runtime_name = "GCC's libgomp";
  space->openmp_version = build->layout->openmp_version;
  return ompd_rc_ok;
}

static void
stock_close (space_t *space)
{
  struct stock *stock = space->stock;
  if (!stock)
    return;
  forget_stop (space);
  clear_directory (&stock->directory);
  release (stock->positions);
  release (stock);
}

static ompd_rc_t
stock_get_process_info (space_t *space, gompd_process_info_t *info)
{
  const struct build *build = &space->stock->build;
  *info = (gompd_process_info_t){ .pointer_size = space->target.pointer_size,
                                  .critical_mutex = build->critical_mutex,
                                  .atomic_mutex = build->atomic_mutex };
  return ompd_rc_ok;
}

const struct reader stock_reader = {
  .open = stock_open,
  .close = stock_close,
  .end_snapshot = forget_stop,
  .get_icv = stock_get_icv,
  .find_thread = stock_find_thread,
  .open_thread = stock_open_thread,
  .check_thread = stock_check_thread,
  .get_state = stock_get_state,
  .current_region = stock_current_region,
  .current_task = stock_current_task,
  .open_region = stock_open_region,
  .recall_region = stock_recall_region,
  .check_region = stock_check_region,
  .member_thread = stock_member_thread,
  .member_task = stock_member_task,
  .open_task = stock_open_task,
  .check_task = stock_check_task,
  .task_region = stock_task_region,
  .task_frames = stock_task_frames,
  .generating_task = stock_generating_task,
  .scheduling_task = stock_scheduling_task,
  .supply_threads = stock_supply_threads,
  .supply_position = stock_supply_position,
  .get_process_info = stock_get_process_info,
  .get_thread_info = stock_get_thread_info,
  .for_each_thread = stock_for_each_thread,
  .get_parallel_info = stock_get_parallel_info,
  .for_each_member = stock_for_each_member,
  .get_task_info = stock_get_task_info,
  .for_each_task = stock_for_each_task,
  .get_taskgroup_info = stock_get_taskgroup_info,
  .for_each_dependence = stock_for_each_dependence,
  .get_mutex_info = stock_get_mutex_info,
  .get_wait_info = stock_get_wait_info,
  .get_progress = stock_get_progress,
};
