/* All explicit tasks, and one task's generating chain.  */

#include "inspect/stacks/location.h"
#include "inspect/stacks/regions.h"
#include "inspect/stock/stock.h"
#include "inspect/views/views.h"

#define MAX_ROWS_PER_STATE 20
#define KEY_WORDS 4

enum task_state
{
  RUNNING,
  SUSPENDED,
  QUEUED,
  BLOCKED,
  DETACHED,
  FINISHED
};

static const char *const state_names[]
    = { "running", "suspended", "queued", "blocked", "detached", "finished" };

static enum task_state
state_of (const struct task *task)
{
  switch (task->info.status)
    {
    case gompd_task_started:
      {
        const struct omp_thread *omp
            = get_omp_thread (task->runtime, task->info.thread);
        return omp && omp->task == task ? RUNNING : SUSPENDED;
      }
    case gompd_task_queued:
      return QUEUED;
    case gompd_task_blocked:
      return BLOCKED;
    case gompd_task_detached:
      return DETACHED;
    default:
      return FINISHED;
    }
}

/* Tasks from one directive that are in the same situation.  */
struct task_group
{
  struct task *first;
  size_t count;
  bool other_dependences; /* Some are not blocked on what FIRST is.  */
  struct list threads;
};

static struct task_group *
group_for_key (struct inspect_target *target, struct groups *groups,
               const uint64_t key[KEY_WORDS])
{
  struct group *group
      = group_for (&target->scratch, groups, key, KEY_WORDS * sizeof *key);
  if (!group->data)
    group->data = NEW (&target->scratch, struct task_group);
  return group->data;
}

/* Add the tasks of a taskloop that come after TASK and have no record yet.  */
static void
add_followers (struct inspect_target *target, struct groups *queued,
               struct task *task)
{
  uint64_t key[KEY_WORDS] = { task->info.function, task->info.site };
  struct task_group *group = group_for_key (target, queued, key);
  if (!group->first)
    group->first = task;
  group->count += task->info.followers;
}

static void
add_to_group (struct inspect_target *target, struct groups *groups,
              struct task *task, bool by_dependence)
{
  uint64_t address = task->dependences ? task->dependences->address : 0;
  uint64_t key[KEY_WORDS]
      = { task->info.function, task->info.site, by_dependence ? address : 0,
          task->on_stack ? wait_of (task) : gompd_wait_none };
  struct task_group *group = group_for_key (target, groups, key);
  group->count++;
  if (!group->first || (task->dependences && !group->first->dependences))
    group->first = task;
  if (task->dependences)
    group->other_dependences |= address != group->first->dependences->address;
  struct thread *thread = task->info.status == gompd_task_started
                              ? thread_of (task->runtime, task->info.thread)
                              : NULL;
  if (thread)
    PUSH (&target->scratch, group->threads, thread);
}

static const char *
situation (struct inspect_target *target, struct task_group *group)
{
  struct task *task = group->first;
  if (group->threads.count)
    {
      sort_threads (&group->threads);
      const char *names = thread_names (target, &group->threads);
      return task->on_stack && wait_of (task) != gompd_wait_none
                 ? SAY (target, "on %s, waiting %s", names,
                        wait_summary (wait_of (task)))
                 : SAY (target, "on %s", names);
    }
  if (task->info.status == gompd_task_detached)
    return "its event is not fulfilled";
  if (!task->dependences)
    return "";
  const struct task *blocker
      = get_task (task->runtime, task->dependences->blocker);
  return SAY (
      target, "on %s%s%s%s", dependence_name (target, task->dependences),
      blocker ? ", behind the " : "", blocker ? task_name (blocker) : "",
      group->other_dependences ? ", and on others" : "");
}

static int
larger_first (const void *a, const void *b)
{
  const struct task_group *left = (*(struct group *const *)a)->data;
  const struct task_group *right = (*(struct group *const *)b)->data;
  return left->count != right->count
             ? COMPARE (right->count, left->count)
             : COMPARE (left->first->info.site, right->first->info.site);
}

