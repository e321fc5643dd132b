/* The names of threads, tasks and regions.  */

#include "inspect/views/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/waits/openmp.h"

/* Outer levels of a deeper nest are left out of a thread's path.  */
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
  const char *path = nest_path (target, thread);
  if (thread->label)
    return path && full ? SAY (target, "thread %s (OpenMP thread %s)",
                               thread->label, path)
                        : SAY (target, "thread %s", thread->label);
  if (!path && !thread->ids.lwp)
    return "a worker";
  if (!path)
    return SAY (target, "LWP %" PRIu64, thread->ids.lwp);
  return thread->ids.lwp && (full || target->state.ambiguous)
             ? SAY (target, "thread %s (LWP %" PRIu64 ")", path,
                    thread->ids.lwp)
             : SAY (target, "thread %s", path);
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
  const char *paths = nest_paths (target, threads);
  return target->state.ambiguous ? SAY (target, "threads %s (LWPs %s)", paths,
                                        thread_labels (target, threads))
                                 : SAY (target, "threads %s", paths);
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
  return task->info.flags & gompd_task_taskloop        ? "taskloop"
         : task->info.flags & gompd_task_target        ? "target"
         : task->info.function || task->runtime->stock ? "task"
                                                       : "taskwait";
}

/* Add to NAME where the construct with that body or call is.  */
static const char *
locate (struct runtime *runtime, const char *name, uint64_t function,
        uint64_t site)
{
  struct inspect_target *target = runtime->target;
  if (!function && !site)
    return SAY (target, "%s construct", name);
  const struct location *location = construct_at (runtime, function, site);
  return location->file ? SAY (target, "%s at %s:%d in %s", name,
                               file_name (location->file), location->line,
                               location->function)
                        : SAY (target, "%s in %s", name, location->function);
}

const char *
task_name (const struct task *task)
{
  if (!task->info.function && !task->info.parent && is_implicit (task))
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

const char *
wait_summary (gompd_wait_kind_t kind)
{
  return openmp_wait_kind (kind)->summary;
}
