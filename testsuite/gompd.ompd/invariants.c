/* What must hold of libgompd's answers, wherever the threads are stopped.  */

#include <inttypes.h>
#include <string.h>

#include "stepper.h"
#include "steps.h"

#define LEVELS_VAR 14
#define IMPLICIT_TASK_VAR 26
#define TEAM_SIZE_VAR 29

#define REQUIRE(condition)                                                    \
  ((condition) ? (void)0 : (print_threads (), CHECK (!#condition)))
#undef OK
#define OK(call) REQUIRE ((call) == ompd_rc_ok)

static void
print_threads (void)
{
  for (size_t i = 0; i < thread_count; i++)
    printf ("thread %d is %" PRId64 " bytes from the descriptor\n",
            threads[i].lwp, threads[i].pc - target.descriptor);
}

/* Whether RC is ompd_rc_ok.  The only other honest answer is "unavailable". */
static bool
available (ompd_rc_t rc)
{
  REQUIRE (rc == ompd_rc_ok || rc == ompd_rc_unavailable);
  return rc == ompd_rc_ok;
}

static ompd_word_t
icv (void *handle, ompd_scope_t scope, ompd_icv_id_t id)
{
  ompd_word_t value;
  OK (ompd_get_icv_from_scope (handle, scope, id, &value));
  return value;
}

static ompd_thread_handle_t *
handle_of (const struct stepped_thread *thread)
{
  ompd_thread_handle_t *handle = NULL;
  available (ompd_get_thread_handle (space, THREAD_LWP, sizeof thread->lwp,
                                     &thread->lwp, &handle));
  return handle;
}

/* Handles from earlier stops, which must go stale and then stay so.  */
static struct
{
  ompd_task_handle_t *task;
  ompd_addr_t function;
  bool stale;
} kept[64];
static size_t kept_count;

static void
keep (ompd_task_handle_t *task, ompd_addr_t function)
{
  int order = 1;
  for (size_t i = 0; i < kept_count && order != 0; i++)
    OK (ompd_task_handle_compare (task, kept[i].task, &order));
  if (order == 0 || kept_count == COUNT_OF (kept))
    OK (ompd_rel_task_handle (task));
  else
    {
      kept[kept_count].task = task;
      kept[kept_count++].function = function;
    }
}

static void
check_kept_handles (void)
{
  for (size_t i = 0; i < kept_count; i++)
    {
      gompd_id_t id;
      gompd_task_info_t info;
      ompd_rc_t rc = gompd_task_id (kept[i].task, &id);
      kept[i].stale |= rc == ompd_rc_stale_handle;
      REQUIRE (rc == (kept[i].stale ? ompd_rc_stale_handle : ompd_rc_ok));
      if (kept[i].stale)
        continue;
      OK (gompd_get_task_info (space, id, &info));
      REQUIRE (info.function == kept[i].function);
    }
}

long
release_kept_handles (void)
{
  long stale = 0;
  for (size_t i = 0; i < kept_count; i++)
    {
      stale += kept[i].stale;
      OK (ompd_rel_task_handle (kept[i].task));
    }
  return stale;
}

/* The tasks on a thread's stack have frames there, in order.  */
static void
check_stack (const struct stepped_thread *thread, gompd_id_t thread_id,
             gompd_id_t task)
{
  for (uint64_t floor = thread->sp; task;)
    {
      gompd_task_info_t info;
      OK (gompd_get_task_info (space, task, &info));
      if (info.thread != thread_id)
        return;
      REQUIRE (info.status == gompd_task_started || floor == thread->sp);
      REQUIRE (!info.enter_frame || info.enter_frame >= floor);
      floor = info.enter_frame ? info.enter_frame : floor;
      REQUIRE (!info.exit_frame || info.exit_frame >= floor);
      floor = info.exit_frame ? info.exit_frame : floor;
      REQUIRE (floor - thread->sp < 1 << 20);
      task = info.flags & gompd_task_implicit ? info.parent : info.scheduler;
      REQUIRE (task || info.flags & gompd_task_implicit);
    }
}

/* Generating tasks lead to an initial task, unless one has finished.  */
static void
check_ancestors (ompd_thread_handle_t *thread)
{
  ompd_task_handle_t *task, *parent;
  OK (ompd_get_curr_task_handle (thread, &task));
  for (bool more = true; more; task = parent)
    {
      ompd_address_t function = { 0 };
      ompd_frame_info_t exit_frame, enter_frame;
      OK (ompd_get_task_frame (task, &exit_frame, &enter_frame));
      more = available (ompd_get_generating_task_handle (task, &parent));
      if (available (ompd_get_task_function (task, &function)))
        REQUIRE (is_program_code (function.address)
                 && (more || !icv (task, ompd_scope_task, IMPLICIT_TASK_VAR)));
      else
        REQUIRE (!more);
      keep (task, function.address);
    }
}

/* Every member of each enclosing region has a thread and a task.  */
static void
check_regions (ompd_thread_handle_t *thread)
{
  ompd_parallel_handle_t *region, *outer;
  OK (ompd_get_curr_parallel_handle (thread, &region));
  for (bool more = true; more; region = outer)
    {
      ompd_word_t level = icv (region, ompd_scope_parallel, LEVELS_VAR);
      for (int i = 0; i < icv (region, ompd_scope_parallel, TEAM_SIZE_VAR);
           i++)
        {
          ompd_thread_handle_t *member;
          ompd_task_handle_t *task;
          OK (ompd_get_thread_in_parallel (region, i, &member));
          OK (ompd_get_task_in_parallel (region, i, &task));
          OK (ompd_rel_thread_handle (member));
          OK (ompd_rel_task_handle (task));
        }
      more = available (ompd_get_enclosing_parallel_handle (region, &outer));
      REQUIRE (
          level == 0
          || (more
              && icv (outer, ompd_scope_parallel, LEVELS_VAR) == level - 1));
      OK (ompd_rel_parallel_handle (region));
    }
}

/* A wait that is held up cannot end with the very next instruction.  Return
   whether the thread is free to go on.  */
static bool
check_wait (struct stepped_thread *thread, const gompd_thread_info_t *info)
{
  gompd_wait_info_t wait;
  if (thread->held_task)
    {
      OK (gompd_get_wait_info (space, thread->held_task, &wait));
      REQUIRE (wait.kind != gompd_wait_none);
    }
  thread->held_task = 0;
  if (!info->task)
    return false;
  OK (gompd_get_wait_info (space, info->task, &wait));
  REQUIRE (!wait.site || is_program_code (wait.site));
  REQUIRE (!wait.held_up || wait.thread != info->id);
  if (wait.held_up)
    thread->held_task = info->task;
  return !wait.held_up;
}

/* Return whether the thread is free to go on.  */
static bool
check_thread (struct stepped_thread *thread)
{
  ompd_thread_handle_t *handle = handle_of (thread);
  if (!handle)
    return true;
  gompd_id_t id;
  gompd_thread_info_t info;
  OK (gompd_thread_id (handle, &id));
  OK (gompd_get_thread_info (space, id, &info));
  REQUIRE (info.lwp == thread->lwp);
  REQUIRE (info.task || (info.is_worker && info.state == ompt_state_idle));

  if (is_program_code (thread->pc))
    {
      gompd_task_info_t task;
      OK (gompd_get_task_info (space, info.task, &task));
      REQUIRE (info.state <= ompt_state_work_parallel && !task.enter_frame);
      REQUIRE (!task.function
               || (task.exit_frame && thread->pc - task.function < BODY_SIZE));
    }
  if (info.task)
    {
      check_stack (thread, id, info.task);
      check_ancestors (handle);
      check_regions (handle);
    }
  OK (ompd_rel_thread_handle (handle));
  return check_wait (thread, &info);
}

static ompd_rc_t
check_entry (const gompd_dependence_t *entry, void *queue)
{
  REQUIRE (entry->queue == *(gompd_id_t *)queue);
  return ompd_rc_ok;
}

static ompd_rc_t
check_dependence (const gompd_dependence_t *dependence, void *blocked)
{
  gompd_id_t queue = dependence->queue;
  OK (gompd_for_each_in_queue (space, queue, check_entry, &queue));
  if (dependence->blocker)
    {
      gompd_task_info_t blocker;
      OK (gompd_get_task_info (space, dependence->blocker, &blocker));
      REQUIRE (blocker.id != dependence->task);
      *(bool *)blocked = true;
    }
  return ompd_rc_ok;
}

/* The taskloop's tasks that this walk has found waiting to start.  */
static uint64_t taskloop_tasks;

static ompd_rc_t
check_task (const gompd_task_info_t *task, void *progress)
{
  gompd_task_info_t parent;
  REQUIRE (!task->function || is_program_code (task->function));
  REQUIRE (is_program_code (task->site));
  OK (gompd_get_task_info (space, task->parent, &parent));
  REQUIRE (parent.parallel == task->parallel);

  if (task->flags & gompd_task_taskloop)
    taskloop_tasks += task->followers + (task->status == gompd_task_queued);
  else
    REQUIRE (task->followers == 0);

  bool blocked = false;
  OK (gompd_for_each_dependence (space, task->id, check_dependence, &blocked));
  REQUIRE (!blocked || task->status == gompd_task_blocked);
  /* A task that is just starting or ending is on no thread's stack.  */
  *(bool *)progress
      |= task->status == gompd_task_blocked
             ? !blocked
             : task->status != gompd_task_started || !task->exit_frame;
  return ompd_rc_ok;
}

/* The registry lists no thread that has ended.  */
static ompd_rc_t
check_listed (const gompd_thread_info_t *info, void *unused)
{
  (void)unused;
  size_t i = 0;
  while (i < thread_count && threads[i].lwp != info->lwp)
    i++;
  REQUIRE (i < thread_count);
  return ompd_rc_ok;
}

void
check_invariants (void)
{
  bool progress = false;
  OK (gompd_begin_snapshot (space));
  for (size_t i = 0; i < thread_count; i++)
    progress |= check_thread (&threads[i]);
  OK (gompd_for_each_thread (space, check_listed, NULL));
  taskloop_tasks = 0;
  OK (gompd_for_each_task (space, check_task, &progress));
  REQUIRE (taskloop_tasks <= TASKLOOP_TASKS);
  check_kept_handles ();
  OK (gompd_end_snapshot (space));
  /* The program ends, so it is never deadlocked.  */
  REQUIRE (progress);
}

static void
print_region (const char *name, ompd_parallel_handle_t *region)
{
  static const char *const generators[]
      = { "program", "parallel", "teams", "target" };
  gompd_id_t id;
  gompd_parallel_info_t info;
  OK (gompd_parallel_id (region, &id));
  OK (gompd_get_parallel_info (space, id, &info));
  printf (" %s %s/%" PRId64 "/%" PRId64, name, generators[info.generator],
          icv (region, ompd_scope_parallel, LEVELS_VAR),
          icv (region, ompd_scope_parallel, TEAM_SIZE_VAR));
  OK (ompd_rel_parallel_handle (region));
}

void
print_event (const struct stepped_thread *thread, const char *name)
{
  ompd_thread_handle_t *handle = handle_of (thread);
  ompd_parallel_handle_t *region;
  ompd_task_handle_t *task;
  REQUIRE (handle);
  printf ("%s on %s", name, thread->lwp == target.pid ? "main" : "worker");
  if (strncmp (name, "thread_", 7) != 0)
    {
      OK (ompd_get_curr_parallel_handle (handle, &region));
      print_region ("in", region);
      OK (ompd_get_curr_task_handle (handle, &task));
      OK (ompd_get_task_parallel_handle (task, &region));
      print_region (icv (task, ompd_scope_task, IMPLICIT_TASK_VAR)
                        ? "with implicit task of"
                        : "with explicit task of",
                    region);
      OK (ompd_rel_task_handle (task));
    }
  else if (strcmp (name, "thread_begin") == 0)
    {
      ompd_thread_handle_t *main_thread = handle_of (&threads[0]);
      ompd_word_t state;
      OK (ompd_get_state (main_thread, &state, NULL));
      printf (" with main in state %" PRIx64, state);
      OK (ompd_rel_thread_handle (main_thread));
    }
  putchar ('\n');
  OK (ompd_rel_thread_handle (handle));
}
