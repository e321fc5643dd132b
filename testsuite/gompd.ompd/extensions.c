/* Describes the target through gompd.h.  Each line starts with "gompd".  */

#include <gompd.h>
#include <inttypes.h>
#include <string.h>

#include "tool.h"

static const char *const wait_names[]
    = { "none",           "barrier",         "workshare barrier",
        "copyprivate",    "closing barrier", "taskwait",
        "taskgroup",      "dependences",     "event",
        "lock",           "nest lock",       "critical",
        "named critical", "atomic",          "ordered",
        "doacross",       "workers" };
static const char *const status_names[]
    = { "blocked", "queued", "started", "detached", "finished" };
static const char *const schedule_names[]
    = { "static", "dynamic", "guided", "sections" };
static const char *const depend_names[]
    = { "in", "out", "mutexinoutset", "inoutset" };
static const char *const mutex_names[]
    = { "free", "held", "abandoned", "held by someone", "invalid" };
static const char *const arrival_names[] = { "none", "inner", "closing" };

/* Tasks to describe in full, however many there are.  */
#define MAX_DESCRIBED 32

static ompd_address_space_handle_t *space;

static void
say_thread (const char *subject, const char *property, gompd_id_t thread)
{
  gompd_thread_info_t info = { 0 };
  if (!thread || works (gompd_get_thread_info (space, thread, &info)))
    say ("%s %s = %" PRId64, subject, property, info.lwp);
}

/* Tasks are told apart by their functions.  */
static void
say_task (const char *subject, const char *property, gompd_id_t task)
{
  gompd_task_info_t info = { 0 };
  if (!task || works (gompd_get_task_info (space, task, &info)))
    say ("%s %s = %#" PRIx64, subject, property, info.function);
}

static void
describe_wait (const char *subject, gompd_id_t task)
{
  gompd_wait_info_t wait;
  if (!works (gompd_get_wait_info (space, task, &wait)))
    return;
  say ("%s wait = %s", subject, wait_names[wait.kind]);
  say ("%s held up = %d", subject, wait.held_up);
  say ("%s wait site = %#" PRIx64, subject, wait.site);
  say ("%s iteration = %" PRIu64, subject, wait.iteration);
  say_thread (subject, "awaited thread", wait.thread);
  say_task (subject, "awaited task", wait.task);

  gompd_mutex_info_t mutex;
  if (wait.kind >= gompd_wait_lock && wait.kind <= gompd_wait_atomic
      && works (gompd_get_mutex_info (space, wait.object, &mutex)))
    {
      CHECK (mutex.holder == wait.mutex.holder);
      say ("%s mutex = %s", subject, mutex_names[mutex.status]);
    }
}

static ompd_rc_t
describe_member (const gompd_member_info_t *member, void *subject)
{
  say ("%s member %u arrival = %s", (char *)subject, member->thread_num,
       arrival_names[member->arrival]);
  if (member->loop)
    say ("%s member %u chunk = %" PRIu64 " %" PRIu64, (char *)subject,
         member->thread_num, member->first, member->last);
  return ompd_rc_ok;
}

static ompd_rc_t
describe_divergence (const gompd_divergence_t *divergence, void *subject)
{
  say ("%s divergence of %u from %u = %#" PRIx64, (char *)subject,
       divergence->thread_count, divergence->thread_num, divergence->site);
  say ("%s divergence of the primary = %#" PRIx64, (char *)subject,
       divergence->primary_site);
  return ompd_rc_ok;
}

static void
describe_region (char *subject, const gompd_thread_info_t *thread)
{
  gompd_parallel_info_t region;
  if (works (gompd_get_parallel_info (space, thread->parallel, &region)))
    {
      say ("%s region = size %u level %u team %u of %u generator %d", subject,
           region.size, region.level, region.team_num, region.league_size,
           region.generator);
      say ("%s region function = %#" PRIx64, subject, region.function);
      say ("%s region site = %#" PRIx64, subject, region.site);
      say ("%s forked = %d", subject, region.forked);
      say ("%s cancelled = %d", subject, region.cancelled);
      say ("%s resumable = %d", subject, region.resume_pc != 0);
      say_thread (subject, "encountering thread", region.encountering_thread);
      say_task (subject, "encountering task", region.encountering_task);
    }
  works (gompd_for_each_member (space, thread->parallel, describe_member,
                                subject));

  works (gompd_for_each_divergence (space, thread->parallel,
                                    describe_divergence, subject));
  gompd_team_request_t request;
  if (works (gompd_get_team_request (space, thread->parallel, &request)))
    say ("%s request = %u by clause %d shortfall %d", subject,
         request.requested, request.by_clause, request.shortfall);

  gompd_loop_info_t loop;
  if (works (gompd_get_loop_info (space, thread->parallel, thread->thread_num,
                                  &loop)))
    say ("%s loop = %s %" PRIu64 " of %" PRIu64 " from %" PRId64
         " by %" PRId64,
         subject, schedule_names[loop.schedule], loop.handed_out,
         loop.iterations, loop.start, loop.step);
}

