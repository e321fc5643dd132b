/* Doacross loops.  The iterations of the whole nest are numbered in order.  A
   member runs its own in that order, so one number tells how far it is, and
   memory does not grow with the loop.  */

#include <stdarg.h>

#include "loop/doacross.h"
#include "base/error.h"
#include "base/iterations.h"
#include "base/self.h"
#include "debug/events.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "team/pool.h"
#include "team/workshare.h"

uint64_t *
gomp_begin_doacross (struct gomp_thread *self, unsigned dimensions)
{
  struct gomp_member *member = self->task->member;
  struct gomp_loop *loop = &member->loop;
  loop->progress = &gomp_team_progress (member)[member->num];
  store_relaxed (&member->workshare->progress_used, true);
  loop->passed_from = loop->passed_to = 0;
  loop->dimensions = dimensions;
  loop->counts = gomp_block_take (self, dimensions * sizeof *loop->counts);
  return loop->counts;
}

void
gomp_measure_doacross (struct gomp_loop *loop)
{
  loop->inner_count = 1;
  for (unsigned i = 1; i < loop->dimensions; i++)
    loop->inner_count *= loop->counts[i];
}

void
gomp_end_doacross (struct gomp_thread *self)
{
  struct gomp_loop *loop = &self->task->member->loop;
  loop->doacross = false;
  gomp_block_give (self, loop->counts,
                   loop->dimensions * sizeof *loop->counts);
}

INLINE void
post (struct gomp_doacross_progress *progress, uint64_t posted)
{
  /* Release: publishes the iterations' work.  */
  store_release (&progress->posted, posted);
  gomp_notify (&progress->wakeups, GOMP_WAKE_ALL);
}

/* Whoever gets a later chunk sees this, through the loop's counter.  */
void
gomp_doacross_asks (struct gomp_loop *loop)
{
  if (loop->kind != GOMP_LOOP_STATIC)
    store_relaxed (&loop->progress->limit, UINT64_MAX);
}

void
gomp_doacross_got (struct gomp_loop *loop, bool chunk)
{
  if (chunk)
    store_release (&loop->progress->limit, loop->last * loop->inner_count);
  post (loop->progress, chunk ? loop->first * loop->inner_count : UINT64_MAX);
}

/* Up to where, from ITERATION on, the member of PROGRESS has nothing to post.
 */
static uint64_t
passed_by (const struct gomp_doacross_progress *progress, uint64_t iteration,
           bool owns_it)
{
  /* Acquire: pairs with post.  */
  uint64_t posted = load_acquire (&progress->posted);
  if (posted <= iteration && !owns_it
      && load_acquire (&progress->limit) <= iteration)
    return UINT64_MAX;
  return posted;
}

/* Wait until member NUM is past ITERATION, and return up to where it is.  */
static uint64_t
await_member (struct gomp_task *task, uint32_t num, uint64_t iteration)
{
  struct gomp_member *member = task->member;
  struct gomp_doacross_progress *progress = &member->workshare->progress[num];
  bool owns_it = member->loop.kind == GOMP_LOOP_STATIC;
  uint64_t passed = passed_by (progress, iteration, owns_it);
  if (passed > iteration)
    return passed;
  if (member->team->forked)
    gomp_fatal_in_child ("an ordered construct");

  struct gomp_waiter waiter = { .wakeups = &progress->wakeups,
                                .wake_mask = GOMP_WAKE_ALL,
                                .unfenced = true };
  member->loop.awaited = iteration;
  member->loop.awaited_member = num;
  gomp_begin_wait (task, GOMP_WAIT_DOACROSS, member->workshare);
  /* Close behind it, each of its posts would cost us both a cache miss.  In a
     long row it is better to fall back.  */
  unsigned polls = member->loop.inner_count >= 256 ? 32 : 1;
  do
    gomp_idle_for (&waiter, polls);
  while ((passed = passed_by (progress, iteration, owns_it)) <= iteration);
  gomp_end_wait (task);
  return passed;
}

/* The member that a static schedule gives OUTER, and in *END where that chunk
   ends.  */
static uint32_t
static_owner (const struct gomp_member *member, uint64_t outer, uint64_t *end)
{
  const struct gomp_loop *loop = &member->loop;
  uint64_t size = member->team->size;
  if (loop->chunk)
    {
      *end = (outer / loop->chunk + 1) * loop->chunk;
      return outer / loop->chunk % size;
    }
  uint64_t owner = gomp_even_part (loop->count, size, outer);
  *end = gomp_even_split (loop->count, size, owner + 1);
  return owner;
}

static NOINLINE void
await_iteration (struct gomp_task *task, uint64_t outer, uint64_t iteration)
{
  struct gomp_member *member = task->member;
  struct gomp_loop *loop = &member->loop;
  uint32_t first = 0, last = member->team->size;
  uint64_t end = loop->first;
  if (loop->kind == GOMP_LOOP_STATIC)
    {
      first = static_owner (member, outer, &end);
      last = first + 1;
    }

  end *= loop->inner_count;
  for (uint32_t num = first; num < last; num++)
    if (num != member->num)
      {
        uint64_t passed = await_member (task, num, iteration);
        end = passed < end ? passed : end;
      }
  loop->passed_from = iteration;
  loop->passed_to = end;
}

#define DEFINE_DOACROSS(prefix, type)                                         \
  EXPORT void prefix##_post (const type *indices)                             \
  {                                                                           \
    const struct gomp_loop *loop = &gomp_self_if_any ()->task->member->loop;  \
    uint64_t iteration = indices[0];                                          \
    for (unsigned i = 1; i < loop->dimensions; i++)                           \
      iteration = iteration * loop->counts[i] + indices[i];                   \
    gomp_on_doacross_post (iteration);                                        \
    post (loop->progress, iteration + 1);                                     \
  }                                                                           \
                                                                              \
  EXPORT void prefix##_wait (type outer, ...)                                 \
  {                                                                           \
    struct gomp_thread *self = gomp_self_if_any ();                           \
    const struct gomp_loop *loop = &self->task->member->loop;                 \
    if ((uint64_t)outer >= loop->first)                                       \
      return;                                                                 \
                                                                              \
    va_list indices;                                                          \
    va_start (indices, outer);                                                \
    uint64_t iteration = outer;                                               \
    for (unsigned i = 1; i < loop->dimensions; i++)                           \
      iteration = iteration * loop->counts[i] + va_arg (indices, type);       \
    va_end (indices);                                                         \
    if (iteration < loop->passed_from || iteration >= loop->passed_to)        \
      {                                                                       \
        GOMP_ENTER (self);                                                    \
        await_iteration (self->task, outer, iteration);                       \
      }                                                                       \
    gomp_on_doacross_passed (self->task->member, iteration);                  \
  }

DEFINE_DOACROSS (GOMP_doacross, long)
DEFINE_DOACROSS (GOMP_doacross_ull, unsigned long long)
