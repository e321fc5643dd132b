/* The one engine behind loops of every index type and schedule, and sections.
   It deals in iterations counted from 0.  */

#ifndef GOMP_LOOP_H
#define GOMP_LOOP_H

#include "team/thread.h"

#pragma GCC visibility push(hidden)

/* Enter the next workshare, for the loop SPEC.  */
void gomp_begin_loop (struct gomp_member *member,
                      const struct gomp_loop_spec *spec);

/* Make the member's next chunk current.  Return false if there is none.  */
bool gomp_next_chunk (struct gomp_member *member);

/* ordered.c.  Let later chunks have their turn.  Needs GOMP_ENTER.  */
void gomp_finish_ordered_chunk (struct gomp_thread *self);

/* doacross.c.  Begin the loop over the outermost of DIMENSIONS, and return
   where to store their iteration counts before gomp_measure_doacross.  */
uint64_t *gomp_begin_doacross (struct gomp_thread *self, unsigned dimensions);
void gomp_measure_doacross (struct gomp_loop *loop);
void gomp_end_doacross (struct gomp_thread *self);

/* Tell those who wait that the member is asking for a chunk, and what it got.
 */
void gomp_doacross_asks (struct gomp_loop *loop);
void gomp_doacross_got (struct gomp_loop *loop, bool chunk);

#pragma GCC visibility pop

/* Describe a loop from START towards END, which it is short of if RUNS.  STEP
   is negative, in two's complement, unless UP.  */
INLINE struct gomp_loop_spec
gomp_describe_loop (bool runs, bool up, uint64_t start, uint64_t end,
                    uint64_t step)
{
  uint64_t span = up ? end - start : start - end, stride = up ? step : -step;
  uint64_t count = !runs || !stride ? 0
                   : stride == 1    ? span
                                    : (span - 1) / stride + 1;
  return (struct gomp_loop_spec){
    .start = start, .end = end, .step = step, .count = count
  };
}

INLINE struct gomp_loop_spec
gomp_signed_loop (long start, long end, long step)
{
  return gomp_describe_loop (step > 0 ? start < end : start > end, step > 0,
                             start, end, step);
}

INLINE struct gomp_loop_spec
gomp_unsigned_loop (bool up, uint64_t start, uint64_t end, uint64_t step)
{
  return gomp_describe_loop (up ? start < end : start > end, up, start, end,
                             step);
}

INLINE bool
gomp_same_loop (const struct gomp_loop_spec *a, const struct gomp_loop_spec *b)
{
  return a->start == b->start && a->end == b->end && a->step == b->step
         && a->chunk == b->chunk && a->schedule == b->schedule
         && a->sections == b->sections;
}

/* The program's value for ITERATION of a loop, or of its description.  One
   step past the last might not fit the variable's type; the bound does.  */
#define GOMP_LOOP_VALUE(loop, iteration)                                      \
  ((iteration) == (loop)->count ? (loop)->end                                 \
                                : (loop)->start + (iteration) * (loop)->step)

/* Where part PART starts when COUNT iterations are split evenly into PARTS. */
INLINE uint64_t
gomp_even_split (uint64_t count, uint64_t parts, uint64_t part)
{
  uint64_t longer = count % parts;
  return count / parts * part + (part < longer ? part : longer);
}

/* The part of that split which holds ITERATION.  */
INLINE uint64_t
gomp_even_part (uint64_t count, uint64_t parts, uint64_t iteration)
{
  uint64_t length = count / parts, longer = count % parts;
  return iteration < longer * (length + 1) ? iteration / (length + 1)
                                           : (iteration - longer) / length;
}

/* The fast path of gomp_next_chunk: a chunk from the member's own progress. */
INLINE bool
gomp_next_own_chunk (struct gomp_loop *loop)
{
  if (loop->kind != GOMP_LOOP_STEALING)
    return false;
  /* Relaxed: ranges guard no data.  */
  uint64_t range = fetch_add (&loop->progress->range, 1, RELAXED);
  if (unlikely ((uint32_t)range >= range >> 32))
    return false;
  loop->first = (uint32_t)range * loop->chunk;
  loop->last = loop->first + loop->chunk;
  return true;
}

#endif
