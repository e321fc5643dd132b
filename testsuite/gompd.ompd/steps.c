/* The program that stepper.c steps through.  It waits for a line when it is
   ready, and the argument says what it does then.  */

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "check.h"
#include "steps.h"

static int x, y;

/* Teams that grow and shrink, nest, and are serialized.  */
static void
regions (void)
{
  omp_set_max_active_levels (2);
  for (int round = 0; round < 3; round++)
#pragma omp parallel num_threads(round == 1 ? 2 : 3)
    if (round == 1)
      {
#pragma omp parallel num_threads(1 + omp_get_thread_num())
        {
#pragma omp barrier
        }
      }
#pragma omp teams num_teams(2)
  x = 1;
#pragma omp target
  y = 1;
}

static void
tasks (void)
{
  for (int round = 0; round < 2; round++)
#pragma omp parallel num_threads(2)
#pragma omp single nowait
    {
#pragma omp taskgroup
      for (int i = 0; i < 2; i++)
#pragma omp task
        {
#pragma omp task
          x = 1;
#pragma omp task if (0)
          y = 1;
        }
#pragma omp task
      x = 2;
#pragma omp taskwait
#pragma omp task
      x = 3;
    }
}

/* Only the other thread can run the task, and its child.  */
static void
stealing (void)
{
#pragma omp parallel num_threads(2)
#pragma omp master
  {
#pragma omp task
#pragma omp task
    __atomic_store_n (&x, 1, __ATOMIC_RELAXED);
    while (!__atomic_load_n (&x, __ATOMIC_RELAXED))
      sched_yield ();
  }
}

/* Siblings that run at once share a record, unless a child outlives one.  */
static void
undeferred (void)
{
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int i = 0; i < 3; i++)
#pragma omp task if (0)
    for (int j = 0; j < 3; j++)
#pragma omp task if (0)
      if (i == 1 && j == 1)
        {
#pragma omp task
          x = 1;
        }
}

/* Long enough to be queued as a range.  One task's child outlives it.  */
static void
taskloop (void)
{
#pragma omp parallel num_threads(2)
#pragma omp single nowait
#pragma omp taskloop num_tasks(TASKLOOP_TASKS)
  for (int i = 0; i < TASKLOOP_TASKS; i++)
    if (i == 5 || i == 20)
      {
#pragma omp task
        x = 1;
      }
}

static void
dependences (void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : x)
    x = 1;
    for (int i = 0; i < 2; i++)
#pragma omp task depend(in : x)
      y = x;
    for (int i = 0; i < 2; i++)
#pragma omp task depend(mutexinoutset : x)
      x++;
    omp_fulfill_event (event);
#pragma omp taskwait depend(in : x)
  }
}

static void
waits (void)
{
  omp_lock_t lock;
  omp_init_lock (&lock);
#pragma omp parallel num_threads(3)
  {
    omp_set_lock (&lock);
#pragma omp critical
    x++;
    omp_unset_lock (&lock);
#pragma omp for ordered schedule(dynamic)
    for (int i = 0; i < 4; i++)
#pragma omp ordered
      x++;
#pragma omp for ordered(1) schedule(dynamic) nowait
    for (int i = 0; i < 4; i++)
      {
#pragma omp ordered depend(sink : i - 1)
        y++;
#pragma omp ordered depend(source)
      }
  }
}

static void *
second_root (void *unused)
{
#pragma omp parallel num_threads(2)
  x = 1;
  return unused;
}

/* The second thread reuses the records of the first.  */
static void
exits (void)
{
  for (int i = 0; i < 2; i++)
    {
      pthread_t thread;
      CHECK (pthread_create (&thread, NULL, second_root, NULL) == 0);
      CHECK (pthread_join (thread, NULL) == 0);
    }
}

static void
breakpoints (void)
{
#pragma omp parallel num_threads(2)
#pragma omp master
#pragma omp task if (0)
#pragma omp parallel if (0)
  x = 1;
  omp_pause_resource_all (omp_pause_hard);
#pragma omp teams num_teams(2)
  x = 2;
#pragma omp target
  y = 1;
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } parts[] = { { "regions", regions },
                { "tasks", tasks },
                { "dependences", dependences },
                { "stealing", stealing },
                { "undeferred", undeferred },
                { "taskloop", taskloop },
                { "waits", waits },
                { "exits", exits },
                { "breakpoints", breakpoints } };
  static const char *const events[]
      = { "thread_begin", "thread_end", "parallel_begin", "parallel_end",
          "task_begin",   "task_end",   "teams_begin",    "teams_end",
          "target_begin", "target_end", "device_begin",   "device_end" };
  for (size_t i = 0; i < sizeof events / sizeof *events; i++)
    {
      char symbol[32];
      snprintf (symbol, sizeof symbol, "ompd_bp_%s", events[i]);
      printf ("event %p %s\n", dlsym (RTLD_DEFAULT, symbol), events[i]);
    }

  /* Code comes before read-only data.  */
  extern char __executable_start, etext;
  void *descriptor = dlsym (RTLD_DEFAULT, "GOMP_library_description");
  Dl_info runtime;
  CHECK (argc == 2 && dladdr (descriptor, &runtime));
  printf ("descriptor %p 1\n", descriptor);
  printf ("code %p %p %p\n", (void *)&__executable_start, (void *)&etext,
          runtime.dli_fbase);
  fflush (stdout);
  CHECK (getchar () == '\n');

  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (strcmp (argv[1], parts[i].name) == 0)
      parts[i].run ();
  _exit (0);
}
