/* The threads, regions and tasks behind the standard's handles.

   libgomp does not count the uses of its records, so a handle whose region or
   task has ended is not always noticed.  An explicit task's record does not
   name its region, so we keep the region's id as the task's generation.  */

#include "handles.h"
#include "activity.h"
#include "census.h"

static struct thread_facts
thread_facts (space_t *space, const struct thread *thread)
{
  space->stock->last_thread = thread->record.address;
  return (struct thread_facts){ { thread->record.address, thread->native.lwp },
                                thread->native.lwp,
                                thread->native.pthread };
}

static ompd_rc_t
task_facts (space_t *space, const struct region *region, gompd_id_t id,
            struct task_facts *facts)
{
  uint32_t num;
  *facts = (struct task_facts){ { id, region->generation }, 0, region->id };
  if (is_implicit_task (&space->target, region, id, &num))
    return ompd_rc_ok;
  struct task_record task;
  TRY (read_task (&space->target, id, &task));
  EXPECT (task.kind > TASK_IMPLICIT && task.kind <= TASK_DETACHED);
  *facts = (struct task_facts){
    { id, region->id }, task.kind == TASK_UNDEFERRED ? 0 : task.function, 0
  };
  return ompd_rc_ok;
}

static ompd_rc_t
region_facts (space_t *space, const struct region *region,
              struct region_facts *facts)
{
  const struct region *outer = region->outer;
  *facts = (struct region_facts){ .self = { region->id, region->generation },
                                  .size = region->size,
                                  .level = region->level,
                                  .active_level = region->active_level };
  if (!outer)
    return ompd_rc_ok;
  facts->enclosing = (struct identity){ outer->id, outer->generation };
  return task_facts (space, outer, region->encountering, &facts->encountering);
}

ompd_rc_t
resolve_thread (space_t *space, const struct thread_facts *facts,
                struct thread **thread)
{
  /* If the thread has ended, so may have the mapping of its stack.  */
  struct stock *stock = space->stock;
  gompd_native_thread_t native;
  TRY (stale_if_unavailable (
      look_up_thread (&space->target, &stock->build.image, &stock->directory,
                      BY_LWP, facts->lwp, &native)));
  TRY (stale_if_unavailable (load_native_thread (space, &native, thread)));
  REQUIRE ((*thread)->record.address == facts->self.address,
           ompd_rc_stale_handle);
  stock->last_thread = facts->self.address;
  return ompd_rc_ok;
}

static ompd_rc_t
resolve_region (space_t *space, struct identity identity,
                struct region **region)
{
  TRY (stale_if_unavailable (load_region (space, identity.address, region)));
  REQUIRE ((*region)->generation == identity.generation, ompd_rc_stale_handle);
  return ompd_rc_ok;
}

ompd_rc_t
resolve_task (space_t *space, const struct task_facts *facts,
              struct region **region)
{
  if (facts->team)
    return resolve_region (space, implicit_task_region (facts), region);
  struct task_facts now;
  TRY (stale_if_unavailable (
      load_region (space, facts->self.generation, region)));
  ompd_rc_t rc = task_facts (space, *region, facts->self.address, &now);
  REQUIRE (rc != ompd_rc_error, ompd_rc_stale_handle);
  TRY (rc);
  REQUIRE (now.function == facts->function, ompd_rc_stale_handle);
  return ompd_rc_ok;
}

ompd_rc_t
stock_find_thread (space_t *space, ompd_thread_id_t kind, uint64_t id,
                   struct thread_facts *facts)
{
  USE_MODEL (space);
  struct stock *stock = space->stock;
  gompd_native_thread_t native;
  struct thread *thread;
  TRY (look_up_thread (&space->target, &stock->build.image, &stock->directory,
                       kind == OMPD_THREAD_ID_LWP ? BY_LWP : BY_PTHREAD, id,
                       &native));
  TRY (load_native_thread (space, &native, &thread));
  REQUIRE (is_openmp_thread (thread), ompd_rc_unavailable);
  *facts = thread_facts (space, thread);
  return ompd_rc_ok;
}

ompd_rc_t
stock_open_thread (space_t *space, gompd_id_t id, struct thread_facts *facts)
{
  USE_MODEL (space);
  struct thread *thread;
  TRY (load_thread (space, id, &thread));
  REQUIRE (thread->native.lwp, ompd_rc_unavailable);
  *facts = thread_facts (space, thread);
  return ompd_rc_ok;
}

ompd_rc_t
stock_check_thread (space_t *space, const struct thread_facts *facts)
{
  USE_MODEL (space);
  struct thread *thread;
  return resolve_thread (space, facts, &thread);
}

