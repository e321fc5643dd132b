/* Telling from /proc alone when a process may have deadlocked.

   A deadlock has a thread that sleeps on a futex with no timeout and never
   wakes.  So has nearly every healthy program, in its idle workers.  But once
   we have read a process and found nothing, we need not read it again until
   some thread settles into another wait.  */

#include "cli/watch/suspect.h"

#include <sys/syscall.h>
#include <time.h>

#include "cli/watch/environment.h"
#include "process/proc.h"

#define FUTEX_TIMEOUT_ARGUMENT 3

/* By this many looks at a process that does not run, we have seen all.  */
#define QUIET_LOOKS 3
/* Where waiting threads never sleep, one look in this many is suspect.  */
#define SPIN_LOOKS 3

enum posture
{
  POSTURE_OTHER,
  POSTURE_ON_CPU,
  POSTURE_TIMED, /* Waiters for Python's GIL wake every 5 ms.  */
  POSTURE_UNTIMED
};

struct thread_look
{
  enum posture posture;
  uint64_t wait;     /* A hash of where and on what it sleeps.  */
  uint64_t switches; /* 0 if not known.  */
};

static uint64_t
mix (uint64_t hash, uint64_t value)
{
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

static enum posture
posture_in (const struct kernel_entry *entry)
{
  /* After a stop, a call with a timeout goes on as restart_syscall.  */
  bool is_futex = entry->system_call == SYS_futex;
  bool is_restart = entry->system_call == SYS_restart_syscall;
#ifdef __x86_64__
  /* A 32-bit program has numbers of its own.  */
  if (entry->sp <= UINT32_MAX)
    {
      is_futex = entry->system_call == 240 || entry->system_call == 422;
      is_restart = entry->system_call == 0;
    }
#endif
  if (is_futex && !entry->arguments[FUTEX_TIMEOUT_ARGUMENT])
    return POSTURE_UNTIMED;
  return is_futex || is_restart ? POSTURE_TIMED : POSTURE_OTHER;
}

static struct thread_look
look_at (pid_t lwp)
{
  struct kernel_entry entry;
  if (!read_kernel_entry (lwp, &entry))
    return (struct thread_look){ .posture = POSTURE_ON_CPU };
  struct thread_look look = { .posture = posture_in (&entry) };
  /* The futex's address, and the value that it is expected to have.  */
  if (look.posture != POSTURE_OTHER)
    look.wait = mix (mix (entry.sp, entry.arguments[0]), entry.arguments[2]);
  return look;
}

static double
cpu_seconds_of (pid_t pid)
{
  clockid_t clock;
  struct timespec time = { 0 };
  if (clock_getcpuclockid (pid, &clock) == 0)
    clock_gettime (clock, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

/* Look at the threads of PID.  Return a hash of those that have not changed,
   or 0 if none of them could be at the root of a deadlock.  */
static uint64_t
compare_threads (struct suspicion *suspicion, pid_t pid)
{
  struct arena arena = { 0 };
  struct map threads = { 0 };
  struct pids lwps = list_lwps (&arena, pid);
  uint64_t hash = 1;
  bool has_root = false;
  suspicion->all_wait = true;
  for (size_t i = 0; i < lwps.count; i++)
    {
      pid_t lwp = lwps.items[i];
      struct thread_look *look = NEW (&arena, struct thread_look);
      *look = look_at (lwp);
      map_put (&arena, &threads, lwp, look);
      suspicion->all_wait &= look->wait != 0;

      const struct thread_look *old = map_get (&suspicion->threads, lwp);
      if (!old)
        continue;
      /* It may have woken and come back, unless no thread has run.  Finding
   out costs more than all the rest, so that waits for the second sighting.  */
      struct lwp_status status;
      bool same = old->wait == look->wait;
      if (same && look->posture == POSTURE_UNTIMED
          && read_lwp_status (lwp, &status))
        {
          look->switches = status.switches;
          same = suspicion->quiet_looks || old->switches == look->switches;
        }
      hash = mix (mix (hash, lwp), same ? look->wait : 0);
      has_root |= same && look->posture == POSTURE_UNTIMED;
    }
  arena_clear (&suspicion->arena);
  suspicion->arena = arena;
  suspicion->threads = threads;
  return has_root ? hash : 0;
}

bool
is_suspect (struct suspicion *suspicion, pid_t pid)
{
  static const char *const spinning_settings[]
      = { "OMP_WAIT_POLICY=*active*", "GOMP_SPINCOUNT=*[1-9i]*", NULL };
  double cpu_seconds = cpu_seconds_of (pid);
  bool is_quiet = cpu_seconds == suspicion->cpu_seconds;
  suspicion->cpu_seconds = cpu_seconds;
  suspicion->quiet_looks = is_quiet ? suspicion->quiet_looks + 1 : 0;
  if (suspicion->quiet_looks > QUIET_LOOKS)
    return false;

  uint64_t waits = compare_threads (suspicion, pid);
  /* Nothing in /proc tells a thread that spins from one that works.  */
  suspicion->spins = ++suspicion->looks % SPIN_LOOKS == 0 && !is_quiet
                     && suspicion->threads.count > 1
                     && has_variable (pid, spinning_settings);
  if (suspicion->spins)
    return true;
  if (!waits || waits == suspicion->cleared)
    return false;
  suspicion->cleared = waits;
  return true;
}

void
postpone (struct suspicion *suspicion)
{
  suspicion->cleared = 0;
  suspicion->quiet_looks = 0;
}

bool
seems_to_wait (void *data, pid_t lwp)
{
  const struct suspicion *suspicion = data;
  const struct thread_look *old = map_get (&suspicion->threads, lwp);
  enum posture posture = look_at (lwp).posture;
  /* A waiter with a timeout may be between two of its sleeps.  */
  if (posture == POSTURE_ON_CPU)
    return suspicion->spins || (old && old->posture == POSTURE_TIMED);
  return posture != POSTURE_OTHER;
}
