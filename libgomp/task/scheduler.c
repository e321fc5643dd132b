/* Finding a task to run while waiting.  */

#include "task/scheduler.h"
#include "debug/tsan/spread.h"
#include "sync/backoff.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "task/deque.h"
#include "task/execute.h"
#include "task/shared-queue.h"
#include "team/pool.h"

enum
{
  /* How many deques an idle thread tries between tests of its condition, and
     how many before it yields the CPU.  It tries every deque only before it
     sleeps.  */
  VICTIMS_PER_LOOK = 4,
  VICTIMS_PER_YIELD = 64,
  /* How many tasks of a queue it considers at first.  That doubles with each
     look in vain.  */
  FIRST_DEPTH = 4,
  /* Looking at a deque slows its owner.  So the looks get rarer, up to one in
     this many polls, and rarer still for each task that was rejected.  */
  MAX_LOOK_INTERVAL = 32,
  POLLS_PER_REJECTION = 32,
  /* Another thread may take the oldest task just before we do.  */
  TRIES_FOR_OLDEST = 8,
  STEALS_PER_MEASUREMENT = 8
};

struct search
{
  const struct gomp_wait_rule *rule;
  void *object;
  struct gomp_member *member;
  gomp_task_filter *filter; /* The rule's PREFERS or MAY_RUN.  */

  uint32_t victims, depth; /* How far the next look goes.  */
  uint32_t rejected;       /* In the last look.  */
  uint32_t misses;         /* Looks in vain, in a row.  */
  uint32_t until_look;     /* In polls.  */

  /* By gomp_task_clock: no other member has a task older than HORIZON, and our
     own oldest is from OWN_STAMP.  */
  uint64_t horizon, own_stamp;

  struct gomp_member *victim, *last_victim; /* Of this look, and before.  */
  struct gomp_backoff backoff;
};

INLINE bool
is_barrier (const struct search *search)
{
  return !search->rule->may_run;
}

/* A member that is late to see its barrier open must not take a task that was
   made after that: it might not even belong to the region.  Any other wait may
   finish a task whose event was fulfilled, which runs none of the program.  */
INLINE bool
may_take (const struct search *search, const struct gomp_task *task)
{
  if (is_barrier (search))
    return !search->rule->is_over (search->object);
  return task->status == GOMP_TASK_FINISHED
         || search->filter (task, search->object);
}

static bool
is_eligible (const struct gomp_task *task, void *argument)
{
  const struct search *search = argument;
  return may_take (search, task)
         && !(GOMP_TSAN
              && gomp_leaves_task (search->member, task, is_barrier (search)));
}

/* Whether this look has left a task that must start before any other.  */
INLINE bool
is_held_up (void)
{
  return GOMP_TSAN && gomp_left_task_comes_first ();
}

static bool
is_older (const struct gomp_task *task, void *argument)
{
  const struct search *search = argument;
  return task->stamp < search->own_stamp && is_eligible (task, argument);
}

/* A barrier takes the oldest task.  So does any other wait from another
   member's deque, since that tends to be the largest.  From a queue that
   IS_OWN, or shared, it takes the newest.  */
static struct gomp_task_query
make_query (struct search *search, gomp_task_filter *filter, uint32_t depth,
            bool is_own)
{
  return (struct gomp_task_query){ .filter = filter,
                                   .argument = search,
                                   .newest = is_own && !is_barrier (search),
                                   .depth = is_barrier (search) ? 1 : depth };
}

static struct gomp_task *
take (struct search *search, struct gomp_deque *deque,
      gomp_task_filter *filter, uint32_t depth)
{
  struct gomp_member *member = search->member;
  struct gomp_task_query query
      = make_query (search, filter, depth, deque == &member->deque);
  struct gomp_task *task = gomp_deque_search (deque, member->team, &query);
  search->rejected += query.rejected;
  return task;
}

static struct gomp_task *
take_shared (struct search *search, uint32_t depth)
{
  struct gomp_team *team = search->member->team;
  if (likely (!load_relaxed (&team->shared_count)))
    return NULL;
  struct gomp_task_query query = make_query (search, is_eligible, depth, true);
  struct gomp_task *task = gomp_shared_take (team, &query);
  search->rejected += query.rejected;
  return task;
}

/* The member to steal from next, or null if there is no other.  Each counts
   from itself, so that thieves spread out, and try their neighbours first.  */
static struct gomp_member *
next_victim (struct gomp_member *member)
{
  /* Acquire: a late worker must see as many members as the size says.  */
  uint32_t size = load_acquire (&member->team->size);
  struct gomp_member **members = load_acquire (&member->team->members);
  if (member->victim + 1 >= size)
    member->victim = 0;
  return size > 1 ? members[(member->num + 1 + member->victim) % size] : NULL;
}

