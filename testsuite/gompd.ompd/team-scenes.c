/* The scenes in which a team shares work, or its members wait for each other.
 */

#include <pthread.h>

#include "stage.h"

/* Compilers call these only for some types.  */
void GOMP_atomic_start (void);
void GOMP_atomic_end (void);

/* The primary holds up two others.  */
#define HOLD_UP(name, state, wait)                                            \
  if (is_primary ())                                                          \
    pose (true, name, 3);                                                     \
  else                                                                        \
    report_waiting (state, wait, primary)

static void
barrier_scenes (void)
{
  int claimed = 0;
#pragma omp parallel num_threads(3)
  {
    IMPLICIT (task, initial);
    expect_own ("gompd member %d arrival = %s", omp_get_thread_num (),
                is_primary () ? "none" : "inner");
    HOLD_UP ("barrier", "wait_barrier", "barrier");
#pragma omp barrier

    HOLD_UP ("end of a loop", "wait_barrier_implicit_workshare",
             "workshare barrier");
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 3; i++)
      ;

    HOLD_UP ("end of sections", "wait_barrier_implicit_workshare",
             "workshare barrier");
#pragma omp sections
    {
      ;
    }

    HOLD_UP ("end of a single", "wait_barrier", "barrier");
#pragma omp single
    ;

    int value;
    if (!is_primary ())
      {
        await (&claimed);
        report_waiting ("wait_barrier_implementation", "copyprivate", primary);
      }
#pragma omp single copyprivate(value)
    {
      value = 1;
      post (&claimed, value);
      pose (true, "copyprivate", 3);
    }

    if (is_primary ())
      expect_own ("gompd member 2 arrival = closing");
    HOLD_UP ("closing barrier", "wait_barrier_implicit_parallel",
             "closing barrier");
  }
}

/* The compiler calls other entry points for these.  */
static void
rarer_barrier_scenes (void)
{
  int sum = 0, sums[3];
  volatile unsigned long long count = 3;
#pragma omp parallel num_threads(3)
  {
    IMPLICIT (task, initial);
#pragma omp cancel parallel if (0)
    HOLD_UP ("cancellable barrier", "wait_barrier", "barrier");
#pragma omp barrier

    HOLD_UP ("end of a cancellable unsigned loop",
             "wait_barrier_implicit_workshare", "workshare barrier");
#pragma omp for schedule(guided)
    for (unsigned long long i = 0; i < count; i++)
      ;

    HOLD_UP ("end of cancellable sections", "wait_barrier_implicit_workshare",
             "workshare barrier");
#pragma omp sections
    {
      ;
    }
  }

#pragma omp parallel num_threads(3)
  {
    IMPLICIT (task, initial);
    HOLD_UP ("scan", "wait_barrier", "barrier");
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < 3; i++)
      {
        sum++;
#pragma omp scan inclusive(sum)
        sums[i] = sum;
      }

    HOLD_UP ("scope with a task reduction", "wait_barrier", "barrier");
#pragma omp scope reduction(task, + : sum)
    sum++;
  }
  CHECK (sums[2] == 3 && sum == 6);
}

static omp_lock_t lock;
static omp_nest_lock_t nest_lock;

static void
mutex_scenes (void)
{
  int held = 0;
  omp_init_lock (&lock);
  omp_init_nest_lock (&nest_lock);
#pragma omp parallel num_threads(6)
  {
    IMPLICIT (task, initial);
    static const char *const waits[][2] = {
      { "wait_lock", "lock" },         { "wait_lock", "nest lock" },
      { "wait_critical", "critical" }, { "wait_critical", "named critical" },
      { "wait_atomic", "atomic" },
    };
    int num = omp_get_thread_num ();
    if (num > 0)
      {
        await (&held);
        if (num <= 2)
          expect_own ("wait id = %#jx",
                      num == 1 ? ADDRESS (&lock) : ADDRESS (&nest_lock));
        expect_own ("gompd mutex = held");
        report_waiting (waits[num - 1][0], waits[num - 1][1], primary);
      }
    if (num == 0 || num == 1)
      omp_set_lock (&lock);
    if (num == 0 || num == 2)
      omp_set_nest_lock (&nest_lock);
    if (num == 0 || num == 5)
      GOMP_atomic_start ();
    if (num == 0 || num == 3)
      {
#pragma omp critical
        if (num == 0)
          {
#pragma omp critical(name)
            {
              post (&held, 1);
              pose (true, "mutexes", 6);
            }
          }
      }
    if (num == 4)
      {
#pragma omp critical(name)
        ;
      }
    if (num == 0 || num == 5)
      GOMP_atomic_end ();
    if (num == 0 || num == 2)
      omp_unset_nest_lock (&nest_lock);
    if (num == 0 || num == 1)
      omp_unset_lock (&lock);
  }
}

