/* The one engine behind loops of every index type and schedule, and sections.
   It deals in iterations counted from 0.  */

#ifndef GOMP_LOOP_H
#define GOMP_LOOP_H

#include "base/self.h"
#include "records.h"

#pragma GCC visibility push(hidden)

/* Enter the next workshare, for the loop SPEC.  */
void gomp_begin_loop (struct gomp_member *member,
                      const struct gomp_loop_spec *spec);

/* Make the member's next chunk current.  Return false if there is none.  */
bool gomp_next_chunk (struct gomp_thread *self, struct gomp_member *member);

#pragma GCC visibility pop

/* The program's value for ITERATION of a loop, or of its description.  One
   step past the last might not fit the variable's type; the bound does.  */
#define GOMP_LOOP_VALUE(loop, iteration)                                      \
  ((iteration) == (loop)->count ? (loop)->end                                 \
                                : (loop)->start + (iteration) * (loop)->step)

/* Make up to LENGTH iterations from FIRST the current chunk, if there are any.
 */
INLINE bool
gomp_take_chunk (struct gomp_thread *self, struct gomp_loop *loop,
                 uint64_t first, uint64_t length)
{
  if (first >= loop->count || !length)
    return false;
  loop->first = first;
  loop->last = length < loop->count - first ? first + length : loop->count;
  gomp_count_one (&self->work.chunks);
  return true;
}

/* Take one chunk from the shared counter, which also orders what doacross
   members announce before they ask.  */
INLINE bool
gomp_take_next (struct gomp_thread *self, struct gomp_member *member)
{
  uint64_t chunk = member->loop.chunk;
  return gomp_take_chunk (self, &member->loop,
                          fetch_add (&member->workshare->next, chunk, ACQ_REL),
                          chunk);
}

/* The fast path of gomp_next_chunk, for the plain dynamic schedule.  */
INLINE bool
gomp_next_chunk_quickly (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  if (unlikely (!loop->is_plain || loop->backoff.countdown == 1))
    return gomp_next_chunk (self, member);
  loop->backoff.countdown--;
  return gomp_take_next (self, member);
}

#endif
