/* Which thread is preferred for a piece of work, and how long others wait.  */

#include "debug/tsan/spread.h"
#include "sync/futex.h"
#include "sync/spin.h"

enum
{
  /* Long enough for a thread to get a CPU on a busy machine.  */
  DEADLINE_MS = 100,
  EARLY_MS = DEADLINE_MS / 10,
  NAP_NS = 30000,

  /* A construct's first few hundred pieces of work show most of its races.  So
     each has an allowance, which lasts for that many, or for as long as its
     team takes to lose WAITING_NS.  It fills up again in REFILL_NS, which
     bounds the lasting cost at 2%.  */
  PIECES = 256,
  WAITING_NS = 200000000,
  SITE_BITS = 12,

  NOBODY = -1
};

#define REFILL_NS (UINT64_C (50) * WAITING_NS)

/* For each site, by its hash, when its allowance will be full again.  Threads
   may overwrite each other's charges, which only makes it last longer.  */
static gomp_u64 full_at[1 << SITE_BITS];

static gomp_u64 *
allowance_of (const void *site)
{
  return &full_at[gomp_hash ((uintptr_t)site, SITE_BITS)];
}

bool
gomp_may_spread (const void *site, unsigned times)
{
  uint64_t now = gomp_now (), full = load_relaxed (allowance_of (site));
  full = (full > now ? full : now) + REFILL_NS / times;
  if (full > now + REFILL_NS)
    return false;
  store_relaxed (allowance_of (site), full);
  return true;
}

/* Let a moment pass, at the cost of SITE.  */
static void
stand_back (const struct gomp_member *member, const void *site)
{
  uint32_t never = 0;
  uint64_t start = gomp_now ();
  gomp_futex_wait (&never, 0, GOMP_WAKE_ALL, start + NAP_NS);
  uint64_t lost = (gomp_now () - start) / load_relaxed (&member->team->size);
  fetch_add (allowance_of (site), lost * (REFILL_NS / WAITING_NS), RELAXED);
}

static uint32_t
now_in_ms (void)
{
  return gomp_now () / 1000000;
}

static bool
is_overdue (uint32_t since)
{
  return now_in_ms () - since > DEADLINE_MS;
}

static bool
has_company (const struct gomp_member *member)
{
  return member->team->size > 1 && !member->team->forked;
}

/* Tasks go to the members in turn, but for their creator, which would miss the
   races with its own later code.  In a team of two, all siblings would then
   meet on one thread, so there the creator gets every second one.  */

static __thread const struct gomp_task *last_parent;

static uint32_t
choose_member (const struct gomp_task *task)
{
  static uint32_t turn;
  uint32_t creator = task->member->num, size = task->member->team->size;
  if (size == 2)
    {
      bool own = task->parent == last_parent;
      last_parent = own ? NULL : task->parent;
      return own ? creator : 1 - creator;
    }
  uint32_t num;
  do
    num = fetch_add (&turn, 1, RELAXED) % size;
  while (num == creator);
  return num;
}

/* A priority asks for an order, which we would upset.  */
void
gomp_place_task (struct gomp_task *task)
{
  bool placed = has_company (task->member)
                && !(task->extra && task->extra->priority)
                && gomp_may_spread (task->site, PIECES);
  task->preferred = placed ? (int32_t)choose_member (task) : NOBODY;
}

void
gomp_forget_placed_tasks (void)
{
  last_parent = NULL;
}

void
gomp_start_task_deadline (struct gomp_task *task)
{
  if (task->preferred != NOBODY)
    task->queued_at = now_in_ms ();
}

static const struct gomp_task *
current_task_of (const struct gomp_member *member)
{
  const struct gomp_thread *thread = load_relaxed (&member->thread);
  return thread ? load_relaxed (&thread->task) : NULL;
}

/* A member that waits for certain tasks runs no others.  */
static bool
may_come_for (const struct gomp_member *member, const struct gomp_task *task)
{
  const struct gomp_task *current = current_task_of (member);
  if (!current)
    return false;
  uint8_t wait = load_relaxed (&current->wait);
  return wait < GOMP_WAIT_TASKWAIT || wait > GOMP_WAIT_EVENT
         || current == task->parent;
}

/* A parent that waits for its children takes the newest first, and its partner
   the oldest.  Each could end up waiting for the other to take one.  */
