/* Programs that hang or crash, one for each kind of finding.  The argument
   names the one to run.  */

#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static omp_lock_t first, second;
static omp_nest_lock_t nest;
static int cell, steps;

static __attribute__ ((noinline)) void
stay_busy (void)
{
  for (;;)
    pause ();
}

/* Take a step, and wait until COUNT have been taken.  */
static void
meet (int count)
{
  __atomic_add_fetch (&steps, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n (&steps, __ATOMIC_SEQ_CST) < count)
    sched_yield ();
}

static void *
keep_pool (void *unused)
{
#pragma omp parallel num_threads(3)
  sched_yield ();
  stay_busy ();
  return unused;
}

/* The holder waits at the closing barrier, beside an unrelated pool.  */
static void
leaked_lock (void)
{
  pthread_t side;
  pthread_create (&side, NULL, keep_pool, NULL);
#pragma omp parallel num_threads(3)
  {
    if (omp_get_thread_num () == 1)
      omp_set_lock (&first);
#pragma omp barrier
    if (omp_get_thread_num () == 2)
      omp_set_lock (&first);
  }
}

static void
own_lock (void)
{
  omp_set_lock (&first);
  omp_set_lock (&first);
}

static void
enter_unnamed (void)
{
#pragma omp critical
  cell++;
}

static void
criticals (void)
{
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 0)
    {
#pragma omp critical
      {
        meet (3);
        omp_set_nest_lock (&nest);
      }
    }
  else if (omp_get_thread_num () == 1)
    {
      omp_set_nest_lock (&nest);
      meet (3);
#pragma omp critical(journal)
      cell++;
    }
  else
    {
#pragma omp critical(journal)
      {
        meet (3);
        enter_unnamed ();
      }
    }
}

static void *
take_and_end (void *unused)
{
  omp_set_lock (&first);
  return unused;
}

static void
ended_holder (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, take_and_end, NULL);
  pthread_join (thread, NULL);
#pragma omp parallel num_threads(2)
  omp_set_lock (&first);
}

static void
idle_holder (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    omp_set_lock (&first);
  omp_set_lock (&first);
}

static void
orphaned_barrier (void)
{
#pragma omp barrier
}

static void
skipped_barrier (void)
{
#pragma omp parallel num_threads(4)
  if (omp_get_thread_num () != 2)
    orphaned_barrier ();
}

static void
two_barriers (void)
{
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num () == 0)
    orphaned_barrier ();
  else if (omp_get_thread_num () == 1)
    {
#pragma omp barrier
    }
  else
    stay_busy ();
}

/* Only cancellation could end this, and only thread 2 could ask for it.  */
static void
cancellable (void)
{
#pragma omp parallel num_threads(3)
  {
    if (omp_get_thread_num () == 0)
      omp_set_lock (&first);
    meet (3);
    if (omp_get_thread_num () == 1)
      omp_set_lock (&first);
    if (omp_get_thread_num () == 2)
      stay_busy ();
#pragma omp cancel parallel if (cell)
#pragma omp barrier
  }
}

static void
busy_holder (void)
{
#pragma omp parallel num_threads(4)
  {
    if (omp_get_thread_num () == 2)
      omp_set_lock (&first);
#pragma omp barrier
    if (omp_get_thread_num () == 2)
      stay_busy ();
    if (omp_get_thread_num () == 1)
      omp_set_lock (&first);
  }
}

static void
nothing (void)
{
#pragma omp parallel num_threads(2)
  stay_busy ();
}

static void
ordered_turn (void)
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    {
      if (i == 1)
        omp_set_lock (&first);
      meet (2);
      if (i == 0)
        omp_set_lock (&first);
#pragma omp ordered
      cell++;
    }
}

static void
doacross (void)
{
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    {
      if (i == 1)
        omp_set_lock (&first);
      meet (2);
      if (i == 0)
        omp_set_lock (&first);
#pragma omp ordered depend(sink : i - 1)
#pragma omp ordered depend(source)
    }
}

/* The other thread runs a task that wants our lock.  */
static void
task_wants_lock (void)
{
#pragma omp task depend(out : cell)
  {
    meet (2);
    omp_set_lock (&first);
  }
  meet (2);
}

static void
taskwait (void)
{
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    omp_set_lock (&first);
    task_wants_lock ();
#pragma omp taskwait
  }
}

static void
taskgroup (void)
{
#pragma omp parallel num_threads(2)
#pragma omp masked
#pragma omp taskgroup
  {
    omp_set_lock (&first);
    task_wants_lock ();
  }
}

static void
dependence (void)
{
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    omp_set_lock (&first);
    task_wants_lock ();
#pragma omp taskwait depend(in : cell)
  }
}

/* A task is run on top of the one that holds its lock.  */
static void
stacked_task (void)
{
#pragma omp parallel num_threads(1)
  {
    omp_set_lock (&first);
#pragma omp task
    omp_set_lock (&first);
#pragma omp taskwait
  }
}

/* Later children that run at once take a short cut through the runtime.  */
static void
undeferred (int depth)
{
  for (int i = 0; i < 3; i++)
    {
#pragma omp task if (0)
      if (i == 2 && depth)
        undeferred (depth - 1);
      else if (i == 2)
        own_lock ();
    }
}

static void
undeferred_tasks (void)
{
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    undeferred (1);
}

static void
event (void)
{
  const char *count = getenv ("DEPENDANTS");
  long dependants = count ? strtol (count, NULL, 10) : 3;
  omp_event_handle_t handle;
#pragma omp parallel num_threads(3)
#pragma omp masked
  {
#pragma omp task detach(handle) depend(out : cell)
    cell++;
    for (long i = 0; i < dependants; i++)
      {
#pragma omp task depend(in : cell)
        steps++;
      }
#pragma omp taskwait
  }
}

