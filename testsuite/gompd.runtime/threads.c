/* When workers start, are used again, and end.  */

#include <pthread.h>

#include "support.h"

static int mark;
#pragma omp threadprivate(mark)

static int seen[256], threads_seen;

/* Thread-local data would not do: a worker that changes it is not reused.  */
static void
note_thread (void)
{
#pragma omp critical
  {
    int at = 0;
    for (seen[threads_seen] = gettid (); seen[at] != seen[threads_seen]; at++)
      continue;
    threads_seen += at == threads_seen;
    CHECK (threads_seen < COUNT_OF (seen));
  }
}

/* These regions would take over 1,000 threads, were none used again.  A busy
   machine may let some parked workers expire.  */
static void
reuse (void)
{
  omp_set_max_active_levels (2);
  for (int round = 0; round < 200; round++)
#pragma omp parallel num_threads(1 + round * 5 % 8)
    note_thread ();
  for (int round = 0; round < 200; round++)
#pragma omp parallel num_threads(3)
#pragma omp parallel num_threads(1 + round % 3)
    note_thread ();
  CHECK (threads_seen >= 8 + 3 * 2);
}

static void *
check_persistence (void *first)
{
  int base = (intptr_t)first;
  omp_set_max_active_levels (2);
  mark = base;
#pragma omp parallel num_threads(4) copyin(mark)
  mark += omp_get_thread_num ();
  for (int round = 0; round < 50; round++)
#pragma omp parallel num_threads(4)
    {
      CHECK (headcount (1 + round % 2) == 1 + round % 2);
      CHECK (mark == base + omp_get_thread_num ());
    }
  return NULL;
}

/* Also shows that the workers of a user's thread end with it.  */
static void
user_threads (void)
{
  for (int round = 0; round < 5; round++)
    {
      pthread_t threads[4];
      for (intptr_t i = 0; i < 4; i++)
        CHECK (!pthread_create (&threads[i], NULL, check_persistence,
                                (void *)(100 * i)));
      for (int i = 0; i < 4; i++)
        pthread_join (threads[i], NULL);
      AWAIT (process_status ("Threads:") == 1);
    }
}

static void
late_region (void *unused __attribute__ ((unused)))
{
  CHECK (headcount (2) == 2);
}

static void *
set_key (void *key)
{
  CHECK (headcount (2) == 2);
  pthread_setspecific (*(pthread_key_t *)key, key);
  return NULL;
}

/* Regions may run after the runtime has seen a thread, or the process, end. */
static void
destructors (void)
{
  pthread_t thread;
  pthread_key_t key;
  CHECK (headcount (1) == 1 && pthread_key_create (&key, late_region) == 0);
  CHECK (pthread_create (&thread, NULL, set_key, &key) == 0);
  pthread_join (thread, NULL);
  AWAIT (process_status ("Threads:") == 1);
  atexit (reuse);
}

static void
pausing (void)
{
  for (int round = 0; round < 3; round++)
    {
      check_persistence (NULL);
#pragma omp parallel num_threads(2)
      CHECK (omp_pause_resource_all (omp_pause_hard) != 0);
      CHECK (omp_pause_resource (omp_pause_soft, 5) != 0);
      CHECK (omp_pause_resource (omp_pause_soft, 0) == 0);
      AWAIT (process_status ("Threads:") == 1);
    }
}

static void
exit_from (int leaver)
{
  printf ("buffered\n");
#pragma omp parallel num_threads(3)
  {
    if (omp_get_thread_num () == leaver)
      exit (7);
    AWAIT (omp_get_thread_num () != 2);
#pragma omp barrier
  }
}

static void
primary_exits (void)
{
  exit_from (0);
}

static void
worker_exits (void)
{
  exit_from (1);
}

/* Idle workers must not keep the process alive.  */
static void
main_thread_ends (void)
{
  CHECK (headcount (3) == 3);
  pthread_exit (NULL);
}

/* By default, no wait spins for ever.  */
static void
waiters_sleep (void)
{
  int worker = 0;
  omp_lock_t lock;
  omp_init_lock (&lock);
  omp_set_lock (&lock);
#pragma omp parallel num_threads(2)
  {
    bool primary = omp_get_thread_num () == 0;
    if (!primary)
      __atomic_store_n (&worker, gettid (), __ATOMIC_SEQ_CST);
    AWAIT (!primary || (peek (&worker) && thread_state (worker) == 'S'));
#pragma omp barrier
    if (!primary)
      omp_set_lock (&lock);
    AWAIT (!primary || thread_state (worker) == 'S');
    omp_unset_lock (&lock);
  }
  AWAIT (thread_state (worker) == 'S');
}

static const struct scenario scenarios[]
    = { { "reuse", reuse },
        { "user-threads", user_threads },
        { "destructors", destructors },
        { "pausing", pausing },
        { "primary-exits", primary_exits },
        { "worker-exits", worker_exits },
        { "main-thread-ends", main_thread_ends },
        { "waiters-sleep", waiters_sleep } };

RUN_SCENARIO (scenarios)
