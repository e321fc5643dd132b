/* The values of the internal control variables.  */

#include "icv.h"
#include "census.h"
#include "handles.h"

/* The ICVs that are variables of the library.  Being hidden, each is found
   through the routine that returns it.  */
static const struct
{
  const char *getter;
  int width;
} globals[ICV_COUNT] = {
  [ICV_cancel] = { "omp_get_cancellation", 1 },
  [ICV_max_task_priority] = { "omp_get_max_task_priority", -4 },
  [ICV_nteams] = { "omp_get_max_teams", -4 },
  [ICV_teams_thread_limit] = { "omp_get_teams_thread_limit", -4 },
  /* From GCC 11 on, each task has its own.  */
  [ICV_max_active_levels] = { "omp_get_max_active_levels", -4 },
};

/* For the ICVs that each task has, the field's position plus one.  */
#define STORED(name) [ICV_##name] = FIELD_INDEX (icvs, name) + 1
static const uint8_t stored[ICV_COUNT] = {
  STORED (nthreads),          STORED (run_sched),    STORED (run_sched_chunk),
  STORED (default_device),    STORED (thread_limit), STORED (dyn),
  STORED (max_active_levels), STORED (bind),
};

static ompd_rc_t
read_global (space_t *space, enum icv icv, uint64_t *value)
{
  ompd_addr_t address;
  *value = 0;
  /* GCC 4.8 has no cancellation, which is as good as having it off.  */
  if (icv == ICV_cancel && !has_cancellation (&space->target))
    return ompd_rc_ok;
  REQUIRE (globals[icv].getter, ompd_rc_unavailable);
  TRY (find_variable (&space->target, &space->stock->build,
                      globals[icv].getter, &address));
  return read_integer (&space->target, address, globals[icv].width, value);
}

/* Read an ICV of the task whose record is at TASK, or which has none.  */
static ompd_rc_t
read_stored (space_t *space, ompd_addr_t task, enum icv icv, uint64_t *value)
{
  const struct target *target = &space->target;
  struct field field = { 0, WIDTH_ABSENT };
  if (stored[icv])
    field = target->shapes[RECORD_icvs].fields[stored[icv] - 1];
  if (field.width == WIDTH_ABSENT)
    return read_global (space, icv, value);

  ompd_addr_t icvs = task ? task + OFFSET_OF (target, task, icvs)
                          : space->stock->build.default_icvs;
  TRY (read_integer (target, icvs + field.offset, field.width, value));
  if (icv == ICV_thread_limit)
    *value = MIN (*value, INT32_MAX);
  /* From GCC 13 on, this is chosen only when devices are first needed.  */
  REQUIRE (icv != ICV_default_device || (int64_t)*value >= -1,
           ompd_rc_unavailable);
  return ompd_rc_ok;
}

static ompd_rc_t
read_league (space_t *space, const struct region *region, enum icv icv,
             uint64_t *value)
{
  struct thread *primary;
  TRY (load_stock_member (space, region, 0, &primary));
  REQUIRE (primary && HAS_FIELD (&space->target, thread, team_num),
           ompd_rc_unavailable);
  *value = icv == ICV_team_num ? primary->record.team_num
                               : primary->record.last_team_num + 1;
  return ompd_rc_ok;
}

static ompd_rc_t
read_task_icv (space_t *space, const struct region *region, gompd_id_t id,
               enum icv icv, uint64_t *value)
{
  uint32_t num = 0;
  bool is_implicit = is_implicit_task (&space->target, region, id, &num);
  struct task_record record = { 0 };
  struct task *task;
  ompd_addr_t address;
  TRY (locate_task (space, region, id, &address));
  switch (icv)
    {
    case ICV_implicit_task:
    case ICV_explicit_task:
      *value = is_implicit == (icv == ICV_implicit_task);
      return ompd_rc_ok;
    case ICV_final_task:
      if (!is_implicit)
        TRY (read_task (&space->target, address, &record));
      *value = record.is_final;
      return ompd_rc_ok;
    case ICV_thread_num:
      *value = num;
      if (is_implicit)
        return ompd_rc_ok;
      TRY (load_stock_task (space, id, &task));
      *value = task->thread_num;
      return task->thread ? ompd_rc_ok : ompd_rc_unavailable;
    case ICV_league_size:
    case ICV_team_num:
      return read_league (space, region, icv, value);
    case ICV_generator:
      /* Nothing marks a teams or target region.  */
      *value = ompd_generator_parallel;
      return region->level ? ompd_rc_ok : ompd_rc_unavailable;
    default:
      return read_stored (space, address, icv, value);
    }
}

ompd_rc_t
stock_get_icv (space_t *space, struct icv_owner owner, enum icv icv,
               uint64_t *value, struct text *text)
{
  (void)text;
  USE_MODEL (space);
  if (owner.task)
    {
      struct region *region;
      TRY (resolve_task (space, owner.task, &region));
      return read_task_icv (space, region, owner.task->self.address, icv,
                            value);
    }
  if (!owner.thread)
    return read_global (space, icv, value);

  struct thread *thread;
  TRY (resolve_thread (space, owner.thread, &thread));
  REQUIRE (thread->region, ompd_rc_unavailable);
  *value = thread->record.num;
  return icv == ICV_thread_num
             ? ompd_rc_ok
             : read_task_icv (space, thread->region, thread->task, icv, value);
}
