/* The front ends' questions about one thread, which inspect.h declares.  */

#include <string.h>

#include "inspect/stacks/fold.h"
#include "inspect/stacks/regions.h"
#include "inspect/stock/stock.h"
#include "inspect/views/words.h"

/* At a region's breakpoints, the current region is not the task's.  */
static struct region *
current_region (const struct omp_thread *omp)
{
  struct runtime *runtime = omp->runtime;
  ompd_thread_handle_t *thread;
  ompd_parallel_handle_t *parallel;
  gompd_id_t id = 0;
  if (gompd_thread_handle (runtime->space, omp->info.id, &thread)
      != ompd_rc_ok)
    return NULL;
  if (ompd_get_curr_parallel_handle (thread, &parallel) == ompd_rc_ok)
    {
      gompd_parallel_id (parallel, &id);
      ompd_rel_parallel_handle (parallel);
    }
  ompd_rel_thread_handle (thread);
  return get_region (runtime, id);
}

int
inspect_position (struct inspect_target *target,
                  const struct inspect_thread *ids,
                  struct inspect_position *result)
{
  if (!begin_call (target))
    return -1;
  const struct omp_thread *omp = find_busy_omp_thread (target, ids);
  *result = (struct inspect_position){ .team_size = 1 };
  if (!omp || !omp->task)
    return target->state.damage && (!omp || omp->info.task)
               ? FAIL (target, "Cannot tell: %s.", target->state.damage)
               : 0;
  const struct region *region = current_region (omp);
  const struct task *task = omp->task;
  *result = (struct inspect_position){
    .thread_num = omp->info.thread_num,
    .team_size = omp->region->info.size,
    .level = omp->region->info.level,
    .task_function = task->info.function,
    .region_function = region ? region->info.function : 0,
    .explicit_task = !is_implicit (task),
    .task = task->info.id,
    .parent_task = task->info.parent,
  };
  return 0;
}

const char *
inspect_function (struct inspect_target *target, uint64_t address)
{
  return begin_call (target) ? real_function (target, address)->function
                             : NULL;
}

struct child_search
{
  struct inspect_target *target;
  gompd_id_t parent;
  struct addresses ids;
};

static ompd_rc_t
visit_child (const gompd_task_info_t *task, void *data)
{
  struct child_search *search = data;
  if (task->parent == search->parent && task->status != gompd_task_finished)
    PUSH (&search->target->scratch, search->ids, task->id);
  return search->ids.count < MAX_TASKS ? ompd_rc_ok : ompd_rc_nomem;
}

int
inspect_children (struct inspect_target *target, uint64_t task,
                  const uint64_t **ids)
{
  if (!begin_call (target))
    return -1;
  struct child_search search = { .target = target, .parent = task };
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    if (gompd_for_each_task (runtime->space, visit_child, &search)
        != ompd_rc_ok)
      return FAIL (target, "The runtime's list of tasks cannot be read.");
  *ids = search.ids.items;
  return search.ids.count;
}

int
inspect_fold (struct inspect_target *target, const struct inspect_thread *ids,
              const struct inspect_frame *frames, int count, int complete,
              const struct inspect_fold **result, int *settled)
{
  if (!begin_call (target))
    return -1;
  struct folds folds
      = fold_frames (target, find_thread (target, ids), frames, count);
  *settled = complete ? count : (int)folds.settled;
  VECTOR (struct inspect_fold) shown = { 0 };
  for (size_t i = 0; i < folds.count && folds.items[i].shown.first < *settled;
       i++)
    PUSH (&target->scratch, shown, folds.items[i].shown);
  *result = shown.items;
  return shown.count;
}

static bool
has_frame (struct inspect_target *target, struct thread *thread, uint64_t sp)
{
  if (!thread)
    return false;
  load_frames (target, thread, MAX_FRAMES);
  for (size_t i = 0; i < thread->frames.count; i++)
    if (thread->frames.items[i].sp == sp)
      return true;
  return false;
}