static void *
abandon_lock (void *unused)
{
  omp_set_lock (&lock);
  return unused;
}

static void
stuck_lock_scenes (void)
{
  pthread_t thread;
  CHECK (pthread_create (&thread, NULL, abandon_lock, NULL) == 0);
  CHECK (pthread_join (thread, NULL) == 0);
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (task, initial);
    for (int own = 0; own <= 1; own++)
      if (is_primary ())
        {
          pose (true, own ? "own lock" : "abandoned lock", 2);
          omp_unset_lock (&lock);
        }
      else
        {
          expect_own ("gompd mutex = %s", own ? "held" : "abandoned");
          report_waiting ("wait_lock", "lock", own ? gettid () : 0);
          omp_set_lock (&lock);
        }
  }
  omp_unset_lock (&lock);
}

/* The primary gets the first iteration, and stays in it.  */
static void
ordered_scenes (omp_sched_t schedule, int chunk)
{
  int started[2] = { 0 };
  omp_set_schedule (schedule, chunk);
#pragma omp parallel num_threads(3)
  {
    IMPLICIT (task, initial);
    if (!is_primary ())
      await (&started[0]);
#pragma omp for ordered schedule(runtime)
    for (int i = 0; i < 3; i++)
      {
        post (&started[0], 1);
        expect_own ("gompd member %d chunk = %d %d", omp_get_thread_num (), i,
                    i + 1);
        HOLD_UP ("ordered", "wait_ordered", "ordered");
#pragma omp ordered
        ;
      }

    if (!is_primary ())
      await (&started[1]);
#pragma omp for ordered(1) schedule(runtime)
    for (int i = 0; i < 3; i++)
      {
        post (&started[1], 1);
        HOLD_UP ("doacross", "wait_ordered", "doacross");
        if (i == 1)
          {
#pragma omp ordered depend(sink : i - 1)
          }
#pragma omp ordered depend(sink : i - 2)
#pragma omp ordered depend(source)
      }
  }
}

/* The primary is in its second chunk, and the other has yet to arrive.  */
static void
loop_scene (omp_sched_t schedule, int chunk, int iteration, const char *loop)
{
  int done = 0;
  omp_set_schedule (schedule, chunk);
#pragma omp parallel num_threads(2)
  {
    IMPLICIT (task, initial);
    if (!is_primary ())
      await (&done);
#pragma omp for schedule(runtime)
    for (int i = 10; i < 3010; i += 3)
      if (i == 10 + 3 * iteration)
        {
          expect_own ("gompd loop = %s of 1000 from 10 by 3", loop);
          pose (true, loop, 1);
          post (&done, 1);
        }
  }
}

static void
loop_scenes (void)
{
  ordered_scenes (omp_sched_static, 0);
  ordered_scenes (omp_sched_static, 1);
  ordered_scenes (omp_sched_dynamic, 1);
  loop_scene (omp_sched_static, 0, 1, "static 500");
  loop_scene (omp_sched_static, 7, 14, "static 14");
  loop_scene (omp_sched_dynamic | omp_sched_monotonic, 5, 5, "dynamic 10");
  loop_scene (omp_sched_dynamic, 4, 4, "dynamic 8");
  loop_scene (omp_sched_guided, 1, 500, "guided 750");
#pragma omp parallel sections num_threads(1)
  {
#pragma omp section
    {
      IMPLICIT (task, initial);
      expect_own ("gompd loop = sections 1 of 2 from 0 by 1");
      pose (true, "sections", 1);
    }
#pragma omp section
    ;
  }
}

static __attribute__ ((noinline)) void
stray_barrier (void)
{
#pragma omp barrier
  __asm__ volatile("");
}

/* Two workers pass a barrier other than the primary's.  */
static void
divergence_scene (void)
{
#pragma omp parallel num_threads(3)
  {
    IMPLICIT (task, initial);
    if (is_primary ())
      {
#pragma omp barrier
        expect_own ("gompd divergence of 2 from 1 + %#jx",
                    ADDRESS (stray_barrier));
        expect_own ("gompd request = 3 by clause 1 shortfall 0");
      }
    else
      stray_barrier ();
    pose (is_primary (), "team out of step", 3);
  }
}

static void
short_team_scene (void)
{
  int levels = omp_get_max_active_levels ();
  omp_set_max_active_levels (0);
#pragma omp parallel num_threads(4)
  {
    IMPLICIT (task, initial);
    expect_own ("gompd request = 4 by clause 1 shortfall 1");
    pose (true, "short team", 1);
  }
  omp_set_max_active_levels (levels);
}

void
team_scenes (void)
{
  barrier_scenes ();
  rarer_barrier_scenes ();
  mutex_scenes ();
  stuck_lock_scenes ();
  loop_scenes ();
  divergence_scene ();
  short_team_scene ();
}