/* The other member that has the oldest task, or null.  Sets HORIZON.  */
static struct gomp_member *
find_oldest (struct search *search)
{
  struct gomp_member *member = search->member, *oldest = NULL;
  /* Acquire: as in next_victim.  */
  uint32_t size = load_acquire (&member->team->size);
  struct gomp_member **members = load_acquire (&member->team->members);
  search->horizon = gomp_task_clock ();
  for (uint32_t i = 0; i < size; i++)
    {
      uint64_t stamp = members[i] == member
                           ? UINT64_MAX
                           : gomp_deque_oldest (&members[i]->deque);
      if (stamp < search->horizon)
        {
          search->horizon = stamp;
          oldest = members[i];
        }
    }
  return oldest;
}

/* libgomp has one queue, so its barriers start all tasks in order of age.  A
   task may therefore wait for an older one, or poll for it by creating its own
   successor.  So a barrier first takes any task of another member that is
   older than all of its own.  */
static struct gomp_task *
take_older (struct search *search)
{
  search->own_stamp = gomp_deque_oldest (&search->member->deque);
  for (int tries = 0;
       tries < TRIES_FOR_OLDEST && search->own_stamp > search->horizon;
       tries++)
    {
      struct gomp_member *victim = find_oldest (search);
      if (!victim || search->horizon >= search->own_stamp)
        break;
      struct gomp_task *task = take (search, &victim->deque, is_older, 1);
      if (task)
        search->victim = victim;
      if (task || is_held_up ())
        return task;
    }
  return NULL;
}

static struct gomp_task *
steal (struct search *search)
{
  struct gomp_member *member = search->member, *victim;
  uint32_t others = load_relaxed (&member->team->size) - 1;
  uint32_t depth = search->rule->is_local ? 1 : search->depth;
  for (uint32_t i = 0;
       i < search->victims && i < others && (victim = next_victim (member));
       i++, member->victim++)
    {
      struct gomp_task *task
          = take (search, &victim->deque, is_eligible, depth);
      if (!task)
        continue;
      search->victim = victim;
      return task;
    }
  return NULL;
}

static struct gomp_task *
find_task (struct search *search, gomp_task_filter *filter)
{
  /* Dependences can release any number of tasks at once.  Searching all those
     for a preferred one before running each would take quadratic time.  */
  uint32_t own_depth
      = filter == search->rule->may_run
            ? UINT32_MAX
            : 2 * GOMP_TASKS_PER_THREAD * search->member->team->size;
  search->filter = filter;
  struct gomp_task *task = take_shared (search, FIRST_DEPTH);
  if (!task && is_barrier (search))
    task = take_older (search);
  if (!task && !is_held_up ())
    task = take (search, &search->member->deque, is_eligible, own_depth);
  if (!task)
    task = take_shared (search, UINT32_MAX);
  return task || is_held_up () ? task : steal (search);
}

/* Look for a task once, THOROUGHLY if the thread would sleep next.  */
static struct gomp_task *
look (struct search *search, const struct gomp_waiter *waiter, bool thoroughly)
{
  search->victims = thoroughly           ? UINT32_MAX
                    : waiter->spin.polls ? VICTIMS_PER_LOOK
                                         : VICTIMS_PER_YIELD;
  search->depth = thoroughly || search->misses > 24
                      ? UINT32_MAX
                      : (uint32_t)FIRST_DEPTH << search->misses;
  search->rejected = 0;
  search->victim = NULL;
  if (GOMP_TSAN)
    gomp_begin_look ();

  const struct gomp_wait_rule *rule = search->rule;
  struct gomp_task *task
      = rule->prefers ? find_task (search, rule->prefers) : NULL;
  return task ? task : find_task (search, rule->may_run);
}

static void
postpone_next_look (const struct gomp_thread *self, struct search *search)
{
  /* The polls of a thread that shares its CPU are far apart already.  */
  if (!self->history.shared_cpu_waits)
    search->until_look
        = (search->misses < 5 ? 1u << search->misses : MAX_LOOK_INTERVAL)
          + search->rejected * POLLS_PER_REJECTION;
  search->misses++;
}

/* SELF has run a task that it stole.  Leave the victim alone for as long as
   that runs more tasks by itself than the two of us did together.  */
