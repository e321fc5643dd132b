/* Handing out the chunks of a loop.

   Every schedule but static takes them in order from one counter, as libgomp
   does, even where the loop need not be monotonic.  Programs rely on that: a
   search skips what comes after its best match, and a thread that keeps the
   first of several equal values expects its own iterations to rise.  */

#include "loop/loop.h"
#include "base/iterations.h"
#include "loop/doacross.h"
#include "sync/backoff.h"
#include "team/workshare.h"

enum
{
  CHUNKS_PER_MEASUREMENT = 256,
  AGREED_CHUNK_BITS = 56
};

/* Members could differ in run-sched-var, or in the value of a chunk size, and
   would then hand out iterations twice.  The first one decides.  */
static void
agree (struct gomp_workshare *workshare, unsigned *schedule, uint64_t *chunk)
{
  uint64_t mask = (UINT64_C (1) << AGREED_CHUNK_BITS) - 1, first = 0;
  uint64_t mine = (uint64_t)*schedule << AGREED_CHUNK_BITS
                  | (*chunk < mask ? *chunk : mask);
  if (!compare_exchange (&workshare->schedule, &first, mine, RELAXED)
      && first != mine)
    {
      *schedule = first >> AGREED_CHUNK_BITS;
      *chunk = first & mask;
    }
}

static enum gomp_loop_kind
choose_kind (struct gomp_member *member, const struct gomp_loop_spec *spec)
{
  struct gomp_loop *loop = &member->loop;
  unsigned kind = spec->schedule, size = member->team->size;
  uint64_t chunk = spec->chunk;

  if (kind == GOMP_SCHEDULE_RUNTIME)
    {
      kind = member->task.icvs.run_sched & ~GOMP_SCHEDULE_MONOTONIC;
      int32_t given = member->task.icvs.run_sched_chunk;
      chunk = given > 0 ? given : 0;
    }
  if (size > 1 && !spec->sections
      && (spec->schedule == GOMP_SCHEDULE_RUNTIME
          || kind == GOMP_SCHEDULE_DYNAMIC))
    agree (member->workshare, &kind, &chunk);

  loop->chunk = chunk < spec->count ? chunk : spec->count;
  if (kind == GOMP_SCHEDULE_AUTO)
    loop->chunk = 0;
  if (kind == GOMP_SCHEDULE_AUTO || kind == GOMP_SCHEDULE_STATIC)
    return GOMP_LOOP_STATIC;
  loop->chunk += !loop->chunk;
  if (spec->sections)
    return GOMP_LOOP_SECTIONS;
  if (kind == GOMP_SCHEDULE_GUIDED)
    return GOMP_LOOP_GUIDED;
  return size == 1 ? GOMP_LOOP_STATIC : GOMP_LOOP_DYNAMIC;
}

void
gomp_begin_loop (struct gomp_member *member, const struct gomp_loop_spec *spec)
{
  struct gomp_loop *loop = &member->loop;
  loop->kind = GOMP_LOOP_NONE;
  in_program_order ();
  gomp_enter_workshare (member);
  loop->start = spec->start;
  loop->step = spec->step;
  loop->end = spec->end;
  loop->count = spec->count;
  loop->ordered = spec->ordered;
  loop->doacross = spec->doacross;
  loop->holds_turn = false;
  loop->first = loop->last = loop->round = 0;
  gomp_reset_backoff (&loop->backoff, CHUNKS_PER_MEASUREMENT);

  enum gomp_loop_kind kind = choose_kind (member, spec);
  /* Each member overshoots the counter by up to a chunk.  */
  uint64_t reach;
  loop->near_overflow
      = __builtin_mul_overflow (loop->chunk, member->team->size + 1, &reach)
        || __builtin_add_overflow (reach, loop->count, &reach);
  loop->is_plain = kind == GOMP_LOOP_DYNAMIC && !loop->near_overflow
                   && !loop->ordered && !loop->doacross;
  in_program_order ();
  loop->kind = kind;
}

static bool
next_static (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  uint64_t size = member->team->size, round = loop->round++, first;
  if (loop->chunk)
    return !__builtin_mul_overflow (round * size + member->num, loop->chunk,
                                    &first)
           && gomp_take_chunk (self, loop, first, loop->chunk);
  if (round)
    return false;
  first = gomp_even_split (loop->count, size, member->num);
  return gomp_take_chunk (self, loop, first,
                          gomp_even_split (loop->count, size, member->num + 1)
                              - first);
}

/* Take from the shared counter one of SHARES parts of what is left, and at
   least a chunk.  Unlike gomp_take_next, this never overshoots the end.  */
static bool
next_share (struct gomp_thread *self, struct gomp_member *member,
            uint64_t shares)
{
  struct gomp_loop *loop = &member->loop;
  /* A wrong guess fetches the line once, where a load would do so twice.  */
  uint64_t first = loop->round, length;
  do
    {
      if (first >= loop->count)
        return false;
      uint64_t left = loop->count - first;
      length = (left - 1) / shares + 1;
      if (length < loop->chunk)
        length = loop->chunk < left ? loop->chunk : left;
    }
  while (!compare_exchange (&member->workshare->next, &first, first + length,
                            ACQ_REL));
  loop->round = first + length;
  return gomp_take_chunk (self, loop, first, length);
}

INLINE bool
next_of_kind (struct gomp_thread *self, struct gomp_member *member)
{
  const struct gomp_loop *loop = &member->loop;
  if (loop->kind == GOMP_LOOP_STATIC)
    return next_static (self, member);
  if (loop->kind == GOMP_LOOP_GUIDED)
    return next_share (self, member, member->team->size);
  return likely (!loop->near_overflow) ? gomp_take_next (self, member)
                                       : next_share (self, member, UINT64_MAX);
}

static void
back_off (const struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_work_meter meter = { .counter = &member->workshare->next,
                                   .unit = member->loop.chunk,
                                   .own = self->work.chunks,
                                   .counts_own = true };
  while (gomp_back_off (&member->loop.backoff, &meter))
    ;
}

bool
gomp_next_chunk (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  if (unlikely (loop->kind == GOMP_LOOP_NONE))
    gomp_begin_loop (member, &member->team->first_loop);
  if (loop->kind == GOMP_LOOP_DYNAMIC && gomp_backoff_due (&loop->backoff))
    back_off (self, member);

  if (unlikely (loop->doacross))
    gomp_doacross_asks (loop);
  bool found = next_of_kind (self, member);
  if (unlikely (loop->doacross))
    gomp_doacross_got (loop, found);
  loop->holds_turn = found && loop->ordered;
  return found;
}
