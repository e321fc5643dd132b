/* Describes the target through every standard routine.  A line is said only if
   all the calls that it rests on have worked.  */

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

/* New in OpenMP 5.2, and not yet in LLVM's header.  */
ompd_rc_t ompd_get_device_thread_id_kinds (ompd_address_space_handle_t *,
                                           ompd_thread_id_t **, ompd_size_t **,
                                           int *);
ompd_rc_t ompd_get_device_from_thread (ompd_thread_handle_t *,
                                       ompd_address_space_handle_t **);

/* Members of a team to ask about, however many it claims to have.  */
#define MAX_MEMBERS 16

#define KEY(variable, ...)                                                    \
  char variable[256];                                                         \
  CHECK (snprintf (variable, sizeof variable, __VA_ARGS__) < 256)

static struct description *current;

static struct
{
  const char *name;
  ompd_icv_id_t id;
  ompd_scope_t scope;
} icvs[64];
static size_t icv_count;

static struct
{
  const char *name;
  ompd_word_t value;
} states[32];
static size_t state_count;

bool
works (ompd_rc_t rc)
{
  current->errors += rc != ompd_rc_ok && rc != ompd_rc_unavailable;
  return rc == ompd_rc_ok;
}

void
say (const char *format, ...)
{
  size_t count = current->count++;
  if ((count & (count - 1)) == 0)
    CHECK ((current->lines
            = reallocarray (current->lines, 2 * count + 1, sizeof (char *))));
  va_list arguments;
  va_start (arguments, format);
  CHECK (vasprintf (&current->lines[count], format, arguments) >= 0);
  va_end (arguments);
}

/* Like works, but says so if the thing KEY is unavailable.  */
static bool
exists (const char *key, ompd_rc_t rc)
{
  if (rc == ompd_rc_unavailable)
    say ("%s = none", key);
  return works (rc);
}

static void
enumerate (ompd_address_space_handle_t *space)
{
  int more = 1;
  for (icv_count = 0; more; icv_count++)
    if (!works (ompd_enumerate_icvs (
            space, icv_count ? icvs[icv_count - 1].id : 0, &icvs[icv_count].id,
            &icvs[icv_count].name, &icvs[icv_count].scope, &more)))
      break;

  ompd_word_t more_states = 1;
  for (state_count = 0; more_states; state_count++)
    if (!works (ompd_enumerate_states (
            space,
            state_count ? states[state_count - 1].value : ompt_state_undefined,
            &states[state_count].value, &states[state_count].name,
            &more_states)))
      break;
}

static void
describe_icvs (const char *subject, void *handle, ompd_scope_t scope)
{
  for (size_t i = 0; i < icv_count; i++)
    {
      if (icvs[i].scope != scope)
        continue;
      const char *text;
      if (works (ompd_get_icv_string_from_scope (handle, scope, icvs[i].id,
                                                 &text)))
        {
          say ("%s %s = %s", subject, icvs[i].name, text);
          free_result (text);
        }
      ompd_word_t value;
      ompd_rc_t rc
          = ompd_get_icv_from_scope (handle, scope, icvs[i].id, &value);
      if (rc == ompd_rc_incompatible)
        say ("%s %s number = none", subject, icvs[i].name);
      else if (rc == ompd_rc_incomplete || works (rc))
        say ("%s %s number = %" PRId64 "%s", subject, icvs[i].name, value,
             rc == ompd_rc_incomplete ? "..." : "");
    }
}

static void
describe_id (const char *subject, const char *property,
             ompd_thread_handle_t *thread, ompd_thread_id_t kind)
{
  uint64_t id;
  if (works (ompd_get_thread_id (thread, kind, sizeof id, &id)))
    say ("%s %s = %" PRIu64, subject, property, id);
}