/* Say whether ID survives the trip through a handle.  */
#define ROUND_TRIP(subject, kind, id)                                         \
  do                                                                          \
    {                                                                         \
      ompd_##kind##_handle_t *handle;                                         \
      gompd_id_t again;                                                       \
      if (!works (gompd_##kind##_handle (space, id, &handle)))                \
        break;                                                                \
      if (works (gompd_##kind##_id (handle, &again)))                         \
        say ("%s " #kind " id kept = %d", subject, again == (id));            \
      works (ompd_rel_##kind##_handle (handle));                              \
    }                                                                         \
  while (0)

static ompd_rc_t
describe_thread (const gompd_thread_info_t *thread, void *count)
{
  ++*(int *)count;
  char subject[64];
  snprintf (subject, sizeof subject, "gompd %" PRId64, thread->lwp);
  say ("%s worker = %d", subject, thread->is_worker);
  say ("%s stack = %#" PRIx64 " %#" PRIx64, subject,
       thread->root_sp - thread->stack_size, thread->root_sp);
  ompd_addr_t root_pc;
  if (thread->is_worker && works (gompd_get_worker_root_pc (space, &root_pc)))
    say ("%s shares root pc = %d", subject, root_pc == thread->root_pc);
  ROUND_TRIP (subject, thread, thread->id);
  if (thread->task)
    {
      ROUND_TRIP (subject, task, thread->task);
      ROUND_TRIP (subject, parallel, thread->parallel);
      describe_wait (subject, thread->task);
      describe_region (subject, thread);
    }
  return ompd_rc_ok;
}

static ompd_rc_t
count_entry (const gompd_dependence_t *entry, void *count)
{
  (void)entry;
  ++*(int *)count;
  return ompd_rc_ok;
}

static ompd_rc_t
describe_dependence (const gompd_dependence_t *dependence, void *task)
{
  char subject[128];
  snprintf (subject, sizeof subject, "%s on %#" PRIx64, (char *)task,
            dependence->address);
  say ("%s = %s%s", subject, depend_names[dependence->kind],
       dependence->granted ? " granted" : "");
  say_task (subject, "blocker", dependence->blocker);
  int count = 0;
  if (dependence->queue
      && works (gompd_for_each_in_queue (space, dependence->queue, count_entry,
                                         &count)))
    say ("%s queue = %d", subject, count);
  return ompd_rc_ok;
}

struct census
{
  int described;
  uint64_t counts[COUNT_OF (status_names)];
};

static ompd_rc_t
describe_task (const gompd_task_info_t *task, void *data)
{
  struct census *census = data;
  census->counts[task->status]++;
  census->counts[gompd_task_queued] += task->followers;
  if (census->described++ >= MAX_DESCRIBED)
    return ompd_rc_ok;

  char subject[64];
  snprintf (subject, sizeof subject, "gompd task %#" PRIx64, task->function);
  say ("%s status = %s", subject, status_names[task->status]);
  say ("%s flags = %u", subject, task->flags);
  say ("%s site = %#" PRIx64, subject, task->site);
  say_thread (subject, "thread", task->thread);
  say_task (subject, "parent", task->parent);
  gompd_taskgroup_info_t group = { 0 };
  if (!task->taskgroup
      || works (gompd_get_taskgroup_info (space, task->taskgroup, &group)))
    say_task (subject, "taskgroup owner", group.owner);
  describe_wait (subject, task->id);
  works (gompd_for_each_dependence (space, task->id, describe_dependence,
                                    subject));
  return ompd_rc_ok;
}

static void
supply_positions (void)
{
  for (size_t i = 0; !target.descriptor && i < target.position_count; i++)
    {
      const struct position *from = &target.positions[i];
      gompd_position_t position = { .pc = from->pc,
                                    .futex = from->futex,
                                    .futex_value = from->futex_value };
      memcpy (position.registers, from->registers, sizeof from->registers);
      works (gompd_supply_position (space, (int64_t)from->lwp, &position));
    }
}

void
describe_extensions (ompd_address_space_handle_t *handle)
{
  space = handle;
  gompd_process_info_t process;
  OK (gompd_get_process_info (space, &process));
  say ("gompd pointer size = %u", process.pointer_size);
  say ("gompd big endian = %d", process.big_endian);

  /* Threads are described in a snapshot and tasks outside one.  */
  int threads = 0;
  OK (gompd_begin_snapshot (space));
  supply_positions ();
  if (works (gompd_for_each_thread (space, describe_thread, &threads)))
    say ("gompd threads = %d", threads);
  OK (gompd_end_snapshot (space));

  gompd_progress_t progress;
  if (works (gompd_get_progress (space, &progress)))
    say ("gompd regions ended = %" PRIu64, progress.regions);

  struct census census = { 0 };
  if (works (gompd_for_each_task (space, describe_task, &census)))
    for (size_t i = 0; i < COUNT_OF (status_names); i++)
      say ("gompd %s tasks = %" PRIu64, status_names[i], census.counts[i]);
}
