/* Each edge between threads.  Steps force the two accesses onto different
   threads, and into one order, so that nothing here depends on timing.  */

#include <pthread.h>

#include "twins.h"

#define PRAGMA(text) _Pragma (#text)

/* Thread 1 runs FIRST, and after that thread 0 runs SECOND.  */
static void
in_turn (void (*first) (void), void (*second) (void))
{
#pragma omp parallel num_threads(2)
  {
    await_steps (1 - omp_get_thread_num ());
    (omp_get_thread_num () ? first : second) ();
    end_step ();
  }
}

/* The primary runs CREATOR, while the others are free for its tasks.  */
static void
with_helpers (void (*creator) (void))
{
#pragma omp parallel num_threads(3)
#pragma omp masked
  creator ();
}

static void
write_step (void)
{
  data++;
  end_step ();
}

/* Regions and barriers.  */

TWIN (fork_with_old_workers)
{
#pragma omp parallel num_threads(2)
  use (0);
  if (safe)
    write_step ();
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    {
      await_steps (1);
      use (data);
    }
  else if (!safe)
    write_step ();
}

TWIN (join)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    write_step ();
  else if (!safe)
    {
      await_steps (1);
      use (data);
    }
  use (data);
}

TWIN (nested_regions)
{
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  {
    await_steps (omp_get_thread_num ());
    if (omp_get_thread_num () == 0 || !safe)
#pragma omp parallel num_threads(2)
      if (omp_get_thread_num () == 1)
        write_step ();
  }
  use (data);
}

/* The second barrier must not reach back to a thread that is still leaving
   the first.  */
TWIN (barrier)
{
#pragma omp parallel num_threads(12)
  {
#pragma omp barrier
    if (omp_get_thread_num () == 11)
      write_step ();
    if (safe)
      {
#pragma omp barrier
      }
    await_steps (1);
    use (data);
#pragma omp barrier
  }
}

static pthread_key_t key;

static void
read_at_exit (void *unused)
{
  (void)unused;
  await_steps (1);
  use (data);
  end_step ();
}

TWIN (end_of_workers)
{
  pthread_key_create (&key, read_at_exit);
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 2)
    pthread_setspecific (key, &key);
  if (safe)
    write_step ();
  else
    {
#pragma omp parallel num_threads(2)
      use (0);
      write_step ();
      /* An edge from here must not come before the destructor has run.  */
      await_steps (2);
    }
  omp_pause_resource_all (omp_pause_soft);
}

/* Mutual exclusion.  */

static omp_lock_t locks[2];
static omp_nest_lock_t nest_locks[2];
static long double wide;

