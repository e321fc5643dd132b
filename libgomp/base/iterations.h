/* Counting the iterations of a loop, and splitting a count into parts.  */

#ifndef GOMP_ITERATIONS_H
#define GOMP_ITERATIONS_H

#include "records.h"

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

#endif
