/* Stops in each kind of construct for client.c.  With the argument "crowded"
   there is one scene with much in it, and with "settings" one for the
   environment that client.exp gives.  */

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>

#include "stage.h"

/* Entry points that compilers no longer call.  */
void GOMP_parallel_start (void (*fn) (void *), void *data, unsigned threads);
void GOMP_parallel_end (void);

const struct mark *initial;
pid_t primary;

static void
expect_process (void)
{
  char format[128];
  omp_get_affinity_format (format, sizeof format);
  expect ("process affinity-format-var = %s", format);
  expect ("process num-procs-var number = %d", omp_get_num_procs ());
  expect ("process cancel-var number = %d", omp_get_cancellation ());
  expect ("process max-task-priority-var = %d", omp_get_max_task_priority ());
  expect ("process nteams-var = %d", omp_get_max_teams ());
  expect ("process teams-thread-limit-var = %d",
          omp_get_teams_thread_limit ());
  expect ("process num-devices-var = %d", omp_get_num_devices ());
}

static void
serial_scenes (void)
{
  expect_process ();
  expect ("process version = 202111");
  expect ("process version string = gompd's runtime for OpenMP 202111");
  expect ("process id kind 0 = %zu", sizeof (pthread_t));
  expect ("process id kind 1 = 4");
  expect ("process debug-var = 0");
  expect ("process wait-policy-var = 0");
  expect ("process tool-libraries-var = ");
  expect ("process tool-verbose-init-var = disabled");
  expect ("gompd pointer size = %zu", sizeof (void *));
  expect ("gompd big endian = %d", __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
  expect ("gompd threads = 1");
  expect_own ("region 1 = none");
  expect_own ("team-generator-var = 0");
  expect_own ("place-partition-var = ");
  expect_own ("nthreads-var number = %d", omp_get_max_threads ());
  pose (true, "before any construct", 1);

  omp_set_num_threads (7);
  omp_set_dynamic (1);
  omp_set_schedule (omp_sched_guided | omp_sched_monotonic, 9);
  omp_set_max_active_levels (3);
  omp_set_default_device (2);
  omp_set_default_allocator (omp_large_cap_mem_alloc);
  omp_set_num_teams (5);
  omp_set_teams_thread_limit (6);
  omp_set_affinity_format ("thread %n");
  expect_process ();
  expect_own ("nthreads-var = 7");
  pose (true, "changed ICVs", 1);
  omp_set_dynamic (0);
  omp_set_default_device (0);
}

/* The control variables are those that omp_display_env shows.  */
static void
expect_control_vars (void)
{
  FILE *real = stderr, *shown = stderr = tmpfile ();
  omp_display_env (1);
  stderr = real;
  rewind (shown);
  int count = 0;
  for (char line[256], name[64]; fgets (line, sizeof line, shown);)
    {
      char value[128] = "";
      if (sscanf (line, " [%*[a-z]] %63s = '%127[^']", name, value) > 0)
        {
          expect ("process %s = %s", name, value);
          count++;
        }
    }
  fclose (shown);
  CHECK (count > 20);
  expect ("process control variables = %d", count);
}

static void
cancellation_scene (void)
{
  int cancelled = 0;
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (task, initial);
    if (is_primary ())
      {
        await (&cancelled);
        expect_own ("gompd cancelled = 1");
        expect_own ("gompd member 1 arrival = closing");
        pose (true, "cancelled region", 1);
      }
    else
      {
        post (&cancelled, 1);
#pragma omp cancel parallel
      }
  }
}

static void
settings_scene (void)
{
  expect_process ();
  expect_control_vars ();
  expect ("process OMP_DEBUG = ENABLED");
  expect ("process OMP_NUM_THREADS = 2,3,4");
  expect ("process OMP_STACKSIZE = 3145728");
  expect ("process stacksize-var number = 3145728");
  expect ("process debug-var = 1");
  expect ("process wait-policy-var = 1");
  expect ("process target-offload-var = 2");
  expect_own ("nthreads-var = 2,3,4");
  expect_own ("nthreads-var number = 2...");
  expect_own ("bind-var = 4,3");
  expect_own ("bind-var number = 4...");
  expect_own ("place-partition-var = 0,1,2,3");
  pose (true, "settings at level 0", 1);
#pragma omp parallel
  {
    IMPLICIT (task, initial);
    expect_own ("nthreads-var = 3,4");
    expect_own ("bind-var number = 3");
    expect_own ("place-partition-var = %s", is_primary () ? "0,1" : "2,3");
    expect_own ("place-assignment-var = 0,2");
    pose (is_primary (), "settings at level 1", 2);
  }
  cancellation_scene ();
}