/* Each thread runs the code in turn, with OTHER set in one racy thread.  */
#define EXCLUSION(name, ...)                                                  \
  static void name##_with (bool other) { __VA_ARGS__; }                       \
  static void name##_first (void) { name##_with (false); }                    \
  static void name##_second (void) { name##_with (!safe); }                   \
  TWIN (name) { in_turn (name##_first, name##_second); }

EXCLUSION (lock, omp_set_lock (&locks[other]); data++;
           omp_unset_lock (&locks[other]))
EXCLUSION (tested_lock, use (omp_test_lock (&locks[other])); data++;
           omp_unset_lock (&locks[other]))
EXCLUSION (nest_lock, omp_set_nest_lock (&nest_locks[other]);
           use (omp_test_nest_lock (&nest_locks[other]));
           omp_unset_nest_lock (&nest_locks[other]); data++;
           omp_unset_nest_lock (&nest_locks[other]))
EXCLUSION (critical, if (other) data++; else PRAGMA (omp critical) data++)
EXCLUSION (named_critical, if (other) PRAGMA (omp critical (b)) data++;
           else PRAGMA (omp critical (a)) data++)
EXCLUSION (atomic, if (other) data++; else PRAGMA (omp atomic) data++)
EXCLUSION (wide_atomic, if (other) wide++; else PRAGMA (omp atomic) wide++)

static void
write_and_keep_lock (void)
{
  omp_set_lock (&locks[0]);
  data++;
  omp_unset_lock (&locks[0]);
  if (!safe)
    omp_set_lock (&locks[0]);
}

static void
test_and_read (void)
{
  use (omp_test_lock (&locks[0]));
  use (data);
}

TWIN (failed_test) { in_turn (write_and_keep_lock, test_and_read); }

/* These take the runtime's own locks, and recycle its memory.  */
static void
use_runtime (void)
{
  if (!safe)
    data++;
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  for (int i = 0; i < 40; i++)
    {
#pragma omp for schedule(dynamic) nowait
      for (int j = 0; j < 4; j++)
#pragma omp task
        use (j);
    }
  omp_free (omp_alloc (100, omp_default_mem_alloc), omp_default_mem_alloc);
  if (!safe)
    data++;
}

TWIN (runtime_locks) { in_turn (use_runtime, use_runtime); }

/* Flushes.  */

static int flag;

static void
publish_by_flush (void)
{
  data++;
#pragma omp flush
#pragma omp atomic write
  flag = 1;
}

static void
publish_by_release (void)
{
  data++;
#pragma omp atomic update release
  flag++;
}

static void
read_flag (void)
{
  int seen;
#pragma omp atomic read
  seen = flag;
  use (seen);
}

static void
receive_by_flush (void)
{
  read_flag ();
  if (safe)
    {
#pragma omp flush
    }
  use (data);
}

static void
receive_by_acquire (void)
{
  if (safe)
    use (__atomic_load_n (&flag, __ATOMIC_ACQUIRE));
  else
    read_flag ();
  use (data);
}

static void
flush_after_many_reads (void)
{
  static int others[100];
  if (safe)
    read_flag ();
  for (int i = 0; i < 100; i++)
    use (__atomic_load_n (&others[i], __ATOMIC_RELAXED));
#pragma omp flush
  use (data);
}

TWIN (flush_to_flush) { in_turn (publish_by_flush, receive_by_flush); }
TWIN (flush_to_acquire) { in_turn (publish_by_flush, receive_by_acquire); }
TWIN (release_to_flush) { in_turn (publish_by_release, receive_by_flush); }
TWIN (flush_needs_flag) { in_turn (publish_by_flush, flush_after_many_reads); }

/* Worksharing.  */

TWIN (ordered)
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    {
      await_steps (i);
#pragma omp ordered
      if (safe || i == 1)
        write_step ();
      if (!safe && i == 0)
        write_step ();
    }
}

#define DOACROSS(name, ...)                                                   \
  TWIN (name)                                                                 \
  {                                                                           \
    PRAGMA (omp parallel for ordered(1) schedule(__VA_ARGS__) num_threads(2)) \
    for (int i = 0; i < 2; i++)                                               \
      {                                                                       \
        end_step ();                                                          \
        await_steps (2 + i);                                                  \
        PRAGMA (omp ordered depend (sink : i - 1))                            \
        if (safe)                                                             \
          write_step ();                                                      \
        PRAGMA (omp ordered depend (source))                                  \
        if (!safe)                                                            \
          write_step ();                                                      \
      }                                                                       \
  }

DOACROSS (static_doacross, static, 1)
DOACROSS (dynamic_doacross, dynamic)

/* The first row is over before the second begins, but that waits only for
   its start.  The iteration in the middle has no source.  */
TWIN (doacross_sink)
{
#pragma omp parallel for ordered(2) num_threads(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 3; j++)
      {
        await_steps (3 * i);
#pragma omp ordered depend(sink : i - 1, j)
        if (j == (i == 0 || safe ? 1 : 0))
          data++;
        if (j != 1)
          {
#pragma omp ordered depend(source)
          }
        end_step ();
      }
}

TWIN (copyprivate)
{
#pragma omp parallel num_threads(2)
  {
    long *pointer = &data;
    if (safe)
      {
#pragma omp single copyprivate(pointer)
        write_step ();
      }
    else
#pragma omp single nowait
      write_step ();
    await_steps (1);
    use (*pointer);
  }
}

/* The ring of workshares comes round, and frees the memory of each scan.  */
TWIN (scan)
{
  static long sums[40][8];
  long sum = 0;
#pragma omp parallel num_threads(2)
  for (int round = 0; round < 40; round++)
    {
#pragma omp for reduction(inscan, + : sum)
      for (int i = 0; i < 8; i++)
        {
          sum += safe ? 1 : data++;
#pragma omp scan inclusive(sum)
          sums[round][i] = sum;
        }
      for (int ahead = 0; ahead < round; ahead++)
        {
#pragma omp for schedule(dynamic) nowait
          for (int i = 0; i < 8; i++)
            use (sums[round][i]);
        }
    }
}

TWIN (reduction)
{
  long array[4] = { 0 };
#pragma omp parallel num_threads(2) reduction(+ : wide, array)
  {
    wide++;
    array[1]++;
    await_steps (omp_get_thread_num ());
    if (!safe)
      data++;
    end_step ();
  }
  use (array[1] + wide);
}

/* Tasks.  Each creator waits for its task's step, so another thread ran it. */

#define CREATOR(name)                                                         \
  static void name##_creator (void);                                          \
  TWIN (name) { with_helpers (name##_creator); }                              \
  static void name##_creator (void)

CREATOR (task_start)
{
  if (safe)
    write_step ();
#pragma omp task
  {
    await_steps (1);
    write_step ();
  }
  if (!safe)
    write_step ();
  await_steps (2);
}

CREATOR (taskwait)
{
#pragma omp task
  write_step ();
  await_steps (1);
  if (safe)
    {
#pragma omp taskwait
    }
  use (data);
}

static void
start_grandchild (void)
{
#pragma omp task
  {
#pragma omp task
    write_step ();
    await_steps (1);
  }
  await_steps (1);
}

CREATOR (taskgroup)
{
  if (safe)
    {
#pragma omp taskgroup
      start_grandchild ();
    }
  else
    {
      start_grandchild ();
#pragma omp taskwait
    }
  use (data);
}

/* The thread that runs the task has arrived before.  */
TWIN (task_at_barrier)
{
#pragma omp parallel num_threads(2)
  {
#pragma omp masked
    {
#pragma omp task
      write_step ();
      await_steps (1);
    }
    if (safe)
      {
#pragma omp barrier
      }
#pragma omp masked
    use (data);
  }
}

/* A task with the dependence FIRST, and then one with SECOND, or if racy with
   WRONG.  The second is undeferred, which keeps it off the first's thread.  */
#define DEPENDENCE(name, first, second, wrong)                                \
  CREATOR (name)                                                              \
  {                                                                           \
    PRAGMA (omp task depend (first : data))                                   \
    write_step ();                                                            \
    await_steps (1);                                                          \
    if (safe)                                                                 \
      {                                                                       \
        PRAGMA (omp task depend (second : data) if (false))                   \
        data++;                                                               \
      }                                                                       \
    else                                                                      \
      {                                                                       \
        PRAGMA (omp task depend wrong if (false))                             \
        data++;                                                               \
      }                                                                       \
  }

DEPENDENCE (out_to_in, out, in, (in : flag))
DEPENDENCE (in_to_out, in, out, (in : data))
DEPENDENCE (out_to_out, inout, out, (out : flag))
DEPENDENCE (mutexinoutset, mutexinoutset, mutexinoutset,
            (mutexinoutset
             : flag))
#if __GNUC__ >= 13
DEPENDENCE (inoutset, inoutset, in, (inoutset : data))

CREATOR (all_memory)
{
#pragma omp task depend(in : flag)
  write_step ();
  await_steps (1);
  if (safe)
    {
#pragma omp task depend(out : omp_all_memory) if (false)
      use (0);
    }
  use (data);
}
#endif

CREATOR (taskwait_depend)
{
  long other, *named = safe ? &data : &other;
  use ((long)named);
#pragma omp task depend(out : data)
  write_step ();
  await_steps (1);
#pragma omp taskwait depend(in : *named)
  use (data);
}

/* Dependences order only siblings.  */
CREATOR (cousins)
{
  long other, *named = safe ? &data : &other;
  use ((long)named);
#pragma omp task depend(out : data)
  write_step ();
  await_steps (1);
#pragma omp task if (false) depend(in : *named)
#pragma omp task if (false) depend(out : data)
  data++;
}

static void *
fulfill (void *event)
{
  if (safe)
    write_step ();
  omp_fulfill_event ((omp_event_handle_t)event);
  if (!safe)
    write_step ();
  return NULL;
}

static void
detach (bool deferred)
{
  omp_event_handle_t event = 0;
#pragma omp task detach(event) if (deferred)
  {
    pthread_t thread;
    pthread_create (&thread, NULL, fulfill, (void *)event);
    pthread_detach (thread);
  }
}

static void
read_after_step (void)
{
  await_steps (1);
  use (data);
}

CREATOR (event_to_taskwait)
{
  detach (true);
#pragma omp taskwait
  read_after_step ();
}

CREATOR (event_of_undeferred_task)
{
  detach (false);
  read_after_step ();
}

TWIN (event_to_barrier)
{
#pragma omp parallel num_threads(2)
#pragma omp masked
  detach (true);
  read_after_step ();
}

/* More tasks than the queues take, so that they are split from one range.  */
CREATOR (taskloop)
{
  static long items[1000];
#pragma omp taskloop grainsize(1)
  for (int i = 0; i < 1000; i++)
    {
      items[i]++;
      if (i == 0)
        await_steps (1);
      if (!safe && (i == 0 || i == 999))
        data++;
      if (i == 999)
        end_step ();
    }
  for (int i = 0; i < 1000; i++)
    use (items[i]);
}

CREATOR (task_reduction)
{
  long sum = 0;
#pragma omp taskgroup task_reduction(+ : sum)
  {
#pragma omp task in_reduction(+ : sum)
    {
      sum++;
      write_step ();
    }
    await_steps (1);
#pragma omp task in_reduction(+ : sum) if (false)
    sum += safe ? 1 : data;
  }
  use (sum);
}

/* The data of one thread's tasks is reused for another's.  */
TWIN (recycled_task_data)
{
#pragma omp parallel num_threads(3)
  for (int i = 0; i < 3000; i++)
    {
      long small[2] = { i }, large[100] = { i };
#pragma omp task firstprivate(small)
      use (++small[i % 2]);
#pragma omp task firstprivate(large)
      use (++large[i % 100]);
      if (!safe && i == 0)
        data++;
    }
}

/* Cancellation.  The test runs with it enabled.  */

TWIN (cancellation_point)
{
#pragma omp parallel num_threads(2)
  {
    __attribute__ ((cleanup (read_at_exit))) char guard;
    if (omp_get_thread_num () == 1)
      {
        write_step ();
#pragma omp cancel parallel if (safe)
      }
    while (safe)
      {
#pragma omp cancellation point parallel
      }
  }
}

TWIN (cancelled_barrier)
{
#pragma omp parallel num_threads(2)
  {
    __attribute__ ((cleanup (read_at_exit))) char guard;
    if (omp_get_thread_num () == 1)
      {
        write_step ();
#pragma omp cancel parallel if (safe)
      }
    if (safe)
      {
#pragma omp barrier
      }
  }
}

/* Devices and allocators.  */

CREATOR (target_task)
{
  long *pointer = &data;
#pragma omp target nowait is_device_ptr(pointer)
  {
    ++*pointer;
    end_step ();
  }
  await_steps (1);
  if (safe)
    {
#pragma omp taskwait
    }
  use (data);
}

static void
increment (void)
{
  if (!safe)
    data++;
}

static void
copy_to_device (void)
{
  long copy;
  int host = omp_get_initial_device ();
  omp_target_memcpy (&copy, &data, sizeof data, 0, 0, host, host);
}

TWIN (target_memcpy) { in_turn (increment, copy_to_device); }

static long *block;

static void
write_block (void)
{
  if (!safe)
    *block = 1;
}

static void
free_block (void)
{
  omp_free (block, omp_default_mem_alloc);
}

TWIN (allocator)
{
  block = omp_alloc (sizeof *block, omp_default_mem_alloc);
  in_turn (write_block, free_block);
}

static long mine;
#pragma omp threadprivate(mine)

TWIN (threadprivate)
{
  long *primary = &mine;
  for (int round = 0; round < 2; round++)
#pragma omp parallel num_threads(2) copyin(mine)
    {
      await_steps (2 * round + omp_get_thread_num ());
      ++*(safe ? &mine : primary);
      end_step ();
    }
}
