/* What the frames of GCC's own libgomp stand for.  */

#include "inspect/stacks/segments.h"

#include "inspect/stacks/calls.h"
#include "inspect/stacks/fold.h"

/* The routines that run tasks while they wait.  */
static const struct
{
  const char *start;
  gompd_wait_kind_t kind;
} waiting_routines[] = {
  { "GOMP_barrier", gompd_wait_barrier },
  { "GOMP_loop_end", gompd_wait_workshare_barrier },
  { "GOMP_sections_end", gompd_wait_workshare_barrier },
  { "GOMP_single_copy", gompd_wait_copyprivate },
  { "GOMP_taskwait", gompd_wait_taskwait },
  { "GOMP_taskgroup_end", gompd_wait_taskgroup },
};

static gompd_wait_kind_t
wait_in (const char *routine)
{
  for (size_t i = 0; i < LENGTH (waiting_routines); i++)
    if (starts_with (routine, waiting_routines[i].start))
      return waiting_routines[i].kind;
  return gompd_wait_none;
}

/* A debugger lists an inlined function as a frame like its caller's.  */
static bool
is_inlined_in_next (const struct inspect_frame *frame)
{
  return frame[0].pc == frame[1].pc && frame[0].sp == frame[1].sp;
}

static bool
runs_body (struct inspect_target *target, const struct inspect_frame *frame)
{
  return !(frame->flags & INSPECT_FRAME_EXACT)
         && is_indirect_call (target, frame->pc);
}

/* The routines of GCC before 4.9 return once the team has started.  */
static bool
runs_region (const char *routine)
{
  return starts_with (routine, "GOMP_parallel") && !strstr (routine, "_start");
}

/* The entry of the body that FRAME is in, or 0.  */
static uint64_t
body_of (struct inspect_target *target, const struct inspect_frame *frame)
{
  const char *symbol = elf_symbol_at (target, frame_address (frame));
  return symbol && strstr (symbol, "._omp_fn.") && !strstr (symbol, ".cold")
             ? symbol_start (target, frame_address (frame))
             : 0;
}

/* Fill in how SEGMENT was entered, from CALLER if that is the program's.  */
static void
find_entry (struct inspect_target *target, struct segment *segment,
            const struct inspect_frame *outermost,
            const struct inspect_frame *caller)
{
  const char *called = caller ? called_routine (target, caller->pc) : NULL;
  if (called
      && (starts_with (called, "GOMP_") || starts_with (called, "omp_")))
    {
      segment->routine = called;
      segment->site = caller->pc;
    }
  else if (!segment->is_root)
    segment->routine = elf_symbol_at (target, frame_address (outermost));
}

/* Give SEGMENT its kind and add it.  IS_CLOSING says that it is known to wait
   in a closing barrier.  */
static void
classify (struct inspect_target *target, struct segments *segments,
          const struct inspect_frame *frames, struct segment segment,
          bool is_closing)
{
  size_t outermost = segment.end - 1;
  while (outermost > segment.first
         && is_inlined_in_next (&frames[outermost - 1]))
    outermost--;
  if (segment.runs_body && segment.first)
    segment.function = body_of (target, &frames[segment.first - 1]);

  if (segment.is_root || is_closing || runs_region (segment.routine))
    {
      segment.kind = SEGMENT_PARALLEL;
      /* It is the closing barrier that runs this body.  */
      if (segment.runs_body && outermost > segment.first)
        {
          PUSH (&target->scratch, *segments,
                (struct segment){ .first = segment.first,
                                  .end = outermost,
                                  .kind = SEGMENT_TASK,
                                  .runs_body = true,
                                  .wait = gompd_wait_closing_barrier,
                                  .function = segment.function });
          segment.first = outermost;
          segment.runs_body = false;
          segment.function = 0;
        }
      if (!segment.function && segment.site)
        segment.function = body_argument (target, segment.site);
    }
  else if (segment.runs_body)
    segment.kind = starts_with (segment.routine, "GOMP_teams") ? SEGMENT_TEAMS
                   : starts_with (segment.routine, "GOMP_target")
                       ? SEGMENT_TARGET
                       : SEGMENT_TASK;
  if (segment.kind == SEGMENT_TASK)
    segment.wait = wait_in (segment.routine);
  PUSH (&target->scratch, *segments, segment);
}

size_t
add_segments (struct segments *segments, struct runtime *runtime,
              const struct omp_thread *omp, const struct inspect_frame *frames,
              size_t count, size_t first)
{
  struct inspect_target *target = runtime->target;
  for (bool more = true; more;)
    {
      struct segment segment
          = { .first = first,
              .end = first + 1,
              .runs_body = runs_body (target, &frames[first]) };
      while ((more = segment.end < count
                     && is_runtime_code (runtime,
                                         frame_address (&frames[segment.end])))
             && (is_inlined_in_next (&frames[segment.end - 1])
                 || !runs_body (target, &frames[segment.end])))
        segment.end++;

      const struct inspect_frame *caller
          = !more && segment.end < count ? &frames[segment.end] : NULL;
      /* The C library's frames at the end of a stack may have been left out.
       */
      segment.is_root
          = !more && omp && omp->info.is_worker
            && (!caller
                || (!(caller->flags & INSPECT_FRAME_SIGNAL)
                    && is_system_code (target, frame_address (caller))));
      find_entry (target, &segment, &frames[segment.end - 1], caller);
      bool is_innermost = !segments->count && !segment.runs_body;
      classify (target, segments, frames, segment,
                is_innermost && omp
                    && omp->wait.kind == gompd_wait_closing_barrier);
      first = segment.end;
    }
  return first;
}
