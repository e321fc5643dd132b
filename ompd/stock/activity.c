/* What a thread is doing.

   Every wait of libgomp is for one word to change.  Most such words lie in a
   record that the thread leads to, and that tells the kind of wait.  The rest
   are mutexes, which have a value of their own.  */

#include "activity.h"

static const ompt_state_t states[] = {
  [gompd_wait_none] = ompt_state_overhead,
  [gompd_wait_barrier] = ompt_state_wait_barrier,
  [gompd_wait_workshare_barrier] = ompt_state_wait_barrier_implicit_workshare,
  [gompd_wait_copyprivate] = ompt_state_wait_barrier_implementation,
  [gompd_wait_closing_barrier] = ompt_state_wait_barrier_implicit_parallel,
  [gompd_wait_taskwait] = ompt_state_wait_taskwait,
  [gompd_wait_taskgroup] = ompt_state_wait_taskgroup,
  [gompd_wait_dependences] = ompt_state_wait_taskwait,
  [gompd_wait_event] = ompt_state_wait_taskwait,
  [gompd_wait_lock] = ompt_state_wait_lock,
  [gompd_wait_nest_lock] = ompt_state_wait_lock,
  [gompd_wait_critical] = ompt_state_wait_critical,
  [gompd_wait_named_critical] = ompt_state_wait_critical,
  [gompd_wait_atomic] = ompt_state_wait_atomic,
  [gompd_wait_ordered] = ompt_state_wait_ordered,
  [gompd_wait_doacross] = ompt_state_wait_ordered,
  [gompd_wait_workers] = ompt_state_wait_barrier_implementation,
};

bool
is_cancelled (const struct target *target, const struct region *region)
{
  return has_cancellation (target)
         && region->team.generation & BARRIER_CANCELLED;
}

static bool
watches_barrier (const struct target *target, const struct thread *thread)
{
  const struct team_record *team = &thread->region->team;
  return team->address
         && thread->position.watch.address
                == team->address + OFFSET_OF (target, team, generation);
}

/* Whether THREAD is in a barrier of REGION that has yet to open.  */
static bool
has_arrived (const struct target *target, const struct region *region,
             const struct thread *thread)
{
  return thread && thread->region == region && watches_barrier (target, thread)
         && (uint32_t)(thread->position.watch.value ^ region->team.generation)
                < generation_step (target);
}

/* Which barrier the stack of THREAD shows.  */
static gompd_arrival_t
apparent_arrival (const struct thread *thread)
{
  return !thread->position.has_routine ? gompd_arrival_none
         : thread->position.routine == gompd_wait_closing_barrier
             ? gompd_arrival_closing
             : gompd_arrival_inner;
}

/* Waiters in both barriers watch the same word, so only the team's counts and
   the stacks tell them apart.  Return the barrier of all that have arrived, or
   gompd_arrival_none if there are some in each.  Then *REST is that of those
   whose stacks do not show it.  */
static gompd_arrival_t
common_arrival (const struct target *target, const struct region *region,
                gompd_arrival_t *rest)
{
  const struct team_record *team = &region->team;
  uint64_t seen[3] = { 0 };
  for (uint32_t num = 0; num < region->size; num++)
    if (has_arrived (target, region, region->members[num]))
      seen[apparent_arrival (region->members[num])]++;

  /* Both counts are reset once all have arrived.  */
  uint64_t inner = 0, closing = 0;
  if (has_cancellation (target))
    {
      inner = team->total - team->awaited_inner;
      closing = team->total - team->awaited_closing;
    }
  *rest = inner <= seen[gompd_arrival_inner]       ? gompd_arrival_closing
          : closing <= seen[gompd_arrival_closing] ? gompd_arrival_inner
                                                   : gompd_arrival_none;
  if (inner || closing)
    return !inner     ? gompd_arrival_closing
           : !closing ? gompd_arrival_inner
                      : gompd_arrival_none;
  return seen[gompd_arrival_closing] && !seen[gompd_arrival_inner]
             ? gompd_arrival_closing
             : gompd_arrival_inner;
}

