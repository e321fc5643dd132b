/* Reading threads, regions and tasks through libgompd.  */

#include "inspect/model/snapshot.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/stacks/regions.h"
#include "inspect/stock/stock.h"

static struct arena *
arena_of (struct runtime *runtime)
{
  return &runtime->target->state.arena;
}

static struct task *
add_task (struct runtime *runtime, gompd_id_t id,
          const gompd_task_info_t *info)
{
  struct task *task = NEW (arena_of (runtime), struct task);
  task->runtime = runtime;
  task->info = *info;
  task->wait = -1;
  /* On s390, a frame's address is its caller's stack pointer.  Move it into
     the frame, where it is on other CPUs.  */
  if (runtime->target->machine == EM_S390)
    {
      task->info.enter_frame -= info->enter_frame != 0;
      task->info.exit_frame -= info->exit_frame != 0;
    }
  map_put (arena_of (runtime), &runtime->tasks, id, task);
  return task;
}

struct task *
get_task (struct runtime *runtime, gompd_id_t id)
{
  struct task *task = map_get (&runtime->tasks, id);
  gompd_task_info_t info;
  if (!task && id
      && succeeded (runtime, gompd_get_task_info (runtime->space, id, &info),
                    "a task"))
    task = add_task (runtime, id, &info);
  return task;
}

struct region *
get_region (struct runtime *runtime, gompd_id_t id)
{
  struct region *region = map_get (&runtime->regions, id);
  gompd_parallel_info_t info;
  if (!region && id
      && succeeded (runtime,
                    gompd_get_parallel_info (runtime->space, id, &info),
                    "a region"))
    {
      region = NEW (arena_of (runtime), struct region);
      region->runtime = runtime;
      region->info = info;
      map_put (arena_of (runtime), &runtime->regions, id, region);
    }
  return region;
}

static struct omp_thread *
add_omp_thread (struct runtime *runtime, gompd_id_t id,
                const gompd_thread_info_t *info)
{
  struct omp_thread *omp = NEW (arena_of (runtime), struct omp_thread);
  omp->runtime = runtime;
  omp->info = *info;
  omp->task = get_task (runtime, info->task);
  omp->region = get_region (runtime, info->parallel);
  if (!omp->task || !omp->region)
    {
      omp->task = NULL;
      omp->region = NULL;
    }
  else
    succeeded (runtime,
               gompd_get_wait_info (runtime->space, info->task, &omp->wait),
               "a wait");
  map_put (arena_of (runtime), &runtime->omp_threads, id, omp);
  return omp;
}

struct omp_thread *
get_omp_thread (struct runtime *runtime, gompd_id_t id)
{
  struct omp_thread *omp = map_get (&runtime->omp_threads, id);
  gompd_thread_info_t info;
  if (!omp && id
      && succeeded (runtime, gompd_get_thread_info (runtime->space, id, &info),
                    "a thread"))
    omp = add_omp_thread (runtime, id, &info);
  return omp;
}

struct task *
task_below (struct task *task)
{
  return get_task (task->runtime, is_implicit (task) ? task->info.parent
                                                     : task->info.scheduler);
}

struct list
task_stack (struct task *top, bool across_threads)
{
  struct list stack = { 0 };
  if (!top)
    return stack;
  struct inspect_target *target = top->runtime->target;
  unsigned stamp = ++target->state.stamp;
  for (struct task *task = top;
       task && task->stamp != stamp
       && (across_threads || task->info.thread == top->info.thread);
       task = task_below (task))
    {
      task->stamp = stamp;
      PUSH (&target->scratch, stack, task);
    }
  return stack;
}

gompd_wait_kind_t
wait_of (struct task *task)
{
  if (task->wait < 0)
    {
      gompd_wait_info_t wait = { 0 };
      gompd_get_wait_info (task->runtime->space, task->info.id, &wait);
      task->wait = wait.kind;
    }
  return task->wait;
}

struct omp_thread *
worker_of (struct task *task)
{
  return is_implicit (task) && task->info.thread_num
             ? get_omp_thread (task->runtime, task->info.thread)
             : NULL;
}

uint64_t
task_base (struct task *task)
{
  if (task->info.exit_frame)
    return task->info.exit_frame;
  /* Before and after its body, as in the closing barrier.  */
  struct omp_thread *worker = worker_of (task);
  struct task *below = task_below (task);
  return worker  ? worker->info.root_sp
         : below ? below->info.enter_frame
                 : UINT64_MAX;
}

bool
read_global_icv (struct runtime *runtime, const char *wanted,
                 ompd_word_t *value)
{
  ompd_icv_id_t id = ompd_icv_undefined;
  ompd_scope_t scope;
  const char *name;
  for (int more = 1;
       more
       && ompd_enumerate_icvs (runtime->space, id, &id, &name, &scope, &more)
              == ompd_rc_ok;)
    {
      bool found = strcmp (name, wanted) == 0;
      free ((char *)name);
      if (found)
        return ompd_get_icv_from_scope (runtime->space, scope, id, value)
               == ompd_rc_ok;
    }
  return false;
}

