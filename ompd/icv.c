/* The internal control variables.  */

#include "space.h"
#include "text.h"

/* What an ICV is read from.  Only the part for its scope is filled in.  */
struct subject
{
  space_t *space;
  struct region_facts region;
  struct view view; /* Of the task, or of the thread's current one.  */
};

struct icv
{
  const char *name;
  ompd_scope_t scope;
  /* The standard's scope, where that differs.  Tools may use either.  */
  ompd_scope_t other_scope;
  /* Gets the value, or the first item of a list, given ARGUMENT.  Null if that
     is no integer.  */
  ompd_rc_t (*get) (const struct subject *, int argument, uint64_t *);
  int argument;
  /* Appends what the text has after that.  May be null.  */
  ompd_rc_t (*print) (const struct subject *, struct text *);
};

static ompd_rc_t
constant (const struct subject *subject, int argument, uint64_t *value)
{
  (void)subject;
  *value = argument;
  return ompd_rc_ok;
}

static ompd_rc_t
stored (const struct subject *subject, int path, uint64_t *value)
{
  const struct target *target = &subject->space->target;
  const ompd_addr_t homes[HOME_COUNT] = {
    [HOME_settings] = target->variables[VARIABLE_settings],
    [HOME_enabled] = target->variables[VARIABLE_enabled],
    [HOME_icvs] = subject->view.task.icvs,
    [HOME_team] = subject->view.team.address,
  };
  return read_path (target, path, homes[target->paths[path].home], value);
}

static ompd_rc_t
region_fact (const struct subject *subject, int offset, uint64_t *value)
{
  *value = *(const uint32_t *)((const char *)&subject->region + offset);
  return ompd_rc_ok;
}

static ompd_rc_t
thread_num (const struct subject *subject, int unused, uint64_t *value)
{
  (void)unused;
  const struct task_record *task = &subject->view.task;
  REQUIRE (is_implicit (task) || task->status >= GOMP_TASK_STARTED,
           ompd_rc_unavailable);
  *value = subject->view.member.num;
  return ompd_rc_ok;
}

static ompd_rc_t
has_flag (const struct subject *subject, int flag, uint64_t *value)
{
  *value = (subject->view.task.flags & flag) != 0;
  return ompd_rc_ok;
}

static ompd_rc_t
lacks_flag (const struct subject *subject, int flag, uint64_t *value)
{
  *value = (subject->view.task.flags & flag) == 0;
  return ompd_rc_ok;
}

static ompd_rc_t
is_active_policy (const struct subject *subject, int path, uint64_t *value)
{
  TRY (stored (subject, path, value));
  *value = *value == GOMP_POLICY_ACTIVE;
  return ompd_rc_ok;
}

static ompd_rc_t
allocator (const struct subject *subject, int unused, uint64_t *value)
{
  (void)unused;
  const struct target *target = &subject->space->target;
  struct member_state_record member;
  struct team_state_record team;
  TRY (read_member_state (target, subject->view.member.address, &member));
  TRY (read_team_state (target, subject->view.team.address, &team));
  *value = subject->view.set_up ? member.allocator : team.allocator;
  return ompd_rc_ok;
}

/* Append the items of a list that are for levels deeper than the task's.  */
static ompd_rc_t
print_deeper (const struct subject *subject, ompd_addr_t list, uint64_t count,
              struct text *text)
{
  EXPECT (count <= MAX_LIST_LENGTH);
  uint64_t first = MIN (subject->view.team.level + 1, count);
  SCOPED_CURSOR struct cursor items
      = open_cursor (&subject->space->target, list + first * sizeof (uint32_t),
                     sizeof (uint32_t), count - first);
  while (items.left)
    {
      uint64_t item;
      TRY (next_integer (&items, &item));
      append_item (text, (int64_t)item);
    }
  return ompd_rc_ok;
}

static ompd_rc_t
print_nthreads (const struct subject *subject, struct text *text)
{
  struct settings_record settings;
  TRY (load_settings (subject->space, &settings));
  return print_deeper (subject, settings.nthreads_list,
                       settings.nthreads_count, text);
}

static ompd_rc_t
print_bind (const struct subject *subject, struct text *text)
{
  struct settings_record settings;
  TRY (load_settings (subject->space, &settings));
  return print_deeper (subject, settings.bind_list, settings.bind_count, text);
}

static ompd_rc_t
print_schedule (const struct subject *subject, struct text *text)
{
  static const char *const kinds[] = { "static", "dynamic", "guided", "auto" };
  uint64_t schedule, chunk;
  TRY (stored (subject, PATH_run_sched, &schedule));
  TRY (stored (subject, PATH_run_sched_chunk, &chunk));
  uint64_t kind = (schedule & ~GOMP_SCHEDULE_MONOTONIC) - 1;
  EXPECT (kind < COUNT_OF (kinds));
  append_string (text, schedule & GOMP_SCHEDULE_MONOTONIC ? "monotonic:" : "");
  append_string (text, kinds[kind]);
  append_item (text, (int64_t)chunk);
  return ompd_rc_ok;
}

