/* Whether a process is stuck or only slow, from several readings.

   Progress needs evidence: one of the runtime's counters has changed, or a
   thread that was held up has gone on.  That a running thread moves is none,
   since an endless loop does that too.  The opposite needs evidence as well.
   A thread may be found at one barrier in every sample and yet pass it all the
   time, so it must also not have woken in between.  */

#include "report/progress.h"

#include <inttypes.h>
#include <stdlib.h>

#include "process/clock.h"
#include "process/proc.h"
#include "report/profile.h"

/* The part of the time for which sampling may stop a process.  */
#define STOPPED_SHARE 0.025
#define MEAN_PAUSE 0.02
#define MIN_SAMPLES 4
#define MAX_SAMPLES 1000

/* Each stop takes a sleeping thread off the CPU, and so does going back to
   sleep.  */
#define SWITCHES_PER_SAMPLE 2

/* What we remember of a thread.  */
struct history
{
  /* In the last sample.  Equal strings are equal pointers.  */
  const char *name, *where, *region, *position;
  uint64_t wait_address;
  bool held_up, by_thread;

  size_t samples;
  bool always_waiting, always_there;
  uint64_t first_switches;
};

struct progress
{
  struct arena arena;
  struct groups strings;
  struct map by_lwp;
  struct pids first_threads;
  struct profile profile;
  size_t samples;
  double start, end;

  /* When OpenMP's threads, and any, were last seen to have gone on; or 0.  */
  double openmp_moved, moved;
  bool deadlock;

  bool has_counts;
  struct inspect_progress counts; /* In the last sample.  */
  uint64_t regions, barriers;     /* Since the first.  */
};

struct progress *
progress_new (void)
{
  return must (calloc (1, sizeof (struct progress)));
}

void
progress_free (struct progress *progress)
{
  arena_clear (&progress->profile.arena);
  arena_clear (&progress->arena);
  free (progress);
}

double
sampling_pause (double total, double elapsed, double stopped)
{
  double mean
      = total / MAX_SAMPLES > MEAN_PAUSE ? total / MAX_SAMPLES : MEAN_PAUSE;
  /* Even steps could keep time with the program's own rhythm.  */
  double pause = mean * (0.5 + drand48 ());
  if (pause < stopped / STOPPED_SHARE - elapsed)
    pause = stopped / STOPPED_SHARE - elapsed;
  if (pause > total / (MIN_SAMPLES - 1))
    pause = total / (MIN_SAMPLES - 1);
  return pause < total - elapsed ? pause : total - elapsed;
}

static const char *
keep (struct progress *progress, const char *text)
{
  return text
             ? group_for_text (&progress->arena, &progress->strings, text)->key
             : NULL;
}

static uint64_t
count_switches (pid_t lwp)
{
  struct lwp_status status;
  read_lwp_status (lwp, &status);
  return status.switches;
}

static struct history *
start_history (struct progress *progress,
               const struct inspect_activity *thread)
{
  struct history *history = NEW (&progress->arena, struct history);
  map_put (&progress->arena, &progress->by_lwp, thread->lwp, history);
  if (progress->samples > 1)
    {
      progress->moved = progress->end;
      return history;
    }
  PUSH (&progress->arena, progress->first_threads, thread->lwp);
  history->always_waiting = history->always_there = true;
  if (is_waiting (thread))
    history->first_switches = count_switches (thread->lwp);
  return history;
}

static void
follow_thread (struct progress *progress,
               const struct inspect_activity *thread, struct arena *scratch)
{
  struct history *history = map_get (&progress->by_lwp, thread->lwp);
  if (!history)
    history = start_history (progress, thread);
  const char *where = keep (progress, thread->where);
  const char *region = keep (progress, thread->region);
  const char *position = keep (progress, position_of (scratch, thread));
  if (history->samples++)
    {
      bool other_object = thread->blocked && history->held_up
                          && thread->wait_address != history->wait_address;
      bool went_on = region != history->region || other_object
                     || (history->held_up && where != history->where);
      if (went_on)
        progress->moved = progress->end;
      if (went_on && (region || history->region))
        progress->openmp_moved = progress->end;
      history->always_there &= !went_on && position == history->position;
    }
  history->always_waiting &= is_waiting (thread);
  history->name = keep (progress, thread->name);
  history->where = where;
  history->region = region;
  history->position = position;
  history->wait_address = thread->wait_address;
  history->held_up = thread->blocked;
  /* To wait for a busy thread to end is no sign of trouble.  */
  history->by_thread = thread->blocked
                       && !starts_with (thread->wait_kind, "join")
                       && (region || thread->waits_for->count);
}

/* A count falls if a team or a whole runtime goes away.  */
static uint64_t
rise (uint64_t before, uint64_t after)
{
  return after > before ? after - before : 0;
}

static void
follow_counts (struct progress *progress, struct inspect_target *target)
{
  struct inspect_progress before = progress->counts,
                          *after = &progress->counts;
  bool had_counts = progress->has_counts;
  progress->has_counts = inspect_progress (target, after);
  if (!had_counts || !progress->has_counts
      || memcmp (&before, after, sizeof before) == 0)
    return;
  progress->moved = progress->openmp_moved = progress->end;
  progress->regions += rise (before.regions, after->regions);
  progress->barriers += rise (before.barriers, after->barriers);
}

