/* Finding a task to run while waiting.  */

#include "task/shared-queue.h"
#include "task/scheduler.h"

enum
{
  /* How many deques an idle member looks at between tests of its condition. */
  VICTIMS_PER_LOOK = 4,
  /* And before it yields.  Only before it sleeps does it look at all.  */
  VICTIMS_PER_YIELD = 64,
  /* How many tasks of each priority it considers ahead of its own deque.  */
  INBOX_GLANCE = 8,
  /* Looking at a deque slows its owner, so it gets rarer, to this many polls.
   */
  MAX_LOOK_INTERVAL = 32,
  /* After a small task a thief stays away, for up to this many polls.  */
  MAX_DELAY = 1024,
  /* After one that is only short, it takes a batch more with the next, so that
     their cache misses overlap.  */
  SHORT_TASK_NS = 10 * GOMP_SMALL_TASK_NS,
  BATCH = 15
};

struct search
{
  struct gomp_task *current;
  bool (*done) (void *);
  void *argument;
  bool any_task;
  bool wants_batch;
  uint32_t until_look; /* Polls before it next tries to steal.  */
  uint32_t misses;
};

/* TASK may be freed under us, and finished ancestors drop out of its chain, so
   each link counts only if it still stands after the next has been reached. */
static bool
descends_from (const struct gomp_task *task, const struct gomp_task *ancestor)
{
  uint32_t generation = load_acquire (&task->generation);
  while (task != ancestor)
    {
      const struct gomp_task *parent = load_acquire (&task->parent);
      if (!parent)
        return false;
      uint32_t parent_generation = load_acquire (&parent->generation);
      if (load_acquire (&task->parent) != parent
          || load_acquire (&task->generation) != generation)
        return false;
      task = parent;
      generation = parent_generation;
    }
  return true;
}

/* A member that is late to see its barrier open must not take a task that was
   made after that: it might not even belong to the region.  */
static bool
is_eligible (const struct gomp_task *task, const void *argument)
{
  const struct search *search = argument;
  return search->any_task ? !search->done (search->argument)
                          : descends_from (task, search->current);
}

/* Move tasks from DEQUE to MEMBER's own, as long as that leaves plenty.  */
static void
take_batch (struct gomp_member *member, struct gomp_deque *deque)
{
  struct gomp_task *task;
  uint32_t at, count = BATCH;
  while (count-- && (task = gomp_deque_peek (deque, &at))
         && load_relaxed (&deque->bottom) - at > BATCH
         && gomp_deque_claim (deque, at))
    {
      for (size_t line = 0; line < sizeof *task; line += CACHE_LINE)
        __builtin_prefetch ((char *)task + line, 1);
      gomp_deque_push (member, task);
    }
}

static struct gomp_task *
steal (const struct search *search, uint32_t victims)
{
  struct gomp_member *member = search->current->member;
  /* Acquire: a late worker must see as many members as the size says.  */
  uint32_t size = load_acquire (&member->team->size);
  struct gomp_member **members = load_acquire (&member->team->members);

  /* VICTIM counts from the thief, so that thieves spread out, neighbours
     first; it stays where there was something to take.  */
  for (victims = victims < size ? victims : size - 1; victims; victims--)
    {
      if (member->victim + 1 >= size)
        member->victim = 0;
      struct gomp_deque *deque
          = &members[(member->num + 1 + member->victim) % size]->deque;
      struct gomp_task *task;
      uint32_t at;
      while ((task = gomp_deque_peek (deque, &at))
             && is_eligible (task, search))
        if (gomp_deque_claim (deque, at))
          {
            if (search->wants_batch)
              take_batch (member, deque);
            return task;
          }
      member->victim++;
    }
  return NULL;
}

static struct gomp_task *
take_from_inbox (const struct search *search, uint32_t depth)
{
  struct gomp_team *team = search->current->member->team;
  return unlikely (load_relaxed (&team->shared_count))
             ? gomp_shared_take (team, depth, is_eligible, search)
             : NULL;
}

/* A barrier runs the oldest task first.  Otherwise one that polls, by creating
   its successor, would keep the task that it waits for from ever running.  */
INLINE struct gomp_task *
take_nearby (const struct search *search)
{
  struct gomp_member *member = search->current->member;
  struct gomp_task *task = take_from_inbox (search, INBOX_GLANCE);
  if (!task)
    task = search->any_task ? gomp_deque_shift (member)
                            : gomp_pop_descendant (member, search->current);
  return task ? task : take_from_inbox (search, UINT32_MAX);
}

static void
run_stolen (struct gomp_thread *self, struct search *search,
            struct gomp_task *task)
{
  struct gomp_member *member = self->task->member;
  /* There may be more where this came from.  */
  gomp_offer_task (member->team);

  uint32_t bottom = member->deque.bottom;
  struct gomp_timing timing = { 0, 0 };
  gomp_run_task (self, task, &timing);
  uint64_t taken = timing.end - timing.start;
  if (member->deque.bottom != bottom || taken > GOMP_SMALL_TASK_NS)
    self->steal_delay = 0;
  else if (self->steal_delay < MAX_DELAY)
    self->steal_delay += self->steal_delay + 1;
  search->wants_batch
      = search->any_task && !self->steal_delay && taken < SHORT_TASK_NS;
}

