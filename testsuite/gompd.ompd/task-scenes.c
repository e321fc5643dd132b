/* The scenes with explicit tasks.  */

#include "stage.h"

#define TASK_FORMAT "gompd task %#jx "
#define FUNCTION_OF(mark) ADDRESS ((mark).function)

/* The values of gompd_task_flag_t.  */
enum
{
  FINAL = 2,
  UNDEFERRED = 4,
  HAS_EVENT = 8,
  TASKLOOP = 16,
  TARGET = 32
};

static omp_lock_t lock;
static int x, y;

/* A task on the worker, whose generating task waits for it on the primary.  */
static void
stolen_scene (bool in_group)
{
  int started = 0;
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (implicit, initial);
#pragma omp master
#pragma omp taskgroup
    {
#pragma omp task shared(implicit, started)
      {
        EXPLICIT (task, &implicit);
        post (&started, 1);
        expect (TASK_FORMAT "status = started", FUNCTION_OF (task));
        expect (TASK_FORMAT "thread = %d", FUNCTION_OF (task), gettid ());
        expect (TASK_FORMAT "site + %#jx", FUNCTION_OF (task),
                FUNCTION_OF (implicit));
        expect (TASK_FORMAT "taskgroup owner = %#jx", FUNCTION_OF (task),
                FUNCTION_OF (implicit));
#pragma omp taskgroup
#pragma omp task if (0) final(1) shared(task)
        {
          EXPLICIT (undeferred, &task);
          omp_set_dynamic (1);
          expect (TASK_FORMAT "flags = %d", FUNCTION_OF (undeferred),
                  FINAL | UNDEFERRED);
          expect (TASK_FORMAT "parent = %#jx", FUNCTION_OF (undeferred),
                  FUNCTION_OF (task));
          expect ("gompd started tasks = 2");
          pose (true, in_group ? "taskgroup" : "taskwait", 2);
        }
      }
      await (&started);
      if (in_group)
        report_waiting ("wait_taskgroup", "taskgroup", 0);
      else
        {
          report_waiting ("wait_taskwait", "taskwait", 0);
#pragma omp taskwait
        }
    }
#pragma omp barrier
  }
}

/* From the second on, undeferred siblings reuse a record by a shorter path. */
static void
undeferred_scenes (const struct mark *parent, int depth)
{
  for (int i = 0; i < 3; i++)
#pragma omp task if (0)
    {
      EXPLICIT (task, parent);
      /* No task inherits this from an earlier sibling.  */
      CHECK (omp_get_default_device () == depth);
      omp_set_default_device (depth + 1);
      if (depth < 2)
        undeferred_scenes (&task, depth + 1);
      else if (i == 1)
        {
          expect ("gompd started tasks = 3");
          pose (true, "undeferred siblings", 1);
        }
    }
}

/* A task that runs in the closing barrier, after its parent has finished.  */
static void
orphan_scene (void)
{
#pragma omp parallel num_threads(1)
#pragma omp task
  {
    EXPLICIT (parent, NULL);
    void *parent_function = parent.function;
#pragma omp task
    {
      EXPLICIT (task, NULL);
      introduce (gettid ());
      expect_own ("state = ompt_state_work_parallel");
      expect_own ("generating 0 function = %#jx", FUNCTION_OF (task));
      expect_own ("generating 1 = none");
      expect_own ("scheduling 1 called = 0");
      expect_own ("scheduling 1 entered = 1");
      expect_own ("scheduling 2 = none");
      expect (TASK_FORMAT "status = finished", ADDRESS (parent_function));
      check_scene ("finished parent", 0);
    }
  }
}

static void
queued_scenes (void)
{
#pragma omp parallel num_threads(1)
  {
    IMPLICIT (implicit, initial);
    for (int i = 0; i < 5; i++)
#pragma omp task
      x++;
    expect ("gompd queued tasks = 5");
    pose (true, "queued tasks", 1);
#pragma omp taskwait

#pragma omp taskloop num_tasks(1) shared(implicit)
    for (int i = 0; i < 1; i++)
      {
        EXPLICIT (task, &implicit);
        expect (TASK_FORMAT "flags = %d", FUNCTION_OF (task), TASKLOOP);
        pose (true, "taskloop", 1);
      }

#pragma omp target nowait
    {
      IMPLICIT (task, current_mark ());
      introduce (gettid ());
      expect_own ("team-generator-var = 3");
      expect_own ("generating 1 function = %#jx", FUNCTION_OF (task));
      expect (TASK_FORMAT "flags = %d", FUNCTION_OF (task), TARGET);
      expect_own ("generating 3 function = none");
      expect ("gompd started tasks = 1");
      check_scene ("deferred target", 0);
    }
#pragma omp taskwait
  }
}