void
progress_add (struct progress *progress, struct process *process)
{
  progress->end = now ();
  if (!progress->samples++)
    progress->start = progress->end;
  struct activities threads = { 0 };
  struct inspect_activity thread;
  while (inspect_activity (process->target, threads.count, &thread))
    {
      PUSH (&process->scratch, threads, thread);
      follow_thread (progress, &thread, &process->scratch);
    }
  follow_counts (progress, process->target);
  profile_add (&progress->profile, &threads);
  progress->deadlock = inspect_verdict (process->target) & INSPECT_DEADLOCK;
}

/* The threads that have waited at one place from the first sample to now.  */
struct standstill
{
  size_t threads;
  size_t held_up; /* Those of them that another thread holds up.  */
  bool in_region; /* Some of those are in a parallel region.  */
  const struct history *example;
};

static bool
has_waited_throughout (struct progress *progress, pid_t lwp,
                       const struct history *history)
{
  if (history->samples < progress->samples || !history->always_there
      || !history->always_waiting)
    return false;
  uint64_t switches = count_switches (lwp) - history->first_switches;
  uint64_t if_asleep = SWITCHES_PER_SAMPLE * (progress->samples - 1);
  /* Either count may be from before it went back to sleep.  With fewer it was
     spinning, and only the runtime's counts would show if it had gone on.  */
  return switches <= if_asleep + 1
         && (switches + 1 >= if_asleep
             || (progress->has_counts && history->region));
}

static struct standstill
find_standstill (struct progress *progress)
{
  struct standstill found = { 0 };
  for (size_t i = 0; i < progress->first_threads.count; i++)
    {
      pid_t lwp = progress->first_threads.items[i];
      const struct history *history = map_get (&progress->by_lwp, lwp);
      if (!has_waited_throughout (progress, lwp, history))
        continue;
      found.threads++;
      if (!history->by_thread)
        continue;
      if (!found.held_up++)
        found.example = history;
      found.in_region |= history->region != NULL;
    }
  return found;
}

static const char *
format_seconds (struct progress *progress, double seconds)
{
  return arena_format (&progress->arena, seconds < 10 ? "%.2g s" : "%.0f s",
                       seconds);
}

/* Return "1,840".  */
static const char *
format_count (struct arena *arena, uint64_t count)
{
  const char *groups = "";
  for (; count >= 1000; count /= 1000)
    groups = arena_format (arena, ",%03" PRIu64 "%s", count % 1000, groups);
  return arena_format (arena, "%" PRIu64 "%s", count, groups);
}

static const char *
describe_progress (struct progress *progress, const char *time)
{
  struct arena *arena = &progress->arena;
  uint64_t count = progress->regions ? progress->regions : progress->barriers;
  const char *text
      = count
            ? arena_format (
                arena, "%s %s%s in %s", format_count (arena, count),
                progress->regions ? "region" : "barrier", plural (count), time)
            : arena_format (arena, "threads went on to new work in %s", time);
  double still = progress->end - progress->moved;
  return still > (progress->end - progress->start) / 2
             ? arena_format (&progress->arena,
                             "%s, but nothing in the last %s.", text,
                             format_seconds (progress, still))
             : arena_format (&progress->arena, "%s.", text);
}

static const char *
describe_standstill (struct progress *progress, const struct standstill *still,
                     const char *time)
{
  size_t count = still->held_up ? still->held_up : still->threads;
  const char *who = still->held_up == 1
                        ? still->example->name
                        : arena_format (&progress->arena, "%zu thread%s",
                                        count, plural (count));
  return arena_format (&progress->arena,
                       "%s waited at the same place for all of %s.", who,
                       time);
}

static const char *
describe_doubt (struct progress *progress, const char *time)
{
  const struct history *first
      = map_get (&progress->by_lwp, progress->first_threads.items[0]);
  if (first->always_there && *first->position)
    return arena_format (
        &progress->arena, "%s was in %s, in all %zu samples of %s.",
        first->name, first->position, progress->samples, time);
  return arena_format (
      &progress->arena,
      "threads ran for %s, but finished nothing that can be counted.", time);
}

/* Return the value of "progress", and set *MESSAGE.  */
static json_t *
judge (struct progress *progress, const char **message)
{
  const char *time
      = format_seconds (progress, progress->end - progress->start);
  if (progress->deadlock)
    {
      *message = "it is deadlocked.";
      return json_false ();
    }
  if (progress->samples < 2 || !progress->first_threads.count)
    {
      *message = "there was only one sample.";
      return json_null ();
    }
  /* A helper thread, such as one that reports to a monitor, may well go on
     while the computation is stuck.  */
  struct standstill still = find_standstill (progress);
  if (progress->openmp_moved || (progress->moved && !still.in_region))
    {
      *message = describe_progress (progress, time);
      return json_true ();
    }
  if (still.held_up || still.threads == progress->by_lwp.count)
    {
      *message = describe_standstill (progress, &still, time);
      return json_false ();
    }
  *message = describe_doubt (progress, time);
  return json_null ();
}

void
progress_to_json (struct progress *progress, json_t *object)
{
  const char *message;
  json_object_set_new (object, "progress", judge (progress, &message));
  json_object_set_new (
      object, "sample",
      json_pack ("{sI sI ss so}", "milliseconds",
                 (json_int_t)(1000 * (progress->end - progress->start)),
                 "samples", (json_int_t)progress->samples, "message", message,
                 "regions", profile_to_json (&progress->profile)));
}
