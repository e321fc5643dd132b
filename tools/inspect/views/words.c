/* How threads, tasks, regions and waits are put into words.  */

#include "inspect/views/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Outer levels of a deeper nest are left out of a thread's location.  */
#define MAX_SHOWN_LEVELS 8

static const char *
nest_prefix (struct region *region)
{
  if (region->prefix)
    return region->prefix;
  struct runtime *runtime = region->runtime;
  const char *prefix = "";
  const struct region *at = region;
  for (int shown = 1; at && at->info.level > 1; shown++)
    {
      struct task *task = get_task (runtime, at->info.encountering_task);
      if (!task || shown == MAX_SHOWN_LEVELS)
        return region->prefix = SAY (runtime->target, "*.%s", prefix);
      prefix = SAY (runtime->target, "%u.%s", task->info.thread_num, prefix);
      at = get_region (runtime, at->info.enclosing);
    }
  return region->prefix = prefix;
}

static bool
in_nest (const struct thread *thread)
{
  return thread->omp && thread->omp->region && thread->omp->region->info.level;
}

static struct numeral
nest_numeral (const struct thread *thread)
{
  return (struct numeral){ nest_prefix (thread->omp->region),
                           thread->omp->info.thread_num };
}

const char *
nest_path (struct inspect_target *target, const struct thread *thread)
{
  if (!in_nest (thread))
    return NULL;
  struct numeral numeral = nest_numeral (thread);
  return SAY (target, "%s%" PRIu64, numeral.prefix, numeral.number);
}

const char *
thread_name (struct inspect_target *target, const struct thread *thread,
             bool full)
{
  const char *location = nest_path (target, thread);
  if (thread->label)
    return location && full ? SAY (target, "thread %s (OpenMP thread %s)",
                                   thread->label, location)
                            : SAY (target, "thread %s", thread->label);
  if (!location)
    return SAY (target, "LWP %" PRIu64, thread->ids.lwp);
  return full || target->state.ambiguous ? SAY (
             target, "thread %s (LWP %" PRIu64 ")", location, thread->ids.lwp)
                                         : SAY (target, "thread %s", location);
}

const char *
thread_labels (struct inspect_target *target, const struct list *threads)
{
  struct numeral *numerals
      = NEW_ARRAY (&target->scratch, struct numeral, threads->count);
  size_t count = 0;
  FOR_EACH (struct thread, thread, *threads)
    {
      struct numeral numeral = { "", thread->ids.lwp };
      if (thread->label)
        {
          const char *dot = strrchr (thread->label, '.');
          int length = dot ? dot + 1 - thread->label : 0;
          numeral.prefix = SAY (target, "%.*s", length, thread->label);
          numeral.number = strtoumax (thread->label + length, NULL, 10);
        }
      numerals[count++] = numeral;
    }
  return format_ranges (&target->state.arena, numerals, count);
}

const char *
nest_paths (struct inspect_target *target, const struct list *threads)
{
  struct numeral *numerals
      = NEW_ARRAY (&target->scratch, struct numeral, threads->count);
  size_t count = 0;
  FOR_EACH (struct thread, thread, *threads)
    if (in_nest (thread))
      numerals[count++] = nest_numeral (thread);
  return format_ranges (&target->state.arena, numerals, count);
}

const char *
thread_names (struct inspect_target *target, const struct list *threads)
{
  if (threads->count == 1)
    return thread_name (target, threads->items[0], false);
  bool labelled = true, nested = true;
  FOR_EACH (struct thread, thread, *threads)
    {
      labelled &= thread->label != NULL;
      nested &= in_nest (thread);
    }
  if (labelled || !nested)
    return SAY (target, "%s %s", labelled ? "threads" : "LWPs",
                thread_labels (target, threads));
  const char *locations = nest_paths (target, threads);
  return target->state.ambiguous
             ? SAY (target, "threads %s (LWPs %s)", locations,
                    thread_labels (target, threads))
             : SAY (target, "threads %s", locations);
}

static const char *
generator_name (const struct region *region)
{
  switch (region ? region->info.generator : ompd_generator_parallel)
    {
    case ompd_generator_teams:
      return "teams";
    case ompd_generator_target:
      return "target";
    default:
      return "parallel";
    }
}

