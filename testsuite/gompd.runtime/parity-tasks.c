/* Which thread runs which task, and when.  The standard leaves all this open,
   but programs that hold locks or wait for flags depend on it.  Each scenario
   also runs on GCC's libgomp, which shows that it asks only for what that
   does.
 */

#include <pthread.h>

#include "support.h"

/* Set while the thread is in a construct that must not run certain tasks.  */
static __thread bool forbidden;

/* Run BODY on thread 0 of SIZE, while the others keep away from all tasks.  */
static void
alone (int size, void (*body) (void))
{
  int done = 0;
#pragma omp parallel num_threads(size)
  {
    if (omp_get_thread_num () == 0)
      {
        body ();
        bump (&done);
      }
    AWAIT (peek (&done));
  }
}

static void
create_forbidden (int count)
{
  for (int i = 0; i < count; i++)
#pragma omp task
    CHECK (!forbidden);
}

static void
fill_queue_at_depth (int depth)
{
  if (depth)
    {
#pragma omp task
      fill_queue_at_depth (depth - 1);
#pragma omp taskwait
      return;
    }
  forbidden = true;
  create_forbidden (64 * omp_get_num_threads () - 8);
  forbidden = false;
#pragma omp taskwait
}

static void
fill_queues (void)
{
  fill_queue_at_depth (0);
  fill_queue_at_depth (7);
}

/* As when the creator holds a lock that the tasks want.  */
static void
deferral (void)
{
  for (int size = 1; size <= 32; size *= 2)
    alone (size, fill_queues);
}

static void
create_blocked (void)
{
  static int cells[8];
  forbidden = true;
  for (int i = 0; i < 40000; i++)
#pragma omp task depend(inout : cells[i / 5000])
    CHECK (!forbidden && cells[i / 5000]++ == i % 5000);
  forbidden = false;
}

static void
blocked_tasks (void)
{
  alone (2, create_blocked);
}

/* Tiny tasks are no reason to run a later one at once.  */
static void
after_tiny_tasks (void)
{
  int cells[2000], flag = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    for (int i = 0; i < COUNT_OF (cells); i++)
#pragma omp task depend(out : cells[i])
      cells[i] = i;
#pragma omp taskwait
#pragma omp task depend(out : flag)
    AWAIT (peek (&flag));
    bump (&flag);
  }
}

static void
create_targets (void)
{
  static int created, early;
  for (int i = 0; i < 500; i++)
#pragma omp target nowait map(tofrom : created, early)
    early += !created;
  created = 1;
#pragma omp taskwait
  CHECK (!early);
}

static void
target_tasks (void)
{
  alone (2, create_targets);
}

static void
walk_list (int left)
{
  CHECK (!forbidden);
  forbidden = true;
  create_forbidden (8);
  if (left)
#pragma omp task
    walk_list (left - 1);
  forbidden = false;
}

/* Tasks that create their successors do not pile up on the stack.  */
static void
successors (void)
{
  for (int size = 1; size <= 2; size++)
#pragma omp parallel num_threads(size)
#pragma omp single
    walk_list (500);
}

/* Each child leaves grandchildren on top of its siblings.  */
static void
wait_for_children (void)
{
  int children = 0;
  for (int i = 0; i < 10; i++)
#pragma omp task shared(children)
    {
      children++;
      create_forbidden (3);
    }
  forbidden = true;
#pragma omp taskyield
  CHECK (children == 0);
#pragma omp taskwait
  forbidden = false;
  CHECK (children == 10);
}

static void
wait_for_group (void)
{
  int members = 0;
  create_forbidden (5);
  forbidden = true;
#pragma omp taskgroup
  for (int i = 0; i < 5; i++)
#pragma omp task shared(members)
#pragma omp task shared(members)
    members++;
  forbidden = false;
  CHECK (members == 5);
}

static void
wait_for_predecessor (void)
{
  int value = 0;
  create_forbidden (5);
#pragma omp task depend(out : value) shared(value)
  value = 1;
  create_forbidden (5);
  forbidden = true;
#pragma omp taskwait depend(in : value)
  forbidden = false;
  CHECK (value == 1);
}

