/* What may be wrong, whether or not a thread is held up by it.  */

#include "inspect/findings/warnings.h"

#include "inspect/stacks/fold.h"
#include "inspect/stacks/location.h"
#include "inspect/views/words.h"
#include "inspect/waits/openmp.h"

/* The index of THREAD's innermost frame in the foreign runtime, from FIRST on;
   or the number of its frames.  */
static size_t
foreign_frame (struct inspect_target *target, struct thread *thread,
               size_t first)
{
  const char *foreign = foreign_runtime (target);
  load_frames (target, thread, MAX_FRAMES);
  while (first < thread->frames.count
         && module_at (target, frame_address (&thread->frames.items[first]))
                != foreign)
    first++;
  return first;
}

bool
in_foreign_runtime (struct inspect_target *target, struct thread *thread)
{
  return foreign_runtime (target) && !is_idle (thread)
         && foreign_frame (target, thread, 0) < thread->frames.count;
}

/* An address in the innermost body of a construct that the foreign runtime has
   called on THREAD, or 0.  */
static uint64_t
foreign_body (struct inspect_target *target, struct thread *thread)
{
  for (size_t i = 0;
       (i = foreign_frame (target, thread, i + 1)) < thread->frames.count;)
    {
      uint64_t address = frame_address (&thread->frames.items[i - 1]);
      if (module_at (target, address) != foreign_runtime (target)
          && is_users_code (target, address))
        return address;
    }
  return 0;
}

struct two_runtimes
{
  const char *gnu;
  uint64_t body;   /* As from foreign_body, on the first thread with one.  */
  bool takes_gomp; /* The foreign runtime has GCC's entry points too.  */
  bool gnu_loop;   /* libgomp hands out a loop inside that body.  */
};

static bool
is_in_loop_without_team (const struct omp_thread *omp)
{
  return omp && omp->region && !omp->region->info.level
         && omp->region->members.count && omp->region->members.items[0].loop;
}

static void
find_two_runtimes (struct inspect_target *target)
{
  const char *foreign = foreign_runtime (target);
  if (!foreign)
    return;
  struct two_runtimes *facts = NEW (&target->state.arena, struct two_runtimes);
  struct addresses entries = find_symbol (target, "GOMP_barrier");
  for (size_t i = 0; i < entries.count; i++)
    if (module_at (target, entries.items[i]) == foreign)
      facts->takes_gomp = true;
    else if (!facts->gnu)
      facts->gnu = module_at (target, entries.items[i]);
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    facts->gnu = runtime->module;
  if (!facts->gnu)
    return;

  struct finding *finding = add_finding (target, CAUSE_TWO_RUNTIMES);
  finding->facts = facts;
  FOR_EACH (struct thread, thread, target->state.threads)
    if (in_foreign_runtime (target, thread))
      {
        PUSH (&target->state.arena, finding->threads, thread);
        uint64_t body = foreign_body (target, thread);
        facts->body = facts->body ? facts->body : body;
        facts->gnu_loop |= body && is_in_loop_without_team (thread->omp);
      }
  if (facts->body && facts->takes_gomp)
    finding->advice
        = "A call that goes to the other runtime than the one that "
          "started the region sees a team of one thread, and "
          "gives wrong results.  Load only one of them.";
}

static bool
gnu_has_a_team (struct inspect_target *target)
{
  FOR_EACH (struct region, region, target->state.snapshot->regions)
    if (region->info.level)
      return true;
  return false;
}

const char *
say_two_runtimes (struct inspect_target *target, const struct finding *finding)
{
  const struct two_runtimes *facts = finding->facts;
  const char *foreign = file_name (foreign_runtime (target));
  const char *gnu = file_name (facts->gnu);
  const char *text = SAY (target, "two OpenMP runtimes are loaded, %s and %s",
                          foreign, gnu);
  if (facts->body)
    {
      uint64_t start = symbol_start (target, facts->body);
      const struct location *body
          = real_function (target, start ? start : facts->body);
      text = SAY (target, "%s; the region in %s was started by %s", text,
                  format_location (&target->state.arena, body), foreign);
    }
  else if (finding->threads.count)
    text = SAY (target, "%s; %s has %zu thread%s", text, foreign,
                finding->threads.count, plural (finding->threads.count));
  if (facts->gnu_loop)
    return SAY (target,
                "%s, but its loop is served by %s, which sees no team and "
                "gives every thread all iterations",
                text, gnu);
  if (gnu_has_a_team (target))
    return SAY (target, "%s; %s runs the regions below", text, gnu);
  return finding->threads.count
             ? text
             : SAY (target, "%s; no region is under way", text);
}

static bool
is_at_inner_barrier (const struct thread *thread)
{
  return thread->blocked && waits_in_openmp (thread)
         && (thread->omp->wait.kind == gompd_wait_barrier
             || thread->omp->wait.kind == gompd_wait_workshare_barrier);
}

static bool
at_different_lines (const struct omp_thread *a, const struct omp_thread *b)
{
  /* Looking up lines is slow, and the process may be standing still.  */
  if (a->wait.site && a->wait.site == b->wait.site)
    return false;
  const struct location *left = task_call_location (a->task);
  const struct location *right = task_call_location (b->task);
  return left->file && right->file
         && (left->file != right->file || left->line != right->line);
}

/* The runtime lets threads meet at a barrier from different directives, which
   is how a skipped one shows before the region's end.  The optimizer can also
   give one barrier several lines, so this is only a hint.  */
static void
find_different_barriers (struct inspect_target *target)
{
  struct arena *arena = &target->state.arena;
  struct map firsts = { 0 }, reported = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      if (!is_at_inner_barrier (thread))
        continue;
      uint64_t key = (uintptr_t)thread->omp->region;
      struct thread *first = map_get (&firsts, key);
      if (!first)
        map_put (arena, &firsts, key, thread);
      else if (!map_get (&reported, key)
               && at_different_lines (first->omp, thread->omp))
        {
          struct finding *finding
              = add_finding (target, CAUSE_DIFFERENT_BARRIERS);
          PUSH (arena, finding->threads, first);
          PUSH (arena, finding->threads, thread);
          map_put (arena, &reported, key, finding);
        }
    }
}

const char *
say_different_barriers (struct inspect_target *target,
                        const struct finding *finding)
{
  return SAY (target,
              "threads of one team may be at different barriers: %s, and %s",
              where (target, first_root (finding)),
              where (target, finding->threads.items[1]));
}

void
find_warnings (struct inspect_target *target)
{
  find_two_runtimes (target);
  find_different_barriers (target);
}
