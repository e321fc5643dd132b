/* Supplying libgompd with the threads of a process on GCC's own libgomp.  */

#include "inspect/stock/stock.h"

#include "inspect/model/registers.h"
#include "inspect/stock/position.h"

/* glibc's descriptor of a thread is smaller than this.  */
#define MAX_DESCRIPTOR_SIZE 4096

/* The id by which the front end's threads are matched with a runtime's.  */
static int64_t
lwp_of (const struct thread *thread)
{
  return thread->ids.inner_lwp ? thread->ids.inner_lwp : thread->ids.lwp;
}

static void
supply_threads (struct runtime *runtime)
{
  struct inspect_target *target = runtime->target;
  VECTOR (gompd_native_thread_t) threads = { 0 };
  bool is_complete = true;
  FOR_EACH (struct thread, thread, *all_threads (target))
    if (thread->listed)
      {
        gompd_native_thread_t native
            = { lwp_of (thread), pthread_of (target, thread),
                thread_pointer (target, thread),
                thread->ids.lwp == target->pid };
        is_complete &= native.thread_pointer != 0;
        PUSH (&target->scratch, threads, native);
      }
  /* A thread that is left out would seem to have vanished.  */
  if (is_complete)
    gompd_supply_threads (runtime->space, threads.items, threads.count);
  runtime->has_threads = true;
}

void
supply_stock_threads (struct runtime *runtime)
{
  if (runtime->stock && !runtime->has_threads
      && !find_symbol (runtime->target, "__nptl_rtld_global").count)
    supply_threads (runtime);
}

/* The size of the stack of the thread PTHREAD, or 0.  glibc's descriptor lies
   at the top of that stack, and has the block's start, its size and the size
   of its guard in a row, at an offset that it does not publish.  */
static uint64_t
stack_size_of (struct inspect_target *target, uint64_t pthread)
{
  uint64_t word = target->pointer_size, start, size, guard;
  for (uint64_t at = pthread;
       at < pthread + MAX_DESCRIPTOR_SIZE && read_pointer (target, at, &start)
       && read_pointer (target, at + word, &size)
       && read_pointer (target, at + 2 * word, &guard);
       at += word)
    if (start != 0 && start % 4096 == 0 && start < pthread && guard < size
        && start + size - pthread - 1 < 2 * (uint64_t)MAX_DESCRIPTOR_SIZE)
      return size - guard;
  return 0;
}

static ompd_rc_t
refresh_thread (const gompd_thread_info_t *info, void *data)
{
  struct runtime *runtime = data;
  struct omp_thread *omp = map_get (&runtime->omp_threads, info->id);
  if (!omp)
    return ompd_rc_ok;
  omp->info = *info;
  omp->task = omp->region ? get_task (runtime, info->task) : NULL;
  if (!omp->task)
    {
      omp->region = NULL;
      return ompd_rc_ok;
    }
  gompd_get_wait_info (runtime->space, info->task, &omp->wait);
  omp->task->wait = (int8_t)omp->wait.kind;
  return ompd_rc_ok;
}

static ompd_rc_t
refresh_task (const gompd_task_info_t *info, void *data)
{
  struct runtime *runtime = data;
  struct task *task = map_get (&runtime->tasks, info->id);
  if (task)
    {
      task->info.status = info->status;
      task->info.thread = info->thread;
      task->info.thread_num = info->thread_num;
      task->info.scheduler = info->scheduler;
    }
  return ompd_rc_ok;
}

static void
supply_waits (struct runtime *runtime)
{
  struct inspect_target *target = runtime->target;
  if (!runtime->has_threads)
    supply_threads (runtime);
  /* Only a thread that is in no wait can have overflowed its stack.  */
  struct list busy = { 0 };
  FOR_EACH (struct thread, thread, *all_threads (target))
    {
      gompd_position_t position;
      if (!find_position (runtime, thread, &position))
        continue;
      gompd_supply_position (runtime->space, lwp_of (thread), &position);
      if (!position.futex || thread->ids.signal)
        PUSH (&target->scratch, busy, thread);
    }
  if (runtime->omp_threads.count)
    {
      gompd_for_each_thread (runtime->space, refresh_thread, runtime);
      gompd_for_each_task (runtime->space, refresh_task, runtime);
    }

  FOR_EACH (struct thread, thread, busy)
    {
      struct omp_thread *omp = find_omp_thread (runtime, &thread->ids);
      if (omp && omp->info.is_worker)
        omp->info.stack_size = stack_size_of (target, omp->info.pthread);
    }
}

void
supply_stock_waits (struct inspect_target *target)
{
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    if (runtime->stock && !runtime->has_waits)
      {
        runtime->has_waits = true;
        supply_waits (runtime);
      }
}
