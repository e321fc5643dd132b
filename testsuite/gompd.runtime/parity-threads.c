/* What a worker starts with, and what is left when it is no longer needed.
   Each scenario also runs on GCC's libgomp.  */

#include <fenv.h>
#include <pthread.h>
#include <signal.h>

#include "support.h"

/* Give the calling thread a state that depends on CHOICE, and check that the
   workers of a region of SIZE get the same.  */
static void
check_inheritance (const cpu_set_t *all, int choice, int size)
{
  int mode = choice % 2 ? FE_UPWARD : FE_DOWNWARD;
  cpu_set_t cpus;
  sigset_t signals;
  CPU_ZERO (&cpus);
  for (int cpu = 0, skip = choice % CPU_COUNT (all); !CPU_COUNT (&cpus); cpu++)
    if (CPU_ISSET (cpu, all) && !skip--)
      CPU_SET (cpu, &cpus);
  sigemptyset (&signals);
  sigaddset (&signals, choice % 2 ? SIGUSR1 : SIGUSR2);
  CHECK (!fesetround (mode) && !sched_setaffinity (0, sizeof cpus, &cpus)
         && !pthread_sigmask (SIG_SETMASK, &signals, NULL));

#pragma omp parallel num_threads(size)
  /* An outer team's first worker is kept from the region before.  */
  if (omp_get_thread_num () > (omp_get_level () == 1))
    {
      cpu_set_t own_cpus;
      sigset_t own_signals;
      volatile float one = 1, small = 1e-20F;
      sched_getaffinity (0, sizeof own_cpus, &own_cpus);
      pthread_sigmask (SIG_SETMASK, NULL, &own_signals);
      CHECK (fegetround () == mode
             && (one + small > 1) == (mode == FE_UPWARD));
      CHECK (CPU_EQUAL (&own_cpus, &cpus));
      CHECK (sigismember (&own_signals, SIGUSR1) == choice % 2);
      CHECK (sigismember (&own_signals, SIGUSR2) != choice % 2);

      /* None of this may reach the next region.  */
      fesetround (FE_TOWARDZERO);
      sched_setaffinity (0, sizeof *all, all);
      sigfillset (&own_signals);
      pthread_sigmask (SIG_SETMASK, &own_signals, NULL);
    }
}

static void
inheritance (void)
{
  cpu_set_t all;
  CHECK (!sched_getaffinity (0, sizeof all, &all));
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(2)
  for (int round = 0; round < 12; round++)
    check_inheritance (&all, omp_get_thread_num () + round / 3, 3);

  /* So do the workers that a team gains after it has shrunk.  */
  for (int round = 0; round < 6; round++)
    {
      check_inheritance (&all, round, 4);
      CHECK (headcount (2) == 2);
    }
}

static __thread int counter, seed = 7;
static pthread_key_t key;

/* Check that the caller is a new thread, and spoil that in the way HOW.  */
static void
use_fresh_data (int how)
{
  CHECK (counter == 0 && seed == 7 && !pthread_getspecific (key));
  if (how == 0)
    counter++;
  else if (how == 1)
    seed++;
  else if (how == 2)
    pthread_setspecific (key, &key);
}

static void
fresh_data (void)
{
  CHECK (!pthread_key_create (&key, NULL));
  omp_set_max_active_levels (2);
  for (int round = 0; round < 20; round++)
    {
#pragma omp parallel num_threads(4)
      if (omp_get_thread_num () >= 2)
        use_fresh_data (round % 4);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3)
      if (omp_get_thread_num ())
        use_fresh_data (round % 4);
    }

    /* The worker runs this task after it has reached the end of the region. */
#pragma omp parallel num_threads(1)
  for (int round = 0, done = 0; round < 20; round++)
#pragma omp parallel num_threads(2)
#pragma omp masked
    {
#pragma omp task
      {
        use_fresh_data (0);
        bump (&done);
      }
      AWAIT (peek (&done) > round);
    }
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int destroyed;

static void
destroy (void *value __attribute__ ((unused)))
{
  pthread_mutex_lock (&mutex);
  bump (&destroyed);
  pthread_mutex_unlock (&mutex);
}

static void *
leave_workers (void *unused)
{
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num ())
    pthread_setspecific (key, &key);
  return unused;
}

/* A thread that ends does not wait for its workers' destructors.  */
static void
ending_thread (void)
{
  pthread_t thread;
  CHECK (!pthread_key_create (&key, destroy));
  pthread_mutex_lock (&mutex);
  CHECK (!pthread_create (&thread, NULL, leave_workers, NULL));
  pthread_join (thread, NULL);
  pthread_mutex_unlock (&mutex);
  AWAIT (peek (&destroyed) == 2);
}

/* Workers end when their nested region has, or their team has shrunk.  */
static void
idle_workers (void)
{
  omp_set_max_active_levels (2);
#pragma omp parallel num_threads(6)
  CHECK (headcount (6) == 6);
  AWAIT (process_status ("Threads:") == 6);
  CHECK (headcount (2) == 2);
  AWAIT (process_status ("Threads:") == 2);
  CHECK (headcount (6) == 6);
}

static void
default_stack (void)
{
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 200 << 20);
  CHECK (!pthread_setattr_default_np (&attributes));
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num ())
    {
      size_t size;
      pthread_getattr_np (pthread_self (), &attributes);
      pthread_attr_getstacksize (&attributes, &size);
      CHECK (size >= 200 << 20);
    }
}

static const struct scenario scenarios[]
    = { { "inheritance", inheritance },
        { "fresh-data", fresh_data },
        { "ending-thread", ending_thread },
        { "idle-workers", idle_workers },
        { "default-stack", default_stack } };

RUN_SCENARIO (scenarios)