static void
wait_for_blocked_group (void)
{
  int value = 0;
#pragma omp task depend(out : value) shared(value)
  value = 1;
#pragma omp taskgroup
  {
#pragma omp task depend(inout : value) shared(value)
    value *= 2;
#pragma omp task
    sched_yield ();
  }
  CHECK (value == 2);
}

/* A wait runs the tasks that it needs, and no others.  */
static void
waits (void)
{
  for (int size = 1; size <= 2; size++)
    {
      alone (size, wait_for_children);
      alone (size, wait_for_group);
      alone (size, wait_for_predecessor);
      alone (size, wait_for_blocked_group);
    }
}

/* A child on the other thread is no reason to take its children, as long as it
   does not wait for them itself.  */
static void
stolen_child (void)
{
  int started = 0, waiter = 0;
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    waiter = gettid ();
#pragma omp task
    {
      create_forbidden (20);
      bump (&started);
      AWAIT (thread_state (waiter) == 'S');
    }
    AWAIT (peek (&started));
    forbidden = true;
#pragma omp taskwait
    forbidden = false;
  }
}

/* The other thread makes a task of ours ready, and then blocks in an older one
   until our wait is over.  So we must fetch that task from its queue.  */
static void
left_with_blocked_thread (void)
{
  int stage = 0, over = 0, value = 0;
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
#pragma omp task depend(out : value)
    {
      bump (&stage);
#pragma omp task
      {
        bump (&stage);
        AWAIT (peek (&over));
      }
      for (int i = 0; i < 50; i++)
#pragma omp task
        CHECK (!forbidden);
      AWAIT (peek (&stage) == 2);
    }
    AWAIT (peek (&stage) == 1);
#pragma omp task depend(inout : value)
    value = 1;
    bump (&stage);
    AWAIT (peek (&stage) == 3);
    forbidden = true;
#pragma omp taskwait
    forbidden = false;
    bump (&over);
  }
  CHECK (value == 1);
}

static void
poll_by_task (int *flag, int *done)
{
#pragma omp task
  if (peek (flag))
    bump (done);
  else
    poll_by_task (flag, done);
}

/* A thread that keeps feeding itself tasks also runs another member's.  */
static void
polling (void)
{
  int flag = 0, done = 0, queued = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    {
      poll_by_task (&flag, &done);
      bump (&queued);
    }
  else
    {
      AWAIT (peek (&queued));
#pragma omp task
      bump (&flag);
      AWAIT (peek (&done));
    }
}

/* The only free thread runs the older tasks before the child of the first.  */
static void
oldest_first (void)
{
  int queued = 0, older = 0, done = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    {
      AWAIT (peek (&queued));
    }
  else
    {
#pragma omp task
#pragma omp task
      {
        CHECK (peek (&older) == 40);
        bump (&done);
      }
      for (int i = 0; i < 40; i++)
#pragma omp task
        CHECK (bump (&older) == i);
      bump (&queued);
      AWAIT (peek (&done));
    }
}

/* The same holds for a task in the queue of a thread that never stole.  */
static void
older_elsewhere (void)
{
  int queued = 0, older = 0, done = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    {
      AWAIT (peek (&queued));
#pragma omp task
      {
        CHECK (peek (&older));
        bump (&done);
      }
    }
  else
    {
#pragma omp task
      bump (&older);
      bump (&queued);
      AWAIT (peek (&done));
    }
}

/* Tasks that one task's end releases are queued in order of creation.  */
static void
release_order (void)
{
  int cells[2] = { 0 }, next = 0;
#pragma omp parallel num_threads(1)
  {
#pragma omp task depend(out : cells[0], cells[1])
    cells[0] = cells[1] = 1;
    for (int i = 0; i < 6; i++)
#pragma omp task depend(in : cells[i % 2])
      CHECK (cells[i % 2] && next++ == i);
  }
}

/* Nothing waits for the event of a task that is discarded.  */
static void
cancel_detached (void)
{
  omp_event_handle_t event = 0;
#pragma omp taskgroup
  {
#pragma omp task detach(event)
    CHECK (!omp_get_cancellation ());
#pragma omp task
    omp_fulfill_event (event);
#pragma omp task
    {
#pragma omp cancel taskgroup
    }
  }
}