static void
nested (void)
{
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  {
    int outer = omp_get_thread_num ();
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num () == 1)
      {
        omp_set_lock (outer ? &first : &second);
        meet (2);
        omp_set_lock (outer ? &second : &first);
      }
  }
}

static void *
lock_both (void *reversed)
{
  omp_set_lock (reversed ? &second : &first);
  meet (2);
  omp_set_lock (reversed ? &first : &second);
  return NULL;
}

static void
pthreads (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, lock_both, NULL);
  pthread_create (&thread, NULL, lock_both, &cell);
  pthread_exit (NULL);
}

static void
two_cycles (void)
{
  static omp_lock_t locks[4];
  for (int i = 0; i < 4; i++)
    omp_init_lock (&locks[i]);
#pragma omp parallel num_threads(4)
  {
    omp_set_lock (&locks[omp_get_thread_num ()]);
    meet (4);
    omp_set_lock (&locks[omp_get_thread_num () ^ 1]);
  }
}

static void
dynamic_loop (void)
{
#pragma omp parallel for schedule(monotonic : dynamic, 4) num_threads(2)
  for (int i = 0; i < 100; i++)
    if (i >= 20)
      stay_busy ();
}

void GOMP_atomic_start (void);

/* As if the holder had been stopped inside an atomic update.  */
static void
atomic (void)
{
  static long double wide;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 0)
    {
      GOMP_atomic_start ();
      meet (2);
    }
  else
    {
      meet (2);
#pragma omp atomic
      wide += 1;
    }
}

static void
copyprivate (void)
{
  omp_set_lock (&first);
#pragma omp parallel num_threads(2)
  {
    int value = 0;
    if (omp_get_thread_num () == 0)
      meet (2);
#pragma omp single copyprivate(value)
    {
      meet (2);
      omp_set_lock (&first);
    }
    cell += value;
  }
}

static void
undeferred_event (void)
{
  omp_event_handle_t handle;
#pragma omp task if (0) detach(handle)
  cell++;
#pragma omp taskwait
}

static void
long_taskloop (void)
{
#pragma omp parallel num_threads(2)
#pragma omp masked
#pragma omp taskloop grainsize(1)
  for (int i = 0; i < 100; i++)
    stay_busy ();
}

/* Like a library, the file is mapped in two parts.  */
static void
mapped_data (const char *path)
{
  const size_t page = 4096;
  char *data = mmap (NULL, 2 * page, PROT_READ, MAP_PRIVATE,
                     open (path, O_RDONLY), 0);
  if (mprotect (data, page, PROT_NONE) == 0)
    own_lock ();
}

static void
secret (void)
{
  prctl (PR_SET_DUMPABLE, 0);
  dprintf (STDOUT_FILENO, "ready\n");
  stay_busy ();
}

static int
hold_up_parent (void *unused)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  dprintf (STDOUT_FILENO, "ready\n");
  stay_busy ();
  return unused != NULL;
}

/* Nothing but SIGKILL ends the wait for a vfork child.  */
static void
unstoppable (void)
{
  static char stack[1 << 16];
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num () == 1)
    clone (hold_up_parent, stack + sizeof stack, CLONE_VFORK, NULL);
}

static void
recurse (int depth)
{
  if (depth)
    recurse (depth - 1);
  else
    own_lock ();
  cell++;
}

static void
nest_deeply (int levels)
{
#pragma omp parallel num_threads(1)
  if (levels > 1)
    nest_deeply (levels - 1);
  else
    own_lock ();
}

static void
come_to_grief (void)
{
  volatile char frame[500] = { 1 };
  if (frame[0])
    come_to_grief ();
  frame[0]++;
}

static void
bad_store (void)
{
  static int *volatile nowhere;
  *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
}

/* Let THREAD call FUNCTION while the others wait for it.  */
static void
crash (int thread, void (*function) (void))
{
#pragma omp parallel num_threads(3)
  {
    meet (3);
    if (omp_get_thread_num () == thread)
      function (); /* NOLINT(clang-analyzer-core.CallAndMessage) */
  }
}

int
main (int argc, char **argv)
{
  omp_init_lock (&first);
  omp_init_lock (&second);
  omp_init_nest_lock (&nest);
#define RUN(name, call)                                                       \
  if (argc > 1 && strcmp (argv[1], name) == 0)                                \
  call
#define CASE(name) RUN (#name, name ())
  CASE (leaked_lock);
  CASE (own_lock);
  CASE (criticals);
  CASE (ended_holder);
  CASE (idle_holder);
  CASE (skipped_barrier);
  CASE (two_barriers);
  CASE (cancellable);
  CASE (busy_holder);
  CASE (nothing);
  CASE (ordered_turn);
  CASE (doacross);
  CASE (taskwait);
  CASE (taskgroup);
  CASE (dependence);
  CASE (stacked_task);
  CASE (undeferred_tasks);
  CASE (event);
  CASE (nested);
  CASE (pthreads);
  CASE (two_cycles);
  CASE (dynamic_loop);
  CASE (secret);
  CASE (unstoppable);
  CASE (atomic);
  CASE (copyprivate);
  CASE (undeferred_event);
  CASE (long_taskloop);
  RUN ("mapped_data", mapped_data (argv[2]));
  RUN ("deep_stack", recurse (20000));
  RUN ("deep_nest", nest_deeply (300));
  RUN ("bad_store", crash (2, bad_store));
  RUN ("bad_call", crash (2, NULL));
  RUN ("abort", crash (1, abort));
  RUN ("worker_overflow", crash (1, come_to_grief));
  RUN ("main_overflow", crash (0, come_to_grief));
  return EXIT_FAILURE;
}
