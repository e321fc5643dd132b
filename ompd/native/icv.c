/* The values of the internal control variables.  */

#include "icv.h"
#include "model.h"

/* What an ICV is read from.  */
struct subject
{
  space_t *space;
  struct view view; /* Of the owner's task; zeros for an ICV of the process. */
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
  const space_t *space = subject->space;
  const ompd_addr_t homes[HOME_COUNT] = {
    [HOME_settings] = space->native->variables[VARIABLE_settings],
    [HOME_enabled] = space->native->variables[VARIABLE_enabled],
    [HOME_icvs] = subject->view.task.icvs,
    [HOME_team] = subject->view.team.address,
  };
  return read_path (space, path, homes[space->native->paths[path].home],
                    value);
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
schedule_kind (const struct subject *subject, int path, uint64_t *value)
{
  TRY (stored (subject, path, value));
  if (*value & GOMP_SCHEDULE_MONOTONIC)
    *value ^= GOMP_SCHEDULE_MONOTONIC | SCHEDULE_MONOTONIC;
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

/* An ICV that has a row in layout.h's ICV_PATHS needs no row here, unless its
   stored value is only part of the answer.  */
static const struct source
{
  /* Gets the value, or the first item of a list, given ARGUMENT.  */
  ompd_rc_t (*get) (const struct subject *, int argument, uint64_t *);
  int argument;
  /* Appends the other items, or the text.  May be null.  */
  ompd_rc_t (*print) (const struct subject *, struct text *);
} computed[ICV_COUNT] = {
  [ICV_affinity_format] = { constant, 0, print_affinity_format },
  [ICV_allocator] = { allocator, 0, NULL },
  [ICV_available_devices] = { constant, 0, NULL },
  [ICV_bind] = { stored, PATH_bind, print_bind },
  [ICV_default_schedule] = { constant, GOMP_SCHEDULE_STATIC, NULL },
  [ICV_device_num] = { constant, 0, NULL },
  [ICV_explicit_task] = { lacks_flag, GOMP_TASK_IMPLICIT, NULL },
  [ICV_final_task] = { has_flag, GOMP_TASK_FINAL, NULL },
  [ICV_free_agent] = { constant, 0, NULL },
  [ICV_free_agent_limit] = { constant, 0, NULL },
  [ICV_implicit_task] = { has_flag, GOMP_TASK_IMPLICIT, NULL },
  [ICV_nthreads] = { stored, PATH_nthreads, print_nthreads },
  [ICV_num_devices] = { constant, 0, NULL },
  [ICV_place_assignment] = { constant, 0, print_assignment },
  [ICV_place_partition] = { constant, 0, print_partition },
  [ICV_run_sched] = { schedule_kind, PATH_run_sched, NULL },
  [ICV_thread_num] = { thread_num, 0, NULL },
  [ICV_tool] = { constant, 0, NULL },
  [ICV_tool_libraries] = { constant, 0, NULL },
  [ICV_tool_verbose_init] = { constant, 0, print_disabled },
  [ICV_wait_policy] = { is_active_policy, PATH_wait_policy, NULL },
};

#define AS_SOURCE(name, ...) [ICV_##name] = { stored, PATH_##name, NULL },
static const struct source plain[ICV_COUNT]
    = { ICV_PATHS (AS_SOURCE, AS_SOURCE) };

ompd_rc_t
native_get_icv (space_t *space, struct icv_owner owner, enum icv icv,
                uint64_t *value, struct text *text)
{
  struct subject subject = { .space = space };
  if (owner.task)
    TRY (reread_view (space, owner.task, &subject.view));
  else if (owner.thread)
    {
      struct thread_record thread;
      TRY (reread_thread (space, owner.thread, &thread));
      REQUIRE (thread.task, ompd_rc_unavailable);
      TRY (view_task (space, thread.task, &subject.view));
    }

  const struct source *source
      = computed[icv].get ? &computed[icv] : &plain[icv];
  REQUIRE (source->get, ompd_rc_unavailable);
  TRY (source->get (&subject, source->argument, value));
  return source->print ? source->print (&subject, text) : ompd_rc_ok;
}

ompd_rc_t
native_get_control_vars (space_t *space, struct text *lines)
{
  struct settings_record settings;
  TRY (load_settings (space, &settings));
  REQUIRE (settings.control_vars && settings.control_vars_length,
           ompd_rc_unavailable);
  EXPECT (settings.control_vars_length <= MAX_TEXT_LENGTH);
  char *room = extend_text (lines, settings.control_vars_length);
  REQUIRE (room, lines->failure);
  return read_bytes (&space->target, settings.control_vars, lines->length,
                     room);
}