/* Fold what the owner has counted into *SETTLED, so that whoever settles the
   rest sees it reach zero, and wakes the owner.  */
static bool
share_tally (gomp_task_count *pending, gomp_task_count *settled)
{
  if (!*pending)
    return false;
  fetch_sub (settled, *pending, SEQ_CST);
  *pending = 0;
  return true;
}

/* Return whether there was anything to share.  */
static bool
share_tallies (struct gomp_task *task)
{
  struct gomp_taskgroup *group = task->group;
  return share_tally (&task->pending, &task->settled)
         || (task->wait == GOMP_WAIT_TASKGROUP
             && share_tally (&group->pending, &group->settled));
}

/* A member that was woken stops looking for tasks.  */
INLINE void
end_scouting (struct gomp_team *team, struct gomp_waiter *waiter)
{
  if (unlikely (waiter->woken) && load_seq_cst (&team->has_searcher))
    store_seq_cst (&team->has_searcher, false);
  waiter->woken = false;
}

/* Run a task, if WAITER finds one this time.  */
INLINE bool
run_one (struct gomp_thread *self, struct search *search,
         struct gomp_waiter *waiter)
{
  struct gomp_team *team = search->current->member->team;
  uint32_t victims = waiter->armed        ? UINT32_MAX
                     : waiter->spin.polls ? VICTIMS_PER_LOOK
                                          : VICTIMS_PER_YIELD;
  struct gomp_task *task = take_nearby (search);
  if (task)
    {
      end_scouting (team, waiter);
      /* The rest of the inbox may have been left to this scout.  */
      if (load_relaxed (&team->shared_count))
        gomp_offer_task (team);
      gomp_run_task (self, task, NULL);
    }
  else if (search->until_look && !waiter->armed)
    search->until_look--;
  else if ((task = steal (search, victims)))
    {
      end_scouting (team, waiter);
      run_stolen (self, search, task);
      search->until_look = self->steal_delay;
    }
  /* A crowded thread's polls are far apart already.  */
  else if (!self->history.shared_cpu_waits)
    {
      search->until_look = 1u << search->misses;
      search->misses += search->until_look < MAX_LOOK_INTERVAL;
    }
  return task;
}

INLINE void
work (struct gomp_thread *self, struct search search, bool restless)
{
  struct gomp_member *member = search.current->member;
  struct gomp_team *team = member->team;
  struct gomp_waiter waiter = {
    .wakeups = &team->wakeups,
    .wake_mask
    = gomp_member_wake_mask (member->num)
      & (search.any_task ? GOMP_WAKE_FOR_ANY_TASK : ~GOMP_WAKE_FOR_ANY_TASK),
    .restless = restless,
  };

  while (!search.done (search.argument))
    {
      if (unlikely (team->forked))
        {
          if (!gomp_run_descendant (self))
            return;
          continue;
        }

      if (waiter.armed)
        end_scouting (team, &waiter);
      if (load_relaxed (&team->has_tasks))
        {
          waiter.unfenced = true;
          if (run_one (self, &search, &waiter))
            {
              gomp_restart_wait (&waiter);
              search.misses = 0;
              continue;
            }
        }
      if (!waiter.armed || !share_tallies (search.current))
        gomp_idle (&waiter);
    }
  end_scouting (team, &waiter);
}

void
gomp_work_until (struct gomp_thread *self, bool (*done) (void *),
                 void *argument, bool any_task)
{
  work (self,
        (struct search){ .current = self->task,
                         .done = done,
                         .argument = argument,
                         .any_task = any_task },
        false);
}

void
gomp_work_patiently (struct gomp_thread *self, bool (*done) (void *),
                     void *argument)
{
  work (self,
        (struct search){
            .current = self->task, .done = done, .argument = argument },
        true);
}

bool
gomp_run_descendant (struct gomp_thread *self)
{
  struct search search = { .current = self->task };
  struct gomp_task *task = take_nearby (&search);
  if (!task)
    task = steal (&search, UINT32_MAX);
  if (task)
    gomp_run_task (self, task, NULL);
  return task;
}

/* Each scout that finds a task wakes two more, so no more wake than needed. */
void
gomp_wake_for_task (struct gomp_team *team)
{
  if (load_relaxed (&team->wakeups.sleepers) & GOMP_WAKE_FOR_ANY_TASK)
    {
      if (load_seq_cst (&team->has_searcher)
          || exchange (&team->has_searcher, true, SEQ_CST)
          || gomp_futex_wake (&team->wakeups.count, 2, GOMP_WAKE_FOR_ANY_TASK))
        return;
      store_seq_cst (&team->has_searcher, false);
    }
  /* Those with a low tone are at most about to sleep.  The others alone can
     tell whether the task is one that they may run.  */
  gomp_notify (&team->wakeups, GOMP_WAKE_ALL);
}