/* The task that owns the frame at SP in the backtrace from TOP.  */
static struct task *
owner_of_frame (struct task *top, uint64_t sp)
{
  struct runtime *runtime = top->runtime;
  struct list tasks = task_stack (top, true);
  gompd_id_t tested = 0;
  bool on_this_stack = false;
  FOR_EACH (struct task, task, tasks)
    {
      if (task->info.thread != tested)
        on_this_stack = has_frame (runtime->target,
                                   thread_of (runtime, task->info.thread), sp);
      tested = task->info.thread;
      if (on_this_stack && (sp <= task_base (task) || worker_of (task)))
        return task;
    }
  return top;
}

/* The frame of TASK on THREAD that runs the function which has the directive
   of CHILD, or else its innermost one.  */
static const struct inspect_frame *
generating_frame (struct task *task, struct thread *thread,
                  const struct task *child)
{
  struct inspect_target *target = task->runtime->target;
  /* A body has the name of its function, but not the symbol.  */
  uint64_t site = child->info.site;
  const struct location *wanted
      = real_function (target, site ? site - 1 : child->info.function);
  const struct inspect_frame *innermost = NULL;
  load_frames (target, thread, MAX_FRAMES);
  for (size_t i = 0; i < thread->frames.count; i++)
    {
      const struct inspect_frame *frame = &thread->frames.items[i];
      uint64_t address = frame_address (frame);
      if (frame->sp <= task->info.enter_frame || frame->sp > task_base (task)
          || !is_users_code (target, address))
        continue;
      const struct location *found = real_function (target, address);
      if (site ? found->symbol == wanted->symbol
               : found->function == wanted->function)
        return frame;
      if (!innermost)
        innermost = frame;
    }
  return innermost;
}

int
inspect_parent (struct inspect_target *target,
                const struct inspect_thread *ids, uint64_t sp,
                struct inspect_parent *result)
{
  if (!begin_call (target))
    return -1;
  supply_stock_waits (target);
  struct omp_thread *omp = find_busy_omp_thread (target, ids);
  if (!omp || !omp->task)
    return FAIL (target, "This thread is not running an OpenMP task.");
  locate_tasks (omp);
  locate_enclosing_regions (omp);
  struct task *task = owner_of_frame (omp->task, sp);
  if (!task->info.parent)
    return FAIL (
        target,
        is_implicit (task)
            ? "The initial task has no generating task."
            : "The generating task, which is not recorded, has finished.");
  struct task *parent = get_task (task->runtime, task->info.parent);
  if (!parent)
    return FAIL (target, "The generating task cannot be read.");
  locate_tasks (get_omp_thread (task->runtime, parent->info.thread));
  if (parent->info.status != gompd_task_started
      || wait_of (parent) == gompd_wait_closing_barrier)
    return FAIL (target, "The generating task, the %s, has finished.",
                 task_name (parent));
  struct thread *thread = thread_of (task->runtime, parent->info.thread);
  const struct inspect_frame *frame
      = thread ? generating_frame (parent, thread, task) : NULL;
  if (!frame)
    return FAIL (target, "The generating task, the %s, has no frame left.",
                 task_name (parent));
  *result = (struct inspect_parent){ thread->ids.id, frame->pc, frame->sp };
  return 0;
}

int
inspect_enable_breakpoints (struct inspect_target *target, int enable)
{
  if (!begin_call (target))
    return -1;
  int before = 0;
  bool failed = false;
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      ompd_word_t enabled = 0;
      read_global_icv (runtime, "debug-var", &enabled);
      before |= enabled != 0;
      failed |= gompd_set_debug_enabled (runtime->space, enable) != ompd_rc_ok;
    }
  inspect_forget_state (target);
  return failed ? FAIL (target, "Cannot write to the process, to switch the "
                                "runtime's breakpoints on or off.")
                : before;
}