ompd_rc_t
stock_get_state (space_t *space, const struct thread_facts *facts,
                 ompt_state_t *state, ompd_wait_id_t *wait_id)
{
  USE_MODEL (space);
  struct thread *thread;
  struct activity activity;
  TRY (resolve_thread (space, facts, &thread));
  TRY (find_activity (space, thread, &activity));
  REQUIRE (activity.state != ompt_state_undefined, ompd_rc_unavailable);
  *state = activity.state;
  *wait_id = activity.object;
  return ompd_rc_ok;
}

ompd_rc_t
stock_current_region (space_t *space, const struct thread_facts *from,
                      struct region_facts *facts)
{
  USE_MODEL (space);
  struct thread *thread;
  TRY (resolve_thread (space, from, &thread));
  REQUIRE (thread->region, ompd_rc_unavailable);
  return region_facts (space, thread->region, facts);
}

ompd_rc_t
stock_current_task (space_t *space, const struct thread_facts *from,
                    struct task_facts *facts)
{
  USE_MODEL (space);
  struct thread *thread;
  TRY (resolve_thread (space, from, &thread));
  REQUIRE (thread->region, ompd_rc_unavailable);
  return task_facts (space, thread->region, thread->task, facts);
}

ompd_rc_t
stock_open_region (space_t *space, gompd_id_t id, struct region_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  TRY (load_region (space, id, &region));
  return region_facts (space, region, facts);
}

ompd_rc_t
stock_recall_region (space_t *space, struct identity identity,
                     struct region_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  TRY (resolve_region (space, identity, &region));
  return region_facts (space, region, facts);
}

ompd_rc_t
stock_check_region (space_t *space, const struct region_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  return resolve_region (space, facts->self, &region);
}

ompd_rc_t
stock_member_thread (space_t *space, const struct region_facts *from,
                     int64_t num, struct thread_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  struct thread *thread;
  TRY (resolve_region (space, from->self, &region));
  REQUIRE (num >= 0 && num < region->size, ompd_rc_bad_input);
  TRY (load_stock_member (space, region, num, &thread));
  REQUIRE (thread && thread->native.lwp, ompd_rc_unavailable);
  *facts = thread_facts (space, thread);
  return ompd_rc_ok;
}

ompd_rc_t
stock_member_task (space_t *space, const struct region_facts *from,
                   int64_t num, struct task_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  TRY (resolve_region (space, from->self, &region));
  REQUIRE (num >= 0 && num < region->size, ompd_rc_bad_input);
  return task_facts (space, region,
                     implicit_task (&space->target, region, num), facts);
}

ompd_rc_t
stock_open_task (space_t *space, gompd_id_t id, struct task_facts *facts)
{
  USE_MODEL (space);
  struct task *task;
  TRY (load_stock_task (space, id, &task));
  return task_facts (space, task->region, id, facts);
}

ompd_rc_t
stock_check_task (space_t *space, const struct task_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  return resolve_task (space, facts, &region);
}

ompd_rc_t
stock_task_region (space_t *space, const struct task_facts *from,
                   struct region_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  TRY (resolve_task (space, from, &region));
  return region_facts (space, region, facts);
}

ompd_rc_t
stock_task_frames (space_t *space, const struct task_facts *task,
                   ompd_addr_t *exit_frame, ompd_addr_t *enter_frame)
{
  (void)exit_frame;
  (void)enter_frame;
  TRY (stock_check_task (space, task));
  return ompd_rc_unavailable;
}

ompd_rc_t
stock_generating_task (space_t *space, const struct task_facts *from,
                       struct task_facts *facts)
{
  USE_MODEL (space);
  struct region *region;
  struct task_record record;
  gompd_id_t parent;
  TRY (resolve_task (space, from, &region));
  TRY (read_task (&space->target, from->self.address, &record));
  if (record.kind == TASK_NOT_STARTED)
    {
      /* Its link may lead to a parent that has been freed.  */
      struct task *task;
      TRY (load_stock_task (space, record.address, &task));
      REQUIRE (task->parent, ompd_rc_unavailable);
      return task_facts (space, region, task->parent->id, facts);
    }
  REQUIRE (record.parent || record.kind == TASK_UNDEFERRED,
           ompd_rc_unavailable);
  TRY (identify_stock_task (space, region, record.parent, &parent));
  return task_facts (space, region, parent, facts);
}

ompd_rc_t
stock_scheduling_task (space_t *space, const struct task_facts *from,
                       struct task_facts *facts)
{
  USE_MODEL (space);
  struct task *task;
  TRY (stock_check_task (space, from));
  TRY (load_stock_task (space, from->self.address, &task));
  REQUIRE (task->scheduler && task->scheduler_is_exact, ompd_rc_unavailable);
  return task_facts (space, task->region, task->scheduler->id, facts);
}