static void
spare_victim (const struct gomp_thread *self, struct search *search)
{
  if (search->victim != search->last_victim)
    gomp_reset_backoff (&search->backoff, STEALS_PER_MEASUREMENT);
  search->last_victim = search->victim;
  if (!gomp_backoff_due (&search->backoff))
    return;
  const struct gomp_thread *victim = load_relaxed (&search->victim->thread);
  if (!victim)
    return;
  struct gomp_work_meter meter
      = { .counter = &victim->work.tasks, .unit = 1, .own = self->work.tasks };
  while (gomp_back_off (&search->backoff, &meter)
         && !search->rule->is_over (search->object))
    ;
}

/* Fold what the owner has counted into *SETTLED, so that whoever settles the
   rest sees it reach zero, and wakes the owner.  */
static bool
share_count (gomp_task_count *pending, gomp_task_count *settled)
{
  if (!*pending)
    return false;
  fetch_sub (settled, *pending, SEQ_CST);
  *pending = 0;
  return true;
}

/* Return whether there was anything to share.  */
static bool
share_counts (struct gomp_task *task)
{
  struct gomp_taskgroup *group = task->group;
  return share_count (&task->pending, &task->settled)
         || (task->wait == GOMP_WAIT_TASKGROUP
             && share_count (&group->pending, &group->settled));
}

/* A member that was woken stops looking for tasks; see gomp_wake_for_task.  */
INLINE void
stop_searching (struct gomp_team *team, struct gomp_waiter *waiter)
{
  if (unlikely (waiter->woken) && load_seq_cst (&team->has_searcher))
    store_seq_cst (&team->has_searcher, false);
  waiter->woken = false;
}

/* Run a task, if it is time to look for one, and there is one.  Return false
   if the thread should idle instead.  */
static bool
run_one (struct gomp_thread *self, struct search *search,
         struct gomp_waiter *waiter)
{
  struct gomp_team *team = search->member->team;
  bool thoroughly = waiter->prepared || team->forked;
  if (search->until_look && !thoroughly)
    {
      search->until_look--;
      return false;
    }
  struct gomp_task *task = look (search, waiter, thoroughly);
  if (GOMP_TSAN && !task && gomp_await_left_task (search->member))
    return true;
  if (!task)
    {
      postpone_next_look (self, search);
      return false;
    }

  /* Tasks that were queued while we searched have woken nobody.  */
  bool was_woken = waiter->woken;
  stop_searching (team, waiter);
  if (was_woken || search->victim || load_relaxed (&team->shared_count))
    gomp_offer_task (team);
  gomp_run_task (self, task);
  if (search->victim)
    spare_victim (self, search);
  search->misses = search->until_look = 0;
  gomp_restart_wait (waiter);
  return true;
}

bool
gomp_try_work_until (struct gomp_thread *self,
                     const struct gomp_wait_rule *rule, void *object)
{
  struct gomp_task *current = self->task;
  struct gomp_member *member = current->member;
  struct gomp_team *team = member->team;
  struct search search = { .rule = rule, .object = object, .member = member };
  struct gomp_waiter waiter = {
    .wakeups = &team->wakeups,
    .wake_mask = gomp_member_wake_mask (member->num)
                 & (is_barrier (&search) ? GOMP_WAKE_FOR_ANY_TASK
                                         : ~GOMP_WAKE_FOR_ANY_TASK),
  };

  while (!rule->is_over (object))
    {
      if (waiter.prepared)
        stop_searching (team, &waiter);
      if (load_relaxed (&team->has_tasks) && run_one (self, &search, &waiter))
        continue;
      if (unlikely (team->forked))
        return false;
      if (waiter.prepared)
        gomp_trim_caches (self);
      if (!waiter.prepared || !share_counts (current))
        gomp_idle (&waiter);
    }
  stop_searching (team, &waiter);
  gomp_deque_trim (&member->deque);
  return true;
}

/* Waking every sleeper for each task would be wasteful.  So two are woken to
   search, and nobody else until one of them has found a task, or given up.
   That will not do where a task prefers one member.  */
void
gomp_wake_for_task (struct gomp_team *team)
{
  if (load_relaxed (&team->wakeups.sleepers) & GOMP_WAKE_FOR_ANY_TASK
      && !GOMP_TSAN)
    {
      if (load_seq_cst (&team->has_searcher)
          || exchange (&team->has_searcher, true, SEQ_CST)
          || gomp_futex_wake (&team->wakeups.count, 2, GOMP_WAKE_FOR_ANY_TASK))
        return;
      store_seq_cst (&team->has_searcher, false);
    }
  /* Nobody sleeps at a barrier, though some may be about to.  The members in
     other waits alone can tell whether the task is one that they may run.  */
  gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
}
