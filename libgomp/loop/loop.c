/* Handing out the chunks of a loop.

   A dynamic loop that need not be monotonic is a stealing loop: a member moves
   many chunks at once from the shared counter to its own progress, and takes
   them from there.  When the counter is spent, it steals half of another's
   progress. */

#include "loop/loop.h"
#include "team/workshare.h"

enum
{
  /* Below this many chunks a member, the shared counter alone is faster.  */
  STEALING_CHUNKS = 16,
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
  unsigned schedule = spec->schedule, size = member->team->size;
  unsigned kind = schedule & ~GOMP_SCHEDULE_MONOTONIC;
  uint64_t chunk = spec->chunk;

  if (kind == GOMP_SCHEDULE_RUNTIME)
    {
      schedule |= member->task.icvs.run_sched;
      int32_t given = member->task.icvs.run_sched_chunk;
      chunk = given > 0 ? given : 0;
    }
  if (size > 1 && !spec->sections
      && (kind == GOMP_SCHEDULE_RUNTIME || kind == GOMP_SCHEDULE_DYNAMIC))
    agree (member->workshare, &schedule, &chunk);
  kind = schedule & ~GOMP_SCHEDULE_MONOTONIC;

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
  if (size == 1)
    return GOMP_LOOP_STATIC;
  if (schedule & GOMP_SCHEDULE_MONOTONIC || spec->ordered || spec->doacross
      || !spec->count)
    return GOMP_LOOP_DYNAMIC;

  loop->chunks = (spec->count - 1) / loop->chunk;
  if (loop->chunks < (uint64_t)STEALING_CHUNKS * size
      || loop->chunks > INT32_MAX)
    return GOMP_LOOP_DYNAMIC;
  loop->progress = &gomp_team_progress (member)[member->num];
  return GOMP_LOOP_STEALING;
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
  loop->exhausted = loop->one_turn_each = false;
  loop->first = loop->last = loop->round = loop->turns_left = 0;

  enum gomp_loop_kind kind = choose_kind (member, spec);
  /* Each member overshoots the counter by up to a chunk.  */
  uint64_t reach;
  loop->near_overflow
      = __builtin_mul_overflow (loop->chunk, member->team->size + 1, &reach)
        || __builtin_add_overflow (reach, loop->count, &reach);
  in_program_order ();
  loop->kind = kind;
}

/* Make up to LENGTH iterations from FIRST the current chunk.  */
static bool
take (struct gomp_loop *loop, uint64_t first, uint64_t length)
{
  if (first >= loop->count || !length)
    return false;
  loop->first = first;
  loop->last = length < loop->count - first ? first + length : loop->count;
  return true;
}

static bool
next_static (struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  uint64_t size = member->team->size, round = loop->round++, first;
  if (loop->chunk)
    return !__builtin_mul_overflow (round * size + member->num, loop->chunk,
                                    &first)
           && take (loop, first, loop->chunk);
  if (round)
    return false;
  first = gomp_even_split (loop->count, size, member->num);
  return take (loop, first,
               gomp_even_split (loop->count, size, member->num + 1) - first);
}

/* Take from the shared counter one of SHARES parts of what is left below
   TOTAL, and at least LEAST.  Return how much, and in *FIRST from where.  The
   counter orders what doacross members announce before they ask.  */
static uint64_t
take_share (struct gomp_member *member, uint64_t total, uint64_t shares,
            uint64_t least, uint64_t *first)
{
  uint64_t length;
  /* A wrong guess fetches the line once, where a load would do so twice.  */
  *first = member->loop.round;
  do
    {
      if (*first >= total)
        {
          length = 0;
          break;
        }
      uint64_t left = total - *first;
      length = (left - 1) / shares + 1;
      if (length < least)
        length = least < left ? least : left;
    }
  while (!compare_exchange (&member->workshare->next, first, *first + length,
                            ACQ_REL));
  member->loop.round = *first + length;
  return length;
}

/* Take the upper half of LANE's chunks.  Return how many, and in *FIRST from
   where.  */
static uint64_t
steal_half (struct gomp_doacross_progress *progress, uint64_t *first)
{
  uint64_t range = load_relaxed (&progress->range), low, high;
  do
    {
      low = (uint32_t)range;
      high = range >> 32;
      if (low >= high)
        return 0;
      *first = low + (high - low) / 2;
    }
  while (!compare_exchange (&progress->range, &range, *first << 32 | low,
                            RELAXED));
  return high - *first;
}

/* The member's own progress is empty.  */
static bool
next_stealing (struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  struct gomp_workshare *workshare = member->workshare;
  uint32_t size = member->team->size;
  if (loop->exhausted)
    return false;

  uint64_t first,
      count = take_share (member, loop->chunks, 2 * (uint64_t)size, 4, &first);
  for (uint32_t i = 1; !count && i < size; i++)
    count
        = steal_half (&workshare->progress[(member->num + i) % size], &first);
  if (count)
    {
      store_relaxed (&loop->progress->range,
                     (first + count) << 32 | (first + 1));
      return take (loop, first * loop->chunk, loop->chunk);
    }

  /* Compiled code takes the thread whose variable ends at the bound for the
     one with the last iteration, so nothing may follow the final chunk.  */
  loop->exhausted = true;
  return !exchange (&workshare->final_taken, true, RELAXED)
         && take (loop, loop->chunks * loop->chunk, loop->chunk);
}

INLINE bool
next_of_kind (struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  gomp_u64 *counter = &member->workshare->next;
  uint64_t first, shares = UINT64_MAX;

  switch (loop->kind)
    {
    case GOMP_LOOP_STATIC:
      return next_static (member);
    case GOMP_LOOP_STEALING:
      return next_stealing (member);
    case GOMP_LOOP_GUIDED:
      shares = member->team->size;
      break;
    default:
      if (likely (!loop->near_overflow))
        return take (loop, fetch_add (counter, loop->chunk, ACQ_REL),
                     loop->chunk);
    }
  uint64_t length
      = take_share (member, loop->count, shares, loop->chunk, &first);
  return take (loop, first, length);
}

bool
gomp_next_chunk (struct gomp_member *member)
{
  struct gomp_loop *loop = &member->loop;
  if (unlikely (loop->doacross))
    gomp_doacross_asks (loop);
  bool found = next_of_kind (member);
  if (unlikely (loop->doacross))
    gomp_doacross_got (loop, found);
  else if (loop->ordered && found)
    loop->turns_left
        = loop->one_turn_each ? loop->last - loop->first : UINT64_MAX;
  return found;
}