const char *
construct_name (const struct task *task)
{
  if (is_implicit (task))
    return generator_name (get_region (task->runtime, task->info.parallel));
  return task->info.flags & gompd_task_taskloop ? "taskloop"
         : task->info.flags & gompd_task_target ? "target"
         : task->info.function                  ? "task"
                                                : "taskwait";
}

/* Add to NAME where the construct with that body or call is.  */
static const char *
locate (struct runtime *runtime, const char *name, uint64_t function,
        uint64_t site)
{
  struct inspect_target *target = runtime->target;
  const struct location *location = construct_at (runtime, function, site);
  return location->file ? SAY (target, "%s at %s:%d in %s", name,
                               file_name (location->file), location->line,
                               location->function)
                        : SAY (target, "%s in %s", name, location->function);
}

const char *
task_name (const struct task *task)
{
  if (!task->info.function && is_implicit (task))
    return "initial task";
  return locate (task->runtime, construct_name (task), task->info.function,
                 task->info.site);
}

const char *
region_name (const struct region *region)
{
  return locate (region->runtime, generator_name (region),
                 region->info.function, region->info.site);
}

const char *
mutex_name (struct inspect_target *target, gompd_wait_kind_t kind,
            uint64_t address)
{
  static const char prefix[] = ".gomp_critical_user_";
  if (kind == gompd_wait_critical)
    return "the unnamed critical";
  if (kind == gompd_wait_atomic)
    return "the mutex of atomics";
  const char *name = data_at (target, address);
  if (kind != gompd_wait_named_critical)
    return SAY (target, "%slock %s", kind == gompd_wait_lock ? "" : "nest ",
                name);
  if (strncmp (name, prefix, sizeof prefix - 1) == 0)
    name += sizeof prefix - 1;
  return SAY (target, "critical(%s)", name);
}

const char *
dependence_name (struct inspect_target *target,
                 const struct dependence *dependence)
{
  static const char *const kinds[]
      = { "in", "out", "mutexinoutset", "inoutset" };
  return SAY (target, "depend(%s: %s)",
              kinds[dependence->kind % LENGTH (kinds)],
              dependence->address ? data_at (target, dependence->address)
                                  : "omp_all_memory");
}

const char *
signal_name (struct inspect_target *target, int signal)
{
  const char *name = sigabbrev_np (signal);
  return name ? SAY (target, "SIG%s", name)
              : SAY (target, "signal %d", signal);
}

const char *
state_name (const struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  const char *name, *result = "ompt_state_undefined";
  ompd_word_t state = ompt_state_undefined, more = omp != NULL;
  while (more && state != omp->info.state
         && ompd_enumerate_states (omp->runtime->space, state, &state, &name,
                                   &more)
                == ompd_rc_ok)
    {
      if (state == omp->info.state)
        result = SAY (omp->runtime->target, "%s", name);
      free ((char *)name);
    }
  return result;
}

#define WAITING "waiting "

static const char *const waiting[] = {
  [gompd_wait_none] = WAITING "in the runtime",
  [gompd_wait_barrier] = WAITING "at a barrier",
  [gompd_wait_workshare_barrier]
  = WAITING "at a worksharing construct's barrier",
  [gompd_wait_copyprivate] = WAITING "at a copyprivate barrier",
  [gompd_wait_closing_barrier] = WAITING "at the region's closing barrier",
  [gompd_wait_taskwait] = WAITING "in taskwait",
  [gompd_wait_taskgroup] = WAITING "at the end of a taskgroup",
  [gompd_wait_dependences] = WAITING "on a dependence",
  [gompd_wait_event] = WAITING "on an undeferred task's event",
  [gompd_wait_lock] = WAITING "for a lock",
  [gompd_wait_nest_lock] = WAITING "for a nest lock",
  [gompd_wait_critical] = WAITING "for a critical",
  [gompd_wait_named_critical] = WAITING "for a critical",
  [gompd_wait_atomic] = WAITING "for an atomic",
  [gompd_wait_ordered] = WAITING "for its ordered turn",
  [gompd_wait_doacross] = WAITING "on a doacross dependence",
};