/* Few records stand for all these tasks.  The primary splits them up for the
   other threads, which keep away.  */
static void
long_taskloop_scene (int threads)
{
  int started = 0, done = 0;
#pragma omp parallel num_threads(threads)
  {
    IMPLICIT (implicit, initial);
    if (omp_get_thread_num () == 0)
      {
#pragma omp taskloop num_tasks(1000) shared(implicit, started)
        for (int i = 0; i < 1000; i++)
          if (__atomic_add_fetch (&started, 1, __ATOMIC_SEQ_CST) == 300)
            {
              EXPLICIT (task, &implicit);
              expect ("gompd started tasks = 1");
              expect ("gompd queued tasks = 700");
              pose (true, "inside a long taskloop", 1);
            }
        post (&done, 1);
      }
    await (&done);
  }
}

/* The functions of tasks that have run once, to name them when they have not.
 */
static void *writer_function, *reader_function;

static void
make_dependent_tasks (omp_event_handle_t *result, int readers)
{
  omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : x)
  {
    EXPLICIT (task, NULL);
    writer_function = task.function;
  }
  *result = event;
  for (int i = 0; i < readers; i++)
#pragma omp task depend(in : x, y)
    {
      EXPLICIT (task, NULL);
      __atomic_store_n (&reader_function, task.function, __ATOMIC_RELAXED);
    }
}

static void
expect_dependent_tasks (int readers)
{
  uintmax_t writer = ADDRESS (writer_function);
  uintmax_t reader = ADDRESS (reader_function);
  expect ("gompd detached tasks = 1");
  expect (TASK_FORMAT "status = blocked", reader);
  expect (TASK_FORMAT "on %#jx = in", reader, ADDRESS (&x));
  expect (TASK_FORMAT "on %#jx blocker = %#jx", reader, ADDRESS (&x), writer);
  expect (TASK_FORMAT "on %#jx = in granted", reader, ADDRESS (&y));
  expect (TASK_FORMAT "on %#jx blocker = 0", reader, ADDRESS (&y));
  expect (TASK_FORMAT "on %#jx queue = %d", reader, ADDRESS (&y), readers);
}

static void
learn_functions (void)
{
  omp_event_handle_t event = 0;
#pragma omp parallel num_threads(1)
  {
    make_dependent_tasks (&event, 1);
    omp_fulfill_event (event);
  }
}

static void
dependence_scenes (void)
{
  omp_event_handle_t event = 0;
  int made = 0;
  learn_functions ();
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (implicit, initial);
    if (omp_get_thread_num () == 0)
      {
        /* More than a slab holds.  */
        make_dependent_tasks (&event, 3000);
        expect_dependent_tasks (3000);
        expect ("gompd blocked tasks = 3001");
        post (&made, 1);
        report_waiting ("wait_taskwait", "dependences", 0);
#pragma omp taskwait depend(in : x)
#pragma omp taskwait

#pragma omp task detach(event) if (0) shared(made)
        {
          EXPLICIT (task, NULL);
          expect_own ("gompd awaited task = %#jx", FUNCTION_OF (task));
          expect (TASK_FORMAT "flags = %d", FUNCTION_OF (task),
                  UNDEFERRED | HAS_EVENT);
          introduce (gettid ());
          expect_own ("state = ompt_state_wait_taskwait");
          expect_own ("gompd wait = event");
          expect_own ("gompd held up = 1");
          post (&y, 1);
        }
      }
    else
      {
        await (&made);
        pose (true, "dependences", 2);
        omp_fulfill_event (event);
        await (&y);
        pose (true, "event", 1);
        omp_fulfill_event (event);
      }
  }
}

