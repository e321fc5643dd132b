/* The ordered construct.  The turn passes from chunk to chunk, and only when a
   chunk ends, as on libgomp: some programs run several ordered regions in one
   iteration, though OpenMP forbids it.  */

#include "loop/ordered.h"
#include "base/error.h"
#include "base/self.h"
#include "debug/events.h"
#include "sync/event-count.h"
#include "team/thread.h"

enum
{
  WAKE_BITS = 5
};

/* These two let passing the turn wake few but the thread that gets it.  */

static uint32_t
wake_mask_of_turn (uint64_t turn)
{
  return 1u << gomp_hash (turn, WAKE_BITS);
}

/* A large team borrows its members' event counts, which are idle now.  */
static struct gomp_event_count *
wakeups_of_turn (const struct gomp_member *member, uint64_t turn)
{
  const struct gomp_team *team = member->team;
  return likely (team->size <= 1u << WAKE_BITS)
             ? &member->workshare->wakeups
             : &team->members[gomp_hash (turn, 24) % team->size]->wakeups;
}

static void
await_turn (struct gomp_task *task)
{
  const struct gomp_member *member = task->member;
  struct gomp_workshare *workshare = member->workshare;
  uint64_t turn = member->loop.first;

  /* Acquire: pairs with pass_turn.  */
  if (load_acquire (&workshare->turn) == turn)
    return;
  if (member->team->forked)
    gomp_fatal_in_child ("an ordered construct");
  struct gomp_waiter waiter = { .wakeups = wakeups_of_turn (member, turn),
                                .wake_mask = wake_mask_of_turn (turn) };
  gomp_begin_wait (task, GOMP_WAIT_ORDERED, workshare);
  while (load_acquire (&workshare->turn) != turn)
    gomp_idle (&waiter);
  gomp_end_wait (task);
}

static void
pass_turn (struct gomp_member *member)
{
  struct gomp_workshare *workshare = member->workshare;
  store_seq_cst (&workshare->turn, member->loop.last);
  member->loop.holds_turn = false;
  gomp_notify (wakeups_of_turn (member, member->loop.last),
               wake_mask_of_turn (member->loop.last));
}

void
gomp_finish_ordered_chunk (struct gomp_thread *self)
{
  if (self->task->member->loop.holds_turn)
    {
      await_turn (self->task);
      pass_turn (self->task->member);
    }
}

EXPORT void
GOMP_ordered_start (void)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  if (self->task->member->loop.holds_turn)
    await_turn (self->task);
  gomp_on_ordered_begin (self->task->member);
}

EXPORT void
GOMP_ordered_end (void)
{
  gomp_on_ordered_end ();
}