static bool
would_stall (const struct gomp_member *member, const struct gomp_task *task)
{
  const struct gomp_deque *deque = &member->deque;
  const struct gomp_task *current = current_task_of (member);
  return member->team->size == 2 && current && current == task->parent
         && current->wait >= GOMP_WAIT_TASKWAIT
         && deque->bottom - load_relaxed (&deque->top) > 1;
}

static bool
is_for_another (const struct gomp_member *member, const struct gomp_task *task)
{
  /* A task whose event was fulfilled has nothing left to run.  */
  return task->status == GOMP_TASK_QUEUED && task->preferred != NOBODY
         && task->preferred != (int32_t)member->num
         && may_come_for (member->team->members[task->preferred], task)
         && !would_stall (member, task) && !is_overdue (task->queued_at);
}

/* The order in which a thread takes tasks decides whether some programs end;
   see task/scheduler.h.  So it passes over one only if it is at a barrier, and
   the member that the task is for is there too, and free to take it.  */

struct left_task
{
  const void *site; /* Or null, if the look has left none.  */
  bool comes_first;
};

static __thread struct left_task left;

void
gomp_begin_look (void)
{
  left = (struct left_task){ NULL, false };
}

bool
gomp_leaves_task (const struct gomp_member *member,
                  const struct gomp_task *task, bool at_barrier)
{
  /* A barrier tries only the first task of each queue.  */
  if (!is_for_another (member, task))
    return !at_barrier && left.site;
  const struct gomp_task *other
      = current_task_of (member->team->members[task->preferred]);
  left.site = task->site;
  left.comes_first |= !at_barrier || !other
                      || !gomp_is_barrier_wait (load_relaxed (&other->wait));
  return true;
}

bool
gomp_left_task_comes_first (void)
{
  return left.comes_first;
}

bool
gomp_await_left_task (const struct gomp_member *member)
{
  if (left.site)
    stand_back (member, left.site);
  return left.site;
}

/* Whether another member has yet to reach MEMBER's single.  */
static bool
is_early (const struct gomp_member *member)
{
  const struct gomp_team *team = member->team;
  for (uint32_t i = 0; i < team->size; i++)
    {
      const struct gomp_member *other = team->members[i];
      if (load_relaxed (&other->task.generation) != member->task.generation
          || load_relaxed (&other->singles) < member->singles)
        return true;
    }
  return false;
}

/* The singles of a region go to the members in turn.  The first goes to one
   that has neither the start nor the end of a static loop, if there is such a
   one, and never to the primary, which runs masked constructs.

   That member lets the others finish the code before.  ThreadSanitizer keeps
   few accesses to each word, and a loop's could displace the single's.  */
void
gomp_spread_single (const struct gomp_member *member, const void *site)
{
  const struct gomp_team *team = member->team;
  uint32_t turn = member->singles - 1, size = team->size;
  if (!has_company (member) || load_relaxed (&team->singles) != turn
      || !gomp_may_spread (site, PIECES * size))
    return;
  bool chosen = member->num == ((size < 6 ? 1 : size / 3) + turn) % size;
  uint32_t since = now_in_ms ();
  while (load_relaxed (&team->singles) == turn
         && !load_relaxed (&team->cancelled)
         && (chosen ? is_early (member) && now_in_ms () - since < EARLY_MS
                    : !is_overdue (since)))
    stand_back (member, site);
}

/* Whether the others have yet to take a chunk each, after MEMBER's last.  */
static bool
is_ahead (const struct gomp_member *member)
{
  const struct gomp_loop *loop = &member->loop;
  uint64_t next = load_relaxed (&member->workshare->next);
  return next < loop->count
         && (next - loop->last) / loop->chunk < member->team->size - 1;
}

void
gomp_spread_chunk (const struct gomp_member *member, const void *site)
{
  const struct gomp_loop *loop = &member->loop;
  if (loop->kind == GOMP_LOOP_NONE || loop->kind == GOMP_LOOP_STATIC
      || !loop->last || !has_company (member) || !is_ahead (member)
      || !gomp_may_spread (site, PIECES))
    return;
  uint32_t since = now_in_ms ();
  while (is_ahead (member) && !is_overdue (since))
    stand_back (member, site);
}