static void
describe_task (const char *subject, ompd_task_handle_t *task)
{
  ompd_address_t function;
  KEY (key, "%s function", subject);
  if (exists (key, ompd_get_task_function (task, &function)))
    say ("%s = %#" PRIx64, key, function.address);

  ompd_frame_info_t exit_frame, enter_frame;
  if (works (ompd_get_task_frame (task, &exit_frame, &enter_frame)))
    {
      CHECK (exit_frame.frame_flag == ompt_frame_framepointer
             && enter_frame.frame_flag == ompt_frame_framepointer);
      say ("%s frames = %#" PRIx64 " %#" PRIx64, subject,
           enter_frame.frame_address.address,
           exit_frame.frame_address.address);
      say ("%s entered = %d", subject, enter_frame.frame_address.address != 0);
      say ("%s called = %d", subject, exit_frame.frame_address.address != 0);
    }
}

/* Describe the tasks that NEXT leads to from THREAD's current one.  */
static void
describe_chain (const char *subject, const char *name,
                ompd_thread_handle_t *thread,
                ompd_rc_t (*next) (ompd_task_handle_t *,
                                   ompd_task_handle_t **))
{
  ompd_task_handle_t *task, *other;
  ompd_rc_t rc = ompd_get_curr_task_handle (thread, &task);
  for (int depth = 0;; depth++, task = other)
    {
      KEY (key, "%s %s %d", subject, name, depth);
      if (!exists (key, rc))
        return;
      describe_task (key, task);
      int order;
      other = NULL;
      rc = next (task, &other);
      CHECK ((rc == ompd_rc_ok) == (other != NULL));
      if (other && works (ompd_task_handle_compare (task, other, &order)))
        say ("%s differs from next = %d", key, order != 0);
      works (ompd_rel_task_handle (task));
    }
}

static void
describe_member (const char *subject, ompd_parallel_handle_t *region, int num)
{
  KEY (key, "%s member %d", subject, num);
  ompd_thread_handle_t *thread;
  if (exists (key, ompd_get_thread_in_parallel (region, num, &thread)))
    {
      describe_id (key, "lwp", thread, THREAD_LWP);
      works (ompd_rel_thread_handle (thread));
    }

  ompd_task_handle_t *task;
  if (!works (ompd_get_task_in_parallel (region, num, &task)))
    return;
  describe_task (key, task);
  ompd_parallel_handle_t *again;
  int order;
  if (works (ompd_get_task_parallel_handle (task, &again)))
    {
      if (works (ompd_parallel_handle_compare (region, again, &order)))
        say ("%s belongs = %d", key, order == 0);
      works (ompd_rel_parallel_handle (again));
    }
  works (ompd_rel_task_handle (task));
}

static void
describe_regions (const char *subject, ompd_thread_handle_t *thread)
{
  ompd_parallel_handle_t *region, *outer;
  ompd_rc_t rc = ompd_get_curr_parallel_handle (thread, &region);
  for (int depth = 0;; depth++, region = outer)
    {
      KEY (key, "%s region %d", subject, depth);
      if (!exists (key, rc))
        return;
      describe_icvs (key, region, ompd_scope_parallel);
      ompd_word_t size = 0;
      for (size_t i = 0; i < icv_count; i++)
        if (strcmp (icvs[i].name, "team-size-var") == 0)
          works (ompd_get_icv_from_scope (region, ompd_scope_parallel,
                                          icvs[i].id, &size));
      for (int num = 0; num < size && num < MAX_MEMBERS; num++)
        describe_member (key, region, num);
      rc = ompd_get_enclosing_parallel_handle (region, &outer);
      works (ompd_rel_parallel_handle (region));
    }
}

static void
describe_identity (const char *subject, ompd_address_space_handle_t *space,
                   ompd_thread_handle_t *thread)
{
  describe_id (subject, "lwp", thread, THREAD_LWP);
  describe_id (subject, "pthread", thread, THREAD_PTHREAD);

  ompd_address_space_handle_t *device;
  if (works (ompd_get_device_from_thread (thread, &device)))
    CHECK (device == space);

  uint64_t id;
  ompd_thread_handle_t *again;
  int order;
  if (works (ompd_get_thread_id (thread, THREAD_PTHREAD, sizeof id, &id))
      && works (ompd_get_thread_handle (space, THREAD_PTHREAD, sizeof id, &id,
                                        &again)))
    {
      if (works (ompd_thread_handle_compare (thread, again, &order)))
        say ("%s found by pthread = %d", subject, order == 0);
      works (ompd_rel_thread_handle (again));
    }
}

