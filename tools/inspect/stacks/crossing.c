/* How a debugger's unwinder gets from a worker's stack to that of the thread
   which met the region.  inspect.h declares some of these routines.  */

#include "inspect/stacks/crossing.h"

#include "inspect/stacks/calls.h"
#include "inspect/stacks/regions.h"

/* How many task directives may be written one inside the other.  */
#define MAX_SOURCE_NESTING 32

/* All tasks in the backtrace of a thread, as RUNTIME knows them.  */
static struct list
tasks_in_backtrace (struct runtime *runtime, const struct inspect_thread *ids)
{
  struct omp_thread *omp = find_omp_thread (runtime, ids);
  return task_stack (omp ? omp->task : NULL, true);
}

/* Fill in RESULT with the way on from the root frame under TASK.  */
static bool
cross_below (struct task *task, struct inspect_crossing *result)
{
  struct runtime *runtime = task->runtime;
  struct region *region = get_region (runtime, task->info.parallel);
  struct omp_thread *other
      = region ? get_omp_thread (runtime, region->info.encountering_thread)
               : NULL;
  if (!other || !region->info.resume_pc)
    return false;
  *result = (struct inspect_crossing){
    .lwp = other->info.lwp,
    .pthread = other->info.pthread,
    .pc = region->info.resume_pc,
    .sp = region->info.resume_sp,
    .fp = region->info.resume_fp,
    .bridge_pc = runtime->info.bridge_pc,
    .bridge_fp = region->info.resume_record,
    .may_end = wait_of (task) == gompd_wait_closing_barrier,
    .function = region->info.function,
    .site = region->info.site,
  };
  return true;
}

int
inspect_cross (struct inspect_target *target, const struct inspect_thread *ids,
               uint64_t pc, uint64_t sp, struct inspect_crossing *result)
{
  if (!begin_call (target))
    return 0;
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      uint64_t root_pc;
      if (gompd_get_worker_root_pc (runtime->space, &root_pc) != ompd_rc_ok
          || pc != root_pc)
        continue;
      struct list tasks = tasks_in_backtrace (runtime, ids);
      FOR_EACH (struct task, task, tasks)
        {
          struct omp_thread *worker = worker_of (task);
          if (worker && worker->info.root_sp == sp)
            return cross_below (task, result);
        }
    }
  return 0;
}

int
inspect_crossings (struct inspect_target *target,
                   const struct inspect_thread *ids,
                   const struct inspect_crossing **result)
{
  if (!begin_call (target))
    return -1;
  VECTOR (struct inspect_crossing) found = { 0 };
  const struct omp_thread *omp = find_busy_omp_thread (target, ids);
  struct list tasks = task_stack (omp ? omp->task : NULL, true);
  FOR_EACH (struct task, task, tasks)
    if (worker_of (task))
      {
        struct inspect_crossing crossing;
        locate_enclosing_regions (omp);
        if (!cross_below (task, &crossing))
          break;
        PUSH (&target->scratch, found, crossing);
      }
  *result = found.items;
  return found.count;
}

int
inspect_is_system_code (struct inspect_target *target, uint64_t address)
{
  return is_system_code (target, address);
}

int
inspect_may_call_runtime (struct inspect_target *target,
                          uint64_t return_address)
{
  if (!can_read_calls (target))
    return true;
  const char *routine = called_routine (target, return_address);
  return routine ? starts_with (routine, "GOMP_")
                 : !is_indirect_call (target, return_address);
}

/* Whether TASK was created by the body of its region itself, or by that of a
   task that was, and so on.  */
static bool
is_written_in_region (struct task *task)
{
  struct inspect_target *target = task->runtime->target;
  for (int depth = 0; depth < MAX_SOURCE_NESTING && task->info.site; depth++)
    {
      struct task *parent = get_task (task->runtime, task->info.parent);
      if (!parent || !parent->info.function)
        return false;
      const struct code *site = code_at (target, task->info.site - 1);
      if (site->count != 1
          || site->items->symbol
                 != real_function (target, parent->info.function)->symbol)
        return false;
      if (is_implicit (parent))
        return true;
      task = parent;
    }
  return false;
}

int
inspect_stacked_tasks (struct inspect_target *target,
                       const struct inspect_thread *ids,
                       const struct inspect_stacked_task **result)
{
  if (!begin_call (target))
    return -1;
  VECTOR (struct inspect_stacked_task) found = { 0 };
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      struct list tasks = tasks_in_backtrace (runtime, ids);
      locate_enclosing_regions (find_omp_thread (runtime, ids));
      bool borrowed = false;
      FOR_EACH (struct task, task, tasks)
        {
          struct region *region = get_region (runtime, task->info.parallel);
          if (!(task->info.flags
                & (gompd_task_implicit | gompd_task_undeferred)))
            PUSH (&target->scratch, found,
                  (struct inspect_stacked_task){
                      task->info.function, region ? region->info.function : 0,
                      borrowed,
                      task->info.site ? is_written_in_region (task) : -1 });
          borrowed |= worker_of (task) != NULL;
        }
    }
  *result = found.items;
  return found.count;
}