static void
mutexinoutset_scene (void)
{
#pragma omp parallel num_threads(1)
  {
#pragma omp task depend(mutexinoutset : x)
    {
      EXPLICIT (task, NULL);
      expect (TASK_FORMAT "on %#jx = mutexinoutset granted",
              FUNCTION_OF (task), ADDRESS (&x));
      expect ("gompd blocked tasks = 1");
      check_scene ("mutexinoutset", 0);
    }
#pragma omp task depend(mutexinoutset : x)
    x++;
  }
}

/* The kinds that GCC 12 has only as numbers in an omp_depend_t.  */
static void
depend_object_scene (void)
{
  enum
  {
    INOUTSET = 5
  };
  union
  {
    omp_depend_t object;
    void *words[2];
  } set = { .words = { &x, (void *)INOUTSET } };
  int first = 1;
#pragma omp parallel num_threads(1)
  {
    for (int i = 0; i < 2; i++)
#pragma omp task depend(depobj : set.object) shared(first)
      if (__atomic_exchange_n (&first, 0, __ATOMIC_RELAXED))
        {
          EXPLICIT (task, NULL);
          expect (TASK_FORMAT "on %#jx = inoutset granted", FUNCTION_OF (task),
                  ADDRESS (&x));
          expect (TASK_FORMAT "on %#jx queue = 3", FUNCTION_OF (task),
                  ADDRESS (&x));
          expect ("gompd queued tasks = 1");
          expect ("gompd blocked tasks = 1");
          check_scene ("inoutset", 0);
        }
#pragma omp task depend(in : x)
    y = x;
  }
}

/* A construct's task reduction has a taskgroup that its tasks are in.  */
static void
reduction_scenes (void)
{
  int sum = 0;
#pragma omp parallel num_threads(1) reduction(task, + : sum)
  {
    IMPLICIT (implicit, initial);
#pragma omp task in_reduction(+ : sum) shared(implicit) priority(1)
    {
      EXPLICIT (task, &implicit);
      expect (TASK_FORMAT "taskgroup owner = 0", FUNCTION_OF (task));
      pose (++sum, "a region's task reduction", 1);
    }
#pragma omp taskwait

#pragma omp taskloop reduction(+ : sum) shared(implicit)
    for (int i = 0; i < 1; i++)
      {
        EXPLICIT (task, &implicit);
        expect (TASK_FORMAT "taskgroup owner = %#jx", FUNCTION_OF (task),
                FUNCTION_OF (implicit));
        pose (++sum, "a taskloop's reduction", 1);
      }
  }
  CHECK (sum == 2);
}

void
task_scenes (void)
{
  stolen_scene (false);
  stolen_scene (true);
  undeferred_scenes (initial, 0);
  orphan_scene ();
  queued_scenes ();
  long_taskloop_scene (2);
  long_taskloop_scene (3);
  dependence_scenes ();
  mutexinoutset_scene ();
  depend_object_scene ();
  reduction_scenes ();
}

/* Uses every kind of record at once.  */
void
crowded_scene (void)
{
  omp_event_handle_t event = 0;
  int holder = 0;
  learn_functions ();
  omp_init_lock (&lock);
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (outer, initial);
    if (omp_get_thread_num () == 1)
#pragma omp task if (0) shared(outer)
      {
        EXPLICIT (task, &outer);
#pragma omp taskgroup
        {
          make_dependent_tasks (&event, 2);
          expect_dependent_tasks (2);
          report_waiting ("wait_taskgroup", "taskgroup", 0);
        }
      }
    else
#pragma omp parallel num_threads(3)
      {
        IMPLICIT (inner, &outer);
#pragma omp for ordered(1) schedule(static, 1)
        for (int i = 0; i < 3; i++)
          {
            if (i == 0)
              {
                /* The others are about to wait, and will not run these.  */
#pragma omp taskloop num_tasks(12) nogroup
                for (int j = 0; j < 100; j++)
                  ;
                expect ("gompd queued tasks = 12");
                omp_set_lock (&lock);
                post (&holder, gettid ());
                pose (true, "crowded", 4);
                omp_fulfill_event (event);
                omp_unset_lock (&lock);
              }
            else if (i == 1)
              {
                report_waiting ("wait_lock", "lock", await (&holder));
                omp_set_lock (&lock);
              }
            else
              report_waiting ("wait_ordered", "doacross", await (&holder));
#pragma omp ordered depend(sink : i - 2)
#pragma omp ordered depend(source)
          }
      }
  }
}