static void
describe_thread (ompd_address_space_handle_t *space, int32_t lwp)
{
  KEY (key, "%d", lwp);
  ompd_thread_handle_t *thread;
  if (!exists (key, ompd_get_thread_handle (space, THREAD_LWP, sizeof lwp,
                                            &lwp, &thread)))
    return;
  describe_identity (key, space, thread);

  ompd_word_t state;
  ompd_wait_id_t wait_id;
  if (works (ompd_get_state (thread, &state, &wait_id)))
    {
      for (size_t i = 0; i < state_count; i++)
        if (states[i].value == state)
          say ("%s state = %s", key, states[i].name);
      say ("%s wait id = %#" PRIx64, key, wait_id);
      say ("%s has wait id = %d", key, wait_id != 0);
    }

  describe_icvs (key, thread, ompd_scope_thread);
  ompd_task_handle_t *task;
  if (works (ompd_get_curr_task_handle (thread, &task)))
    {
      describe_icvs (key, task, ompd_scope_task);
      works (ompd_rel_task_handle (task));
    }
  describe_regions (key, thread);
  describe_chain (key, "generating", thread, ompd_get_generating_task_handle);
  describe_chain (key, "scheduling", thread, ompd_get_scheduling_task_handle);
  works (ompd_rel_thread_handle (thread));
}

static void
describe_process (ompd_address_space_handle_t *space)
{
  ompd_word_t version;
  const char *text;
  if (works (ompd_get_omp_version (space, &version)))
    say ("process version = %" PRId64, version);
  if (works (ompd_get_omp_version_string (space, &text)))
    {
      say ("process version string = %s", text);
      free_result (text);
    }

  ompd_thread_id_t *kinds;
  ompd_size_t *sizes;
  int count;
  if (works (ompd_get_device_thread_id_kinds (space, &kinds, &sizes, &count)))
    {
      for (int i = 0; i < count; i++)
        say ("process id kind %" PRIu64 " = %" PRIu64, kinds[i], sizes[i]);
      free_result (kinds);
      free_result (sizes);
    }

  const char *const *variables;
  if (works (ompd_get_display_control_vars (space, &variables)))
    {
      const char *const *line = variables;
      for (; *line; line++)
        say ("process %.*s = %s", (int)strcspn (*line, "="), *line,
             strchr (*line, '=') + 1);
      say ("process control variables = %td", line - variables);
      works (ompd_rel_display_control_vars (&variables));
    }
  describe_icvs ("process", space, ompd_scope_address_space);
}

void
describe (struct description *description)
{
  *(current = description) = (struct description){ 0 };
  ompd_address_space_handle_t *space;
  long lookups = counters.lookups;
  OK (ompd_initialize (201811, &callbacks));
  if (works (ompd_process_initialize (&target, &space)))
    {
      enumerate (space);
      describe_process (space);
      for (size_t i = 0; i < target.lwp_count; i++)
        describe_thread (space, (int32_t)target.lwps[i]);
      if (describe_extensions)
        describe_extensions (space);
      while (icv_count)
        free_result (icvs[--icv_count].name);
      while (state_count)
        free_result (states[--state_count].name);
      works (ompd_rel_address_space_handle (space));
      CHECK (!target.descriptor || counters.lookups == lookups + 1);
    }
  OK (ompd_finalize ());
  CHECK (counters.blocks == 0);
}

void
free_description (struct description *description)
{
  while (description->count)
    free (description->lines[--description->count]);
  free (description->lines);
}

const char *
value_of (const struct description *description, const char *key)
{
  size_t length = strlen (key);
  for (size_t i = 0; i < description->count; i++)
    if (strncmp (description->lines[i], key, length) == 0
        && strncmp (description->lines[i] + length, " = ", 3) == 0)
      return description->lines[i] + length + 3;
  return NULL;
}