static ompd_rc_t
print_affinity_format (const struct subject *subject, struct text *text)
{
  struct settings_record settings;
  TRY (load_settings (subject->space, &settings));
  size_t length = settings.affinity_format_length;
  REQUIRE (settings.affinity_format, ompd_rc_unavailable);
  EXPECT (settings.affinity_format_length <= MAX_TEXT_LENGTH);
  char *room = extend_text (text, length);
  REQUIRE (room, text->failure);
  return length ? read_bytes (&subject->space->target,
                              settings.affinity_format, length, room)
                : ompd_rc_ok;
}

static ompd_rc_t
print_disabled (const struct subject *subject, struct text *text)
{
  (void)subject;
  append_string (text, "disabled");
  return ompd_rc_ok;
}

static ompd_rc_t
print_partition (const struct subject *subject, struct text *text)
{
  struct settings_record settings;
  TRY (load_settings (subject->space, &settings));
  if (settings.num_places == 0)
    return ompd_rc_ok;
  /* A member works out its own partition as it starts.  */
  REQUIRE (subject->view.set_up, ompd_rc_unavailable);
  struct member_state_record member;
  TRY (read_member_state (&subject->space->target,
                          subject->view.member.address, &member));
  EXPECT (member.place_count <= MIN (settings.num_places, MAX_LIST_LENGTH));
  for (uint64_t i = 0; i < member.place_count; i++)
    append_item (text,
                 (int64_t)((member.first_place + i) % settings.num_places));
  return ompd_rc_ok;
}

static ompd_rc_t
print_place (space_t *space, const struct view *member, void *text)
{
  struct thread_record thread;
  REQUIRE (member->set_up && member->member.thread, ompd_rc_unavailable);
  TRY (read_thread (&space->target, member->member.thread, &thread));
  append_item (text, (int64_t)thread.place);
  return ompd_rc_ok;
}

static ompd_rc_t
print_assignment (const struct subject *subject, struct text *text)
{
  struct settings_record settings;
  TRY (load_settings (subject->space, &settings));
  if (settings.num_places == 0)
    return ompd_rc_ok;
  return walk_members (subject->space, &subject->view.team, print_place, text);
}

#define GLOBAL ompd_scope_address_space, ompd_scope_global
#define DEVICE ompd_scope_address_space, ompd_scope_address_space
#define THREAD ompd_scope_thread, ompd_scope_task
#define REGION ompd_scope_parallel, ompd_scope_task
#define TASK ompd_scope_task, ompd_scope_task
#define IMPLICIT ompd_scope_task, ompd_scope_implicit_task

#define STORED(name) stored, PATH_##name, NULL
#define LIST(name) stored, PATH_##name, print_##name
#define CONSTANT(value) constant, value, NULL
#define FACT(name) region_fact, offsetof (struct region_facts, name), NULL
#define COMPUTED(get, argument) get, argument, NULL
#define STRING(print) NULL, 0, print

/* An ICV's id is its position plus one.  Tools have built in the first 30 ids
   and their scopes from LLVM's library, and some stop at the first later ICV
   that is no integer.  */