static void
assign_arrivals (const struct target *target, struct region *region)
{
  gompd_arrival_t rest, common = common_arrival (target, region, &rest);
  for (uint32_t num = 0; num < region->size; num++)
    {
      struct thread *thread = region->members[num];
      if (!has_arrived (target, region, thread))
        continue;
      gompd_arrival_t apparent = apparent_arrival (thread);
      thread->arrival = common ? common : apparent ? apparent : rest;
      /* A nested team also meets in its inner barrier before its body.  */
      bool is_starting
          = apparent == gompd_arrival_closing && has_cancellation (target);
      if (thread->arrival == gompd_arrival_inner
          && (is_starting || is_cancelled (target, region)))
        thread->arrival = gompd_arrival_none;
    }
}

gompd_arrival_t
arrival_of (const struct region *region, uint32_t num)
{
  const struct thread *thread = region->members[num];
  return thread && thread->region == region ? thread->arrival
                                            : gompd_arrival_none;
}

static ompd_rc_t
match_task_wait (const struct target *target, const struct thread *thread,
                 struct activity *found)
{
  ompd_addr_t word = thread->position.watch.address;
  struct task_record task;
  TRY (read_task (target, thread->record.task, &task));
  if (thread->detached_child)
    *found = (struct activity){ .wait = gompd_wait_event,
                                .object = thread->detached_child };
  else if (task.taskgroup
           && word
                  == task.taskgroup + OFFSET_OF (target, taskgroup, semaphore))
    *found = (struct activity){ .wait = gompd_wait_taskgroup,
                                .object = task.taskgroup };
  else if (word == task.taskwait_semaphore
           || (task.taskwait
               && word
                      == task.taskwait
                             + OFFSET_OF (target, taskwait, semaphore)))
    {
      struct taskwait_record taskwait = { 0 };
      if (task.taskwait)
        TRY (read_taskwait (target, task.taskwait, &taskwait));
      found->wait = taskwait.dependence_count ? gompd_wait_dependences
                                              : gompd_wait_taskwait;
      found->object = thread->task;
    }
  return ompd_rc_ok;
}

static void
match_loop_wait (const struct thread *thread, struct activity *found)
{
  const struct thread_record *record = &thread->record;
  const struct team_record *team = &thread->region->team;
  ompd_addr_t word = thread->position.watch.address;
  if (word == (record->num ? record->release : team->primary_release))
    found->wait = gompd_wait_ordered;
  else if (thread->position.routine == gompd_wait_doacross)
    found->wait = gompd_wait_doacross;
  if (found->wait)
    found->object = record->workshare;
}

static void
match_mutex (const space_t *space, const struct thread *thread,
             struct activity *found)
{
  const struct target *target = &space->target;
  const struct build *build = &space->stock->build;
  const struct position *position = &thread->position;
  ompd_addr_t word = position->watch.address;
  uint32_t value = position->watch.value;
  if (value != MUTEX_LOCKED && value != MUTEX_CONTENDED)
    return;

  gompd_wait_kind_t routine = position->routine;
  /* The runtime has mutexes of its own, which it never holds for long.  */
  bool is_internal
      = (position->has_routine && routine != gompd_wait_barrier)
        || image_contains (&build->image, word)
        || word - thread->region->team.address < SIZE_OF (target, team)
        || word - thread->record.workshare < SIZE_OF (target, workshare);
  found->wait = word == build->critical_mutex ? gompd_wait_critical
                : word == build->atomic_mutex ? gompd_wait_atomic
                : routine >= gompd_wait_lock && routine <= gompd_wait_atomic
                    ? routine
                : is_internal ? gompd_wait_none
                              : gompd_wait_lock;
  found->object = found->wait ? word : 0;
}

/* Set the WAIT and OBJECT of FOUND, which start as 0, for a thread that is in
   a region.  Any barrier is gompd_wait_barrier.  */