static const char *
waiting_text (gompd_wait_kind_t kind)
{
  return waiting[kind < LENGTH (waiting) ? kind : gompd_wait_none];
}

const char *
wait_summary (gompd_wait_kind_t kind)
{
  return waiting_text (kind) + strlen (WAITING);
}

const char *
activity_summary (const struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  if (omp && omp->wait.kind != gompd_wait_none)
    return waiting_text (omp->wait.kind);
  if (thread->ids.signal)
    return "stopped by a fatal signal";
  if (!omp)
    return "not using OpenMP";
  if (is_idle (thread))
    return "idle";
  if (!omp->task)
    return "in an unknown state";
  return is_implicit (omp->task) ? "running" : "running a task";
}

static const char *
mutex_details (struct inspect_target *target, const struct thread *thread)
{
  const gompd_wait_info_t *wait = &thread->omp->wait;
  const char *name = mutex_name (target, wait->kind, wait->object);
  if (wait->mutex.status == gompd_mutex_abandoned)
    return SAY (target, "for %s, whose holder has ended", name);
  if (!thread->blockers->threads.count)
    return SAY (target, "for %s", name);
  const struct thread *holder = thread->blockers->threads.items[0];
  if (holder == thread)
    return SAY (target, "for %s, which it holds itself", name);
  return SAY (target, "for %s, held by %s%s", name,
              thread_name (target, holder, holder->label),
              is_idle (holder) ? ", an idle worker" : "");
}

/* What follows the summary of a wait for threads and tasks.  */
static const char *
blockers_text (struct inspect_target *target, struct blockers *blockers,
               bool barrier)
{
  if (blockers->text)
    return blockers->text;
  const char *text = "";
  /* A barrier's tasks matter only once all threads have arrived.  */
  if (barrier && blockers->threads.count)
    return blockers->text = SAY (target, " for %s",
                                 thread_names (target, &blockers->threads));
  if (blockers->tasks)
    text = SAY (target, " for %zu task%s", blockers->tasks,
                plural (blockers->tasks));
  if (blockers->threads.count)
    text = SAY (target, "%s%s %s", text, *text ? ", held up on" : " for",
                thread_names (target, &blockers->threads));
  if (blockers->events.count)
    text = SAY (target, "%s%s the unfulfilled event of the %s", text,
                blockers->threads.count ? " and" : ", held up by",
                task_name (blockers->events.items[0]));
  if (blockers->events.count > 1)
    text = SAY (target, "%s, and %zu more", text, blockers->events.count - 1);
  return blockers->text = text;
}

const char *
wait_details (struct inspect_target *target, const struct thread *thread)
{
  const gompd_wait_info_t *wait = &thread->omp->wait;
  const char *summary = wait_summary (wait->kind);
  if (is_mutex_wait (wait->kind))
    return mutex_details (target, thread);
  /* A doacross iteration is counted through the whole nest of loops, which
     matches no variable of the program's.  */
  if (wait->kind == gompd_wait_ordered)
    return SAY (target, "%s, after iteration %" PRIu64 "%s%s", summary,
                wait->iteration, thread->blockers->threads.count ? " on " : "",
                thread->blockers->threads.count
                    ? thread_names (target, &thread->blockers->threads)
                    : "");
  const struct task *child
      = map_get (&thread->omp->runtime->tasks, wait->task);
  if (wait->kind == gompd_wait_dependences && child && child->dependences)
    summary
        = SAY (target, "on %s", dependence_name (target, child->dependences));
  return SAY (
      target, "%s%s", summary,
      blockers_text (target, thread->blockers, is_barrier_wait (wait->kind)));
}

const char *
activity_details (struct inspect_target *target, const struct thread *thread)
{
  if (thread->blocked)
    return SAY (target, WAITING "%s", wait_details (target, thread));
  if (!thread->omp || thread->omp->wait.kind == gompd_wait_none
      || thread->ids.running)
    return activity_summary (thread);
  return SAY (target, "%s, about to %s", activity_summary (thread),
              thread->blockers ? "run a task" : "go on");
}