static const struct icv icvs[] = {
  { "dyn-var", THREAD, STORED (dyn) },
  { "run-sched-var", TASK, STRING (print_schedule) },
  { "stacksize-var", DEVICE, STORED (stack_size) },
  { "cancel-var", GLOBAL, STORED (cancel) },
  { "max-task-priority-var", GLOBAL, STORED (max_task_priority) },
  { "debug-var", GLOBAL, STORED (debug) },
  { "nthreads-var", THREAD, LIST (nthreads) },
  { "display-affinity-var", GLOBAL, STORED (display_affinity) },
  { "affinity-format-var", DEVICE, STRING (print_affinity_format) },
  { "default-device-var", THREAD, STORED (default_device) },
  { "tool-var", GLOBAL, CONSTANT (0) },
  { "tool-libraries-var", GLOBAL, STRING (NULL) },
  { "tool-verbose-init-var", GLOBAL, STRING (print_disabled) },
  { "levels-var", REGION, FACT (level) },
  { "active-levels-var", REGION, FACT (active_level) },
  { "thread-limit-var", TASK, STORED (thread_limit) },
  { "max-active-levels-var", TASK, STORED (max_active_levels) },
  { "bind-var", TASK, LIST (bind) },
  { "num-procs-var", DEVICE, STORED (num_procs) },
  { "ompd-num-procs-var", DEVICE, STORED (num_procs) },
  { "thread-num-var", THREAD, COMPUTED (thread_num, 0) },
  { "ompd-thread-num-var", THREAD, COMPUTED (thread_num, 0) },
  { "final-task-var", TASK, COMPUTED (has_flag, GOMP_TASK_FINAL) },
  { "ompd-final-var", TASK, COMPUTED (has_flag, GOMP_TASK_FINAL) },
  { "ompd-final-task-var", TASK, COMPUTED (has_flag, GOMP_TASK_FINAL) },
  { "implicit-task-var", TASK, COMPUTED (has_flag, GOMP_TASK_IMPLICIT) },
  { "ompd-implicit-var", TASK, COMPUTED (has_flag, GOMP_TASK_IMPLICIT) },
  { "ompd-implicit-task-var", TASK, COMPUTED (has_flag, GOMP_TASK_IMPLICIT) },
  { "team-size-var", REGION, FACT (size) },
  { "ompd-team-size-var", REGION, FACT (size) },
  { "explicit-task-var", TASK, COMPUTED (lacks_flag, GOMP_TASK_IMPLICIT) },
  { "ompd-explicit-task-var", TASK,
    COMPUTED (lacks_flag, GOMP_TASK_IMPLICIT) },
  { "wait-policy-var", DEVICE, COMPUTED (is_active_policy, PATH_wait_policy) },
  { "target-offload-var", GLOBAL, STORED (target_offload) },
  { "nteams-var", DEVICE, STORED (nteams) },
  { "teams-thread-limit-var", DEVICE, STORED (teams_thread_limit) },
  { "def-allocator-var", IMPLICIT, COMPUTED (allocator, 0) },
  { "def-sched-var", DEVICE, CONSTANT (1) },
  { "device-num-var", GLOBAL, CONSTANT (0) },
  { "num-devices-var", GLOBAL, CONSTANT (0) },
  { "league-size-var", TASK, STORED (league_size) },
  { "team-num-var", TASK, STORED (team_num) },
  { "team-generator-var", TASK, STORED (generator) },
  { "free-agent-var", TASK, CONSTANT (0) },
  { "free-agent-thread-limit-var", TASK, CONSTANT (0) },
  { "structured-thread-limit-var", TASK, STORED (thread_limit) },
  { "place-partition-var", IMPLICIT, STRING (print_partition) },
  { "place-assignment-var", IMPLICIT, STRING (print_assignment) },
  { "available-devices-var", GLOBAL, STRING (NULL) },
};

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

static ompd_rc_t
load_subject (void *handle, ompd_scope_t scope, const struct icv *icv,
              struct subject *subject)
{
  ompd_scope_t kind = handle_kind (scope);
  REQUIRE (kind == *(const ompd_scope_t *)handle, ompd_rc_incompatible);
  REQUIRE (scope == icv->scope || scope == icv->other_scope
               || (kind == ompd_scope_parallel && icv->scope == kind),
           ompd_rc_incompatible);
  if (kind == ompd_scope_address_space)
    {
      subject->space = handle;
      return ompd_rc_ok;
    }

  subject->space = ((struct handle *)handle)->space;
  if (kind == ompd_scope_parallel)
    {
      subject->region = ((ompd_parallel_handle_t *)handle)->facts;
      return ompd_rc_ok;
    }
  if (kind == ompd_scope_thread)
    {
      struct thread_record thread;
      TRY (reread_thread (handle, &thread));
      REQUIRE (thread.task, ompd_rc_unavailable);
      return view_task (subject->space, thread.task, &subject->view);
    }

  TRY (review_task (handle, &subject->view));
  REQUIRE (scope == ompd_scope_task || is_implicit (&subject->view.task),
           ompd_rc_incompatible);
  if (icv->scope == ompd_scope_parallel)
    TRY (identify_region (subject->space, &subject->view.team,
                          &subject->region));
  return ompd_rc_ok;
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
  const struct icv *icv = &icvs[icv_id - 1];
  REQUIRE (icv->get, ompd_rc_incompatible);
  struct subject subject = { 0 };
  TRY (load_subject (handle, scope, icv, &subject));

  uint64_t value;
  SCOPED_TEXT struct text rest = { 0 };
  TRY (icv->get (&subject, icv->argument, &value));
  if (icv->print)
    TRY (icv->print (&subject, &rest));
  TRY (rest.failure);
  *icv_value = (ompd_word_t)value;
  return rest.length ? ompd_rc_incomplete : ompd_rc_ok;
}

ompd_rc_t
ompd_get_icv_string_from_scope (void *handle, ompd_scope_t scope,
                                ompd_icv_id_t icv_id, const char **icv_string)
{
  CHECK_CALL (handle, icv_string && icv_id - 1 < COUNT_OF (icvs));
  const struct icv *icv = &icvs[icv_id - 1];
  struct subject subject = { 0 };
  TRY (load_subject (handle, scope, icv, &subject));

  SCOPED_TEXT struct text text = { 0 };
  if (icv->get)
    {
      uint64_t value;
      TRY (icv->get (&subject, icv->argument, &value));
      append_number (&text, (int64_t)value);
    }
  if (icv->print)
    TRY (icv->print (&subject, &text));
  return finish_text (&text, icv_string);
}