static void
add_task_rows (struct inspect_target *target, struct table *table,
               const char *state, struct groups *groups, size_t total)
{
  list_sort (&groups->all, larger_first);
  for (size_t i = 0; i < groups->all.count && i < MAX_ROWS_PER_STATE; i++)
    {
      struct task_group *group = ((struct group *)groups->all.items[i])->data;
      ADD_ROW (&target->scratch, *table, state,
               SAY (target, "%zu", group->count), task_name (group->first),
               situation (target, group));
      total -= group->count;
    }
  if (total)
    ADD_ROW (&target->scratch, *table, state, SAY (target, "%zu", total),
             "others");
}

int
print_tasks (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  const struct list *tasks = &take_snapshot (target)->tasks;
  if (!tasks->count)
    {
      fputs ("There are no explicit tasks.\n", out);
      return 0;
    }
  size_t counts[FINISHED + 1] = { 0 }, total = tasks->count;
  struct groups groups[FINISHED + 1] = { 0 };
  FOR_EACH (struct task, task, *tasks)
    counts[state_of (task)]++;
  FOR_EACH (struct task, task, *tasks)
    {
      add_to_group (target, &groups[state_of (task)], task,
                    counts[BLOCKED] <= MAX_ROWS_PER_STATE);
      if (task->info.followers)
        add_followers (target, &groups[QUEUED], task);
      counts[QUEUED] += task->info.followers;
      total += task->info.followers;
    }

  struct table table = { 0 };
  ADD_ROW (&target->scratch, table, "State", "Count", "Created by", "Details");
  fprintf (out, "%zu explicit task%s", total, plural (total));
  for (enum task_state state = RUNNING; state < FINISHED; state++)
    if (counts[state])
      {
        fprintf (out, "%s %zu %s", table.count == 1 ? ":" : ",", counts[state],
                 state_names[state]);
        add_task_rows (target, &table, state_names[state], &groups[state],
                       counts[state]);
      }
  fputs (".\n", out);
  print_table (out, &table, "");
  return 0;
}

/* Where TASK is now.  */
static const char *
task_whereabouts (struct inspect_target *target, struct task *task)
{
  enum task_state state = state_of (task);
  struct thread *thread = thread_of (task->runtime, task->info.thread);
  if (state > SUSPENDED || !thread)
    return state_names[state];
  const char *name = thread_name (target, thread, false);
  if (wait_of (task) != gompd_wait_none)
    return SAY (target, "on %s, waiting %s", name,
                wait_summary (wait_of (task)));
  return SAY (target, "%s on %s", state_names[state], name);
}

int
print_ancestry (FILE *out, struct inspect_target *target,
                struct thread *selected)
{
  supply_stock_waits (target);
  locate_tasks (selected->omp);
  locate_enclosing_regions (selected->omp);
  struct task *task = selected->omp ? selected->omp->task : NULL;
  if (!task)
    return FAIL (target, "This thread is not running an OpenMP task.");
  struct table table = { 0 };
  struct map seen = { 0 };
  for (; task && !map_get (&seen, task->info.id);
       task = get_task (task->runtime, task->info.parent))
    {
      map_put (&target->scratch, &seen, task->info.id, task);
      const struct region *region
          = get_region (task->runtime, task->info.parallel);
      const char *name = task_name (task);
      if (is_implicit (task) && region && region->info.level)
        name = SAY (target, "%s, implicit task %u of %u", name,
                    task->info.thread_num, region->info.size);
      struct thread *thread
          = state_of (task) == RUNNING
                ? thread_of (task->runtime, task->info.thread)
                : NULL;
      ADD_ROW (&target->scratch, table, SAY (target, "#%zu", table.count),
               name, task_whereabouts (target, task),
               thread                  ? where (target, thread)
               : task->info.enter_site ? format_location (
                     &target->scratch, task_call_location (task))
                                       : "");
    }
  print_table (out, &table, "");
  return 0;
}