static ompd_rc_t
match_wait (space_t *space, const struct thread *thread,
            struct activity *found)
{
  const struct target *target = &space->target;
  ompd_addr_t word = thread->position.watch.address;
  if (!word)
    return ompd_rc_ok;
  if (watches_barrier (target, thread))
    *found = (struct activity){ .wait = gompd_wait_barrier, .object = word };
  else if (word == thread->record.pool + OFFSET_OF (target, pool, dock))
    *found = (struct activity){ .wait = gompd_wait_workers, .object = word };
  else if (thread->record.task)
    TRY (match_task_wait (target, thread, found));
  if (!found->wait)
    match_loop_wait (thread, found);
  if (!found->wait)
    match_mutex (space, thread, found);
  return ompd_rc_ok;
}

static ompd_rc_t
is_settled (space_t *space, const struct thread *thread, bool *settled)
{
  struct activity found = { 0 };
  if (thread && thread->region)
    TRY (match_wait (space, thread, &found));
  *settled = thread && thread->region && thread->position.is_known
             && (!thread->position.in_runtime || found.wait);
  return ompd_rc_ok;
}

ompd_rc_t
find_arrivals (space_t *space, struct region *region)
{
  if (region->has_arrivals)
    return ompd_rc_ok;
  TRY (load_members (space, region));
  assign_arrivals (&space->target, region);
  region->is_settled = region->team.task_lock == 0;
  region->is_complete[gompd_arrival_inner] = true;
  region->is_complete[gompd_arrival_closing] = true;
  for (uint32_t num = 0; num < region->size; num++)
    {
      const struct thread *thread = region->members[num];
      if (region->is_settled)
        TRY (is_settled (space, thread, &region->is_settled));
      for (gompd_arrival_t arrival = gompd_arrival_inner;
           arrival <= gompd_arrival_closing; arrival++)
        if (arrival_of (region, num) != arrival)
          {
            region->is_complete[arrival] = false;
            if (thread && !region->absent[arrival])
              region->absent[arrival] = thread->record.address;
          }
    }
  region->has_arrivals = true;
  return ompd_rc_ok;
}

/* Tell which barrier THREAD is in.  */
static ompd_rc_t
refine_barrier (space_t *space, struct thread *thread, struct activity *found)
{
  TRY (find_arrivals (space, thread->region));
  gompd_wait_kind_t routine = thread->position.routine;
  if (thread->arrival == gompd_arrival_closing)
    {
      /* The two barriers need different wait ids.  */
      found->wait = gompd_wait_closing_barrier;
      found->object = thread->region->team.address
                      + OFFSET_OF (&space->target, team, total);
    }
  else if (routine == gompd_wait_workshare_barrier
           || routine == gompd_wait_copyprivate)
    found->wait = routine;
  else if (routine == gompd_wait_closing_barrier && !thread->arrival)
    /* It is starting or leaving the region, which needs nobody's help.  */
    *found = (struct activity){ 0 };
  return ompd_rc_ok;
}

/* An idle worker's wait id is its pool's dock, for as long as that is shut. */
static ompd_rc_t
find_dock (const struct target *target, const struct thread *thread,
           struct activity *found)
{
  struct watch watch = thread->position.watch;
  uint64_t generation;
  if (watch.address != thread->record.pool + OFFSET_OF (target, pool, dock))
    return ompd_rc_ok;
  TRY (read_integer (target, watch.address, 4, &generation));
  found->object = generation == (uint32_t)watch.value ? watch.address : 0;
  return ompd_rc_ok;
}

ompd_rc_t
find_activity (space_t *space, struct thread *thread, struct activity *found)
{
  *found = (struct activity){ .state = ompt_state_overhead };
  if (thread->is_idle)
    {
      found->state = ompt_state_idle;
      return find_dock (&space->target, thread, found);
    }
  if (!thread->region)
    return ompd_rc_ok;
  TRY (match_wait (space, thread, found));
  if (found->wait == gompd_wait_barrier)
    TRY (refine_barrier (space, thread, found));
  found->state = !thread->position.is_known    ? ompt_state_undefined
                 : thread->position.in_runtime ? states[found->wait]
                 : thread->region->level       ? ompt_state_work_parallel
                                               : ompt_state_work_serial;
  return ompd_rc_ok;
}