static void
cancelled_event (void)
{
  alone (2, cancel_detached);
}

/* Its sum is rounded as in a serial loop.  */
static void
long_reduction (void)
{
  int next = 0, sum = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop grainsize(1) reduction(+ : sum)
  for (int i = 0; i < 1000; i++)
    {
      sched_yield ();
      sum += bump (&next) == i && sum == i;
    }
  CHECK (sum == 1000);
}

/* Two threads take neighbouring tasks, so those can wait for each other.  */
static void
neighbours (void)
{
  int pairs[60] = { 0 };
#pragma omp parallel num_threads(3)
#pragma omp single
  for (int i = 0; i < 2 * COUNT_OF (pairs); i++)
#pragma omp task
    meet (&pairs[i / 2], 2);
}

/* The second task could start first, but does not.  */
static void
create_exclusive (void)
{
  static int slow, sum;
#pragma omp task depend(out : slow)
  slow = 1;
#pragma omp task depend(in : slow) depend(mutexinoutset : sum)
  CHECK (sum++ == 0);
#pragma omp task depend(mutexinoutset : sum)
  CHECK (sum++ == 1);
#pragma omp taskwait
}

static void
mutexinoutset (void)
{
  alone (2, create_exclusive);
}

/* An array of variable length is copied by a function, as C++ objects are.  */
static void
copy_after_wait (void)
{
  volatile int length = 4;
  int array[length];
  array[0] = 0;
#pragma omp task depend(out : array[0]) shared(array)
  array[0] = 1;
#pragma omp task if (0) depend(in : array[0]) firstprivate(array)
  CHECK (array[0] == 1);
}

static void
undeferred_copy (void)
{
  alone (2, copy_after_wait);
}

/* Programs get away with not waiting for such a loop.  */
static void
long_taskloop (void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    int next = 0;
#pragma omp taskloop nogroup grainsize(1) shared(next)
    for (int i = 0; i < 1000; i++)
      CHECK (next++ == i);
    CHECK (next == 1000);
  }
}

/* Print the order in which a random tree of tasks runs.  */
static void
grow (unsigned seed, int depth)
{
  printf ("%u\n", seed);
  for (int i = depth ? rand_r (&seed) % (depth > 3 ? 200 : 5) : 0; i--;)
    {
      unsigned child = rand_r (&seed);
      if (child % 23 == 0)
        {
#pragma omp taskwait
        }
      else if (child % 23 == 1)
        {
#pragma omp taskloop num_tasks(1 + child % 90)
          for (int j = 0; j < 100; j++)
            if (j % 33 == 0)
              printf ("%u.%d\n", child, j);
        }
      else if (child % 23 == 2)
        {
#pragma omp taskgroup
          grow (child, depth - 1);
        }
      else
        {
#pragma omp task if (child % 7) final(child % 31 == 0)
          grow (child, depth - 1);
        }
    }
}

/* With one thread, the order is the same in every run, and programs' output
   depends on it.  */
static void
serial_order (void)
{
  for (unsigned seed = 0; seed < 20; seed++)
#pragma omp parallel num_threads(1)
    grow (seed, 3 + seed % 2);
}

static const struct scenario scenarios[]
    = { { "deferral", deferral },
        { "blocked-tasks", blocked_tasks },
        { "after-tiny-tasks", after_tiny_tasks },
        { "target-tasks", target_tasks },
        { "successors", successors },
        { "waits", waits },
        { "stolen-child", stolen_child },
        { "left-with-blocked-thread", left_with_blocked_thread },
        { "polling", polling },
        { "oldest-first", oldest_first },
        { "older-elsewhere", older_elsewhere },
        { "release-order", release_order },
        { "cancelled-event", cancelled_event },
        { "long-reduction", long_reduction },
        { "neighbours", neighbours },
        { "mutexinoutset", mutexinoutset },
        { "undeferred-copy", undeferred_copy },
        { "long-taskloop", long_taskloop },
        { "serial-order", serial_order } };

RUN_SCENARIO (scenarios)
