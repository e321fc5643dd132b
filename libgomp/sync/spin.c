/* The spin policy.

   Polling is the fastest way to wait for a thread that is running, and the
   slowest if that thread needs our CPU.  Which is the case depends on affinity
   masks, other processes and quotas, so each thread goes by what it sees:

   - It polls for QUIET_NS without a system call, then yields between polls.
   - If its yields let another thread run, or its team outnumbers the CPUs,
     it shares its CPU.  For its next SHARED_CPU_WAITS waits it then yields at
     once, and LEAST_YIELDS times before it sleeps, since the time that passes
     is not its own.
   - If a yield costs a whole time slice, the other thread is a busy one.  It
     then sleeps rather than yield: the kernel favours a thread that wakes up.
   - It sleeps after BRIEF_NS, or after PATIENT_NS if its last sleep turned out
     too short to be worth the wake-up.  */

#include <sched.h>
#include <sys/resource.h>
#include <time.h>

#include "sync/spin.h"
#include "base/self.h"
#include "records.h"
#include "sync/quota.h"

enum
{
  POLLS_PER_BATCH = 64,
  QUIET_NS = 30000,
  BRIEF_NS = 200000,
  PATIENT_NS = 2000000,
  TIME_SLICE_NS = 1000000,
  NO_YIELD_NS = 50000000,
  SHARED_CPU_WAITS = 64,
  LEAST_YIELDS = 8,
  TURN_NS = 50000 /* What each of our own threads may add to a yield.  */
};

uint64_t
gomp_now (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* How often the thread has had to give up its CPU since the last call.  */
static long
new_switches (struct gomp_spin_history *history)
{
  struct rusage usage;
  getrusage (RUSAGE_THREAD, &usage);
  long count = usage.ru_nivcsw - history->switches;
  history->switches = usage.ru_nivcsw;
  return count;
}

static void
yield_cpu (struct gomp_spin_history *history, uint64_t now)
{
  if (!history->shared_cpu_waits)
    new_switches (history);
  sched_yield ();
  uint64_t later = gomp_now ();
  if (!history->shared_cpu_waits && new_switches (history))
    history->shared_cpu_waits = SHARED_CPU_WAITS;
  uint64_t turns = load_relaxed (&gomp_thread_count) / gomp_settings.num_procs;
  if (history->shared_cpu_waits
      && later - now > TIME_SLICE_NS + turns * TURN_NS)
    history->no_yield_until = later + NO_YIELD_NS;
}

static bool
spun_enough (const struct gomp_spin *spin,
             const struct gomp_spin_history *history, uint64_t elapsed)
{
  if (gomp_settings.has_spin_count)
    return (uint64_t)spin->batches * POLLS_PER_BATCH
           >= gomp_settings.spin_count;
  if (gomp_settings.wait_policy != GOMP_POLICY_DEFAULT)
    return gomp_settings.wait_policy == GOMP_POLICY_PASSIVE;
  if (elapsed < QUIET_NS
      || (history->shared_cpu_waits && spin->yields < LEAST_YIELDS))
    return false;
  /* Under a quota, polling spends the time that the others need.  */
  return elapsed > (history->patient ? PATIENT_NS : BRIEF_NS)
         || gomp_cpu_quota () < load_relaxed (&gomp_thread_count);
}

/* Count a wait that outlasts its first polls.  Return whether to sleep now. */
static bool
count_shared_cpu_wait (struct gomp_spin_history *history)
{
  if (!--history->shared_cpu_waits
      && new_switches (history) >= SHARED_CPU_WAITS / 4)
    history->shared_cpu_waits = SHARED_CPU_WAITS;
  /* Threads that yield to each other stay on one CPU for many milliseconds,
     even beside an idle one.  A wake-up moves them apart.  */
  return history->shared_cpu_waits == SHARED_CPU_WAITS - 2
         && !gomp_settings.has_spin_count
         && gomp_settings.wait_policy == GOMP_POLICY_DEFAULT;
}

static bool
start_batch (struct gomp_spin *spin)
{
  spin->batches++;
  spin->polls = POLLS_PER_BATCH;
  return true;
}

static bool
outnumbers_cpus (const struct gomp_thread *self)
{
  return load_relaxed (&self->task->member->team->size)
         > gomp_settings.num_procs;
}

bool
gomp_spin_longer (struct gomp_spin *spin)
{
  struct gomp_spin_history none = { 0 };
  struct gomp_thread *self = gomp_self_if_any ();
  struct gomp_spin_history *history = self ? &self->history : &none;

  if (self && outnumbers_cpus (self))
    history->shared_cpu_waits = SHARED_CPU_WAITS;

  /* Most waits end within a batch, and never look at the clock.  */
  if (!spin->batches && !history->shared_cpu_waits)
    return !spun_enough (spin, history, 0) && start_batch (spin);

  uint64_t now = gomp_now ();
  if (!spin->since)
    {
      spin->since = now;
      if (history->shared_cpu_waits && count_shared_cpu_wait (history))
        return false;
    }
  uint64_t elapsed = now - spin->since;
  if (spun_enough (spin, history, elapsed))
    return false;

  if (now < history->no_yield_until)
    {
      if (elapsed >= QUIET_NS
          || load_relaxed (&gomp_thread_count) > gomp_settings.num_procs)
        return false;
    }
  else if (history->shared_cpu_waits || elapsed >= QUIET_NS)
    {
      yield_cpu (history, now);
      if (history->shared_cpu_waits)
        {
          spin->yields++;
          spin->batches += gomp_settings.has_spin_count;
          return true;
        }
    }
  return start_batch (spin);
}

void
gomp_spin_after_sleep (struct gomp_spin *spin)
{
  struct gomp_thread *self = gomp_self_if_any ();
  if (self && spin->since)
    self->history.patient = gomp_now () - spin->since < PATIENT_NS;
  *spin = (struct gomp_spin){ 0 };
}
