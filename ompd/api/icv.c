/* Listing and reading the internal control variables.  */

#include "handle.h"

struct icv_row
{
  const char *name;
  enum icv key;
  ompd_scope_t scope;
  /* The standard's scope, where that differs.  Tools may use either.  */
  ompd_scope_t other_scope;
  enum
  {
    NUMBER,
    TEXT
  } form;
};

#define GLOBAL ompd_scope_address_space, ompd_scope_global
#define DEVICE ompd_scope_address_space, ompd_scope_address_space
#define THREAD ompd_scope_thread, ompd_scope_task
#define REGION ompd_scope_parallel, ompd_scope_task
#define TASK ompd_scope_task, ompd_scope_task
#define IMPLICIT ompd_scope_task, ompd_scope_implicit_task

#define AS_ROW(key, name, scope, form) { name, ICV_##key, scope, form },
static const struct icv_row icvs[] = { ICVS (AS_ROW, AS_ROW) };

/* The scope that a handle for SCOPE carries.  */
static ompd_scope_t
handle_kind (ompd_scope_t scope)
{
  switch (scope)
    {
    case ompd_scope_global:
      return ompd_scope_address_space;
    case ompd_scope_implicit_task:
      return ompd_scope_task;
    case ompd_scope_teams:
    case ompd_scope_target:
      return ompd_scope_parallel;
    default:
      return scope;
    }
}

/* The ICVs of a region are the same for every runtime.  */
static uint64_t
region_icv (const struct region_facts *region, enum icv key)
{
  return key == ICV_levels          ? region->level
         : key == ICV_active_levels ? region->active_level
                                    : region->size;
}

static ompd_rc_t
print_schedule (space_t *space, struct icv_owner owner, struct text *text)
{
  static const char *const kinds[] = { "static", "dynamic", "guided", "auto" };
  uint64_t schedule, chunk;
  TRY (ASK (space, get_icv, owner, ICV_run_sched, &schedule, text));
  TRY (ASK (space, get_icv, owner, ICV_run_sched_chunk, &chunk, text));
  uint64_t kind = (schedule & ~(uint64_t)SCHEDULE_MONOTONIC) - 1;
  EXPECT (kind < COUNT_OF (kinds));
  append_string (text, schedule & SCHEDULE_MONOTONIC ? "monotonic:" : "");
  append_string (text, kinds[kind]);
  append_item (text, (int64_t)chunk);
  return ompd_rc_ok;
}

static ompd_rc_t
read_task_icv (const ompd_task_handle_t *task, ompd_scope_t scope,
               const struct icv_row *icv, uint64_t *value, struct text *text)
{
  space_t *space = task->base.space;
  struct icv_owner owner = { .task = &task->facts };
  REQUIRE (scope == ompd_scope_task || task->facts.team, ompd_rc_incompatible);
  if (icv->key == ICV_run_sched)
    return print_schedule (space, owner, text);
  if (icv->scope != ompd_scope_parallel)
    return ASK (space, get_icv, owner, icv->key, value, text);
  struct region_facts region;
  TRY (ASK (space, task_region, &task->facts, &region));
  *value = region_icv (&region, icv->key);
  return ompd_rc_ok;
}

/* VALUE and TEXT are as for a reader's get_icv.  */
static ompd_rc_t
read_icv (void *handle, ompd_scope_t scope, const struct icv_row *icv,
          uint64_t *value, struct text *text)
{
  ompd_scope_t kind = handle_kind (scope);
  REQUIRE (kind == *(const ompd_scope_t *)handle, ompd_rc_incompatible);
  REQUIRE (scope == icv->scope || scope == icv->other_scope
               || (kind == ompd_scope_parallel && icv->scope == kind),
           ompd_rc_incompatible);
  if (kind == ompd_scope_task)
    return read_task_icv (handle, scope, icv, value, text);
  if (kind == ompd_scope_parallel)
    {
      const ompd_parallel_handle_t *parallel = handle;
      *value = region_icv (&parallel->facts, icv->key);
      return ompd_rc_ok;
    }

  space_t *space = handle;
  struct icv_owner owner = { 0 };
  if (kind == ompd_scope_thread)
    {
      const ompd_thread_handle_t *thread = handle;
      space = thread->base.space;
      owner.thread = &thread->facts;
    }
  return ASK (space, get_icv, owner, icv->key, value, text);
}

ompd_rc_t
ompd_enumerate_icvs (ompd_address_space_handle_t *handle,
                     ompd_icv_id_t current, ompd_icv_id_t *next_id,
                     const char **next_icv_name, ompd_scope_t *next_scope,
                     int *more)
{
  CHECK_CALL (handle, next_id && next_icv_name && next_scope && more);
  REQUIRE (current < COUNT_OF (icvs), ompd_rc_bad_input);
  TRY (duplicate_string (icvs[current].name, next_icv_name));
  *next_id = current + 1;
  *next_scope = icvs[current].scope;
  *more = current + 1 < COUNT_OF (icvs);
  return ompd_rc_ok;
}

ompd_rc_t
ompd_get_icv_from_scope (void *handle, ompd_scope_t scope,
                         ompd_icv_id_t icv_id, ompd_word_t *icv_value)
{
  CHECK_CALL (handle, icv_value && icv_id - 1 < COUNT_OF (icvs));
  const struct icv_row *icv = &icvs[icv_id - 1];
  REQUIRE (icv->form == NUMBER, ompd_rc_incompatible);
  uint64_t value = 0;
  SCOPED_TEXT struct text rest = { 0 };
  TRY (read_icv (handle, scope, icv, &value, &rest));
  TRY (rest.failure);
  *icv_value = (ompd_word_t)value;
  return rest.length ? ompd_rc_incomplete : ompd_rc_ok;
}

ompd_rc_t
ompd_get_icv_string_from_scope (void *handle, ompd_scope_t scope,
                                ompd_icv_id_t icv_id, const char **icv_string)
{
  CHECK_CALL (handle, icv_string && icv_id - 1 < COUNT_OF (icvs));
  const struct icv_row *icv = &icvs[icv_id - 1];
  uint64_t value = 0;
  SCOPED_TEXT struct text rest = { 0 };
  TRY (read_icv (handle, scope, icv, &value, &rest));
  if (icv->form == TEXT)
    return finish_text (&rest, icv_string);

  TRY (rest.failure);
  SCOPED_TEXT struct text text = { 0 };
  append_number (&text, (int64_t)value);
  if (rest.length)
    {
      append_string (&text, ",");
      append_string (&text, rest.bytes);
    }
  return finish_text (&text, icv_string);
}