static void
nested_scenes (void)
{
  pid_t workers[4] = { 0 };
  int count = 0;
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (outer, initial);
    pid_t encountering = gettid ();
    omp_set_schedule (omp_sched_dynamic, 1 + omp_get_thread_num ());
#pragma omp parallel num_threads(2)
    {
      IMPLICIT (inner, &outer);
      workers[__atomic_fetch_add (&count, 1, __ATOMIC_SEQ_CST)] = gettid ();
      expect_own ("region 3 = none");
      expect_own ("team-generator-var = 1");
      expect_own ("gompd worker = %d", !is_primary ());
      expect_own ("gompd region function = %#jx", ADDRESS (inner.function));
      expect_own ("gompd region site + %#jx", ADDRESS (outer.function));
      expect_own ("gompd encountering thread = %d", encountering);
      if (!is_primary ())
        {
          expect_own ("gompd stack ~ %#jx", ADDRESS (&inner));
          expect_own ("gompd shares root pc = 1");
        }
      pose (is_primary (), "nested regions", 4);
#pragma omp parallel if (0)
      {
        IMPLICIT (serialized, &inner);
        pose (is_primary (), "serialized regions", 4);
      }
    }
  }

  for (int i = 0; i < count; i++)
    if (workers[i] != primary)
      {
        introduce (workers[i]);
        expect ("%d state = ompt_state_idle", workers[i]);
        expect ("%d wait id = 0", workers[i]);
        expect ("%d region 0 = none", workers[i]);
        expect ("%d generating 0 = none", workers[i]);
      }
  expect ("gompd threads = 4");
  pose (true, "idle workers", 1);
}

static void
league_scenes (void)
{
#pragma omp teams num_teams(2) thread_limit(4)
  {
    IMPLICIT (team, initial);
    expect_own ("team-generator-var = 2");
    expect_own ("region 2 = none");
    pose (true, "teams", 1);
#pragma omp parallel num_threads(2)
    {
      IMPLICIT (task, &team);
      pose (is_primary (), "parallel in teams", 2);
    }
  }
#pragma omp target
  {
    IMPLICIT (task, current_mark ());
    expect_own ("team-generator-var = 3");
    expect_own ("region 2 = none");
    pose (true, "target", 1);
  }
#pragma omp target teams num_teams(2)
  {
    introduce (gettid ());
    expect_own ("team-num-var = %d", omp_get_team_num ());
    expect_own ("team-generator-var = 2");
    expect_own ("generating 0 called = 1");
    expect_own ("region 3 = none");
    check_scene ("target teams", 0);
  }
}

static void
old_style_body (void *unused)
{
  (void)unused;
  introduce (gettid ());
  expect_own ("region 0 team-size-var = 1");
  expect_own ("generating 0 function = %#jx", ADDRESS (old_style_body));
  expect_own ("generating 0 called = 1");
  expect_own ("gompd resumable = 0");
  check_scene ("GOMP_parallel_start", 0);
}

static void
fork_scene (pid_t lost)
{
  pid_t child = fork ();
  if (child == 0)
    {
      dprintf (STDOUT_FILENO, "pid %d\n", getpid ());
      introduce (primary);
      introduce (lost);
      expect ("%d = none", primary);
      expect ("%d = none", lost);
      expect ("gompd threads = 1");
      expect_own ("gompd forked = %d", omp_in_parallel ());
      if (omp_in_parallel ())
        expect_own ("region 0 member 1 = none");
      pose (true, "forked child", 1);
      _exit (0);
    }
  int status;
  CHECK (waitpid (child, &status, 0) == child && status == 0);
  dprintf (STDOUT_FILENO, "pid %d\n", getpid ());
}

static void *
second_root (void *unused)
{
  IMPLICIT (root, NULL);
  CHECK (omp_get_thread_num () + omp_get_level () < omp_get_max_threads ());
  introduce (gettid ());
  expect_own ("= none");
  check_scene ("a thread that is not OpenMP's", 0);
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (task, &root);
    pose (omp_get_thread_num () == 0, "a second initial thread", 2);
  }
  fork_scene (gettid ());
  return unused;
}

static void
thread_scenes (void)
{
  GOMP_parallel_start (old_style_body, NULL, 1);
  old_style_body (NULL);
  GOMP_parallel_end ();

  pthread_t thread;
  CHECK (pthread_create (&thread, NULL, second_root, NULL) == 0);
  CHECK (pthread_join (thread, NULL) == 0);

  int worker = 0;
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (task, initial);
    if (is_primary ())
      fork_scene (await (&worker));
    else
      post (&worker, gettid ());
  }
  fork_scene (worker);
}

int
main (int argc, char **argv)
{
  IMPLICIT (task, NULL);
  initial = &task;
  primary = gettid ();
  dprintf (STDOUT_FILENO, "descriptor %#jx %d\n",
           ADDRESS (dlsym (RTLD_DEFAULT, "GOMP_library_description")),
           *(char *)&(short){ 1 });

  if (argc > 1)
    (strcmp (argv[1], "crowded") == 0 ? crowded_scene : settings_scene) ();
  else
    {
      serial_scenes ();
      nested_scenes ();
      team_scenes ();
      task_scenes ();
      league_scenes ();
      thread_scenes ();
    }
  return 0;
}