static ompd_rc_t
visit_thread (const gompd_thread_info_t *info, void *data)
{
  struct runtime *runtime = data;
  if (runtime->omp_threads.count >= MAX_THREADS)
    return ompd_rc_nomem;
  if (!map_get (&runtime->omp_threads, info->id))
    add_omp_thread (runtime, info->id, info);
  thread_of (runtime, info->id);
  return ompd_rc_ok;
}

static ompd_rc_t
visit_member (const gompd_member_info_t *info, void *data)
{
  struct region *region = data;
  if (region->members.count >= MAX_THREADS)
    return ompd_rc_nomem;
  PUSH (arena_of (region->runtime), region->members, *info);
  if (!thread_of (region->runtime, info->thread))
    return ompd_rc_ok;
  struct omp_thread *omp = get_omp_thread (region->runtime, info->thread);
  omp->in_team = true;
  /* The thread that starts or ends a region is in it, though the runtime still
     or again has it run the task that met the region.  */
  bool starting = omp->task
                  && omp->task->info.id == region->info.encountering_task
                  && omp->wait.kind == gompd_wait_none;
  /* So is one that was lost before it could notice the region.  */
  if (starting || (!omp->task && !omp->thread->listed))
    {
      omp->region = region;
      omp->info.thread_num = info->thread_num;
    }
  return ompd_rc_ok;
}

static ompd_rc_t
visit_dependence (const gompd_dependence_t *info, void *data)
{
  struct task *task = data;
  if (info->blocker)
    {
      struct dependence *dependence
          = NEW (arena_of (task->runtime), struct dependence);
      *dependence = (struct dependence){ task->dependences, info->address,
                                         info->blocker, info->kind };
      task->dependences = dependence;
    }
  return ompd_rc_ok;
}

static ompd_rc_t
visit_task (const gompd_task_info_t *info, void *data)
{
  struct runtime *runtime = data;
  if (runtime->tasks.count >= MAX_TASKS)
    return ompd_rc_nomem;
  struct task *task = map_get (&runtime->tasks, info->id);
  if (!task)
    task = add_task (runtime, info->id, info);
  if (info->status == gompd_task_blocked)
    succeeded (runtime,
               gompd_for_each_dependence (runtime->space, info->id,
                                          visit_dependence, task),
               "a dependence");
  if (info->status != gompd_task_finished)
    PUSH (arena_of (runtime), runtime->target->state.snapshot->tasks, task);
  return ompd_rc_ok;
}

/* Add REGION and those around it to SNAPSHOT.  */
static void
collect_regions (struct snapshot *snapshot, struct region *region)
{
  struct runtime *runtime = region->runtime;
  struct list fresh = { 0 };
  for (; region && !region->collected;
       region = get_region (runtime, region->info.enclosing))
    {
      region->collected = true;
      PUSH (&runtime->target->scratch, fresh, region);
    }
  while (fresh.count)
    {
      struct region *outer = region;
      region = fresh.items[--fresh.count];
      PUSH (arena_of (runtime), snapshot->regions, region);
      if (outer)
        PUSH (arena_of (runtime), outer->children, region);
      thread_of (runtime, region->info.encountering_thread);
      succeeded (runtime,
                 gompd_for_each_member (runtime->space, region->info.id,
                                        visit_member, region),
                 "a team");
    }
}

/* A runtime's thread that the front end does not list is gone, provided that
   the list is whole and that the two agree on the ids of some other thread. */
static void
find_gone_threads (struct inspect_target *target)
{
  bool comparable = false;
  FOR_EACH (struct thread, thread, target->state.threads)
    comparable |= thread->listed && thread->omp;
  if (comparable && !target->state.damage)
    FOR_EACH (struct thread, thread, target->state.threads)
      /* One of ours has no LWP until it has started.  */
      thread->gone = !thread->listed && thread->omp
                     && (thread->ids.lwp || thread->omp->runtime->stock);
}

struct snapshot *
take_snapshot (struct inspect_target *target)
{
  struct state *state = &target->state;
  if (state->snapshot)
    return state->snapshot;
  struct snapshot *snapshot = NEW (&state->arena, struct snapshot);
  state->snapshot = snapshot;
  all_threads (target);
  supply_stock_waits (target);

  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      succeeded (runtime,
                 gompd_for_each_thread (runtime->space, visit_thread, runtime),
                 "its threads");
      succeeded (runtime,
                 gompd_for_each_task (runtime->space, visit_task, runtime),
                 "its tasks");
      ompd_word_t cancellation;
      snapshot->cancellation
          |= !read_global_icv (runtime, "cancel-var", &cancellation)
             || cancellation;
    }

  FOR_EACH (struct thread, thread, state->threads)
    {
      snapshot->moving |= thread->ids.running != 0;
      for (struct omp_thread *omp = thread->omp; omp; omp = omp->next)
        {
          if (omp->region)
            collect_regions (snapshot, omp->region);
          struct list stack = task_stack (omp->task, false);
          FOR_EACH (struct task, task, stack)
            {
              task->on_stack = true;
              wait_of (task);
              task_base (task);
            }
        }
    }

  find_gone_threads (target);
  locate_regions (target);

  size_t outermost = 0;
  FOR_EACH (struct region, region, snapshot->regions)
    outermost += region->info.level == 1;
  state->ambiguous = outermost > 1;
  return snapshot;
}
