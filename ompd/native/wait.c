/* What a task waits for, and whether that holds it up, by the conditions in
   libgomp/codes.h.  */

#include "wait.h"
#include "loop.h"
#include "regions.h"
#include "search.h"

static ompd_rc_t
describe_mutex (space_t *space, ompd_addr_t address, gompd_mutex_info_t *info)
{
  uint64_t word;
  TRY (read_integer (&space->target, address, sizeof (uint32_t), &word));
  gompd_mutex_info_t found = { .holder_id = word & GOMP_MUTEX_HOLDER };
  if (found.holder_id)
    TRY (find_holder (space, found.holder_id, &found.holder));
  found.status = found.holder      ? gompd_mutex_held
                 : found.holder_id ? gompd_mutex_abandoned
                                   : gompd_mutex_free;
  /* Layout 1 does not say which ids were ever given out.  */
  if (word && !found.holder && space->native->layout_version > 1)
    {
      struct roots_record roots;
      TRY (load_roots (space, &roots));
      if (!gomp_is_holder_id (found.holder_id, roots.last_holder_id))
        found = (gompd_mutex_info_t){ .status = gompd_mutex_invalid };
    }
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
native_get_mutex_info (space_t *space, ompd_addr_t address,
                       gompd_mutex_info_t *info)
{
  return end_searches (space, describe_mutex (space, address, info));
}

static ompd_rc_t
examine_mutex (space_t *space, const struct view *waiter,
               gompd_wait_info_t *info)
{
  TRY (describe_mutex (space, info->object, &info->mutex));
  info->thread = info->mutex.holder;
  /* If the waiter's own thread holds the mutex, it has just acquired it,
     unless the runtime saw that it held it before the wait.  */
  bool own = info->thread && info->thread == waiter->member.thread;
  info->held_up
      = own ? waiter->task.wait_own : info->mutex.status != gompd_mutex_free;

  /* A forked child does not wait for a critical or atomic that was held by a
     thread it lost.  It ends, or in layout 1 takes the mutex over.  */
  if (info->mutex.status == gompd_mutex_abandoned
      && info->kind != gompd_wait_lock && info->kind != gompd_wait_nest_lock)
    {
      struct roots_record roots;
      TRY (load_roots (space, &roots));
      info->held_up = info->mutex.holder_id > roots.last_inherited;
    }
  return ompd_rc_ok;
}

struct barrier
{
  struct team_state_record team;
  gompd_arrival_t arrival;
};

static ompd_rc_t
is_absent (space_t *space, const struct view *member, const void *data,
           bool *absent)
{
  const struct barrier *barrier = data;
  gompd_arrival_t arrival;
  TRY (find_arrival (space, member, &barrier->team, &arrival));
  *absent = arrival != barrier->arrival;
  return ompd_rc_ok;
}

static ompd_rc_t
examine_barrier (space_t *space, const struct view *waiter,
                 gompd_wait_info_t *info)
{
  struct barrier barrier;
  TRY (read_team_state (&space->target, waiter->team.address, &barrier.team));
  TRY (find_arrival (space, waiter, &barrier.team, &barrier.arrival));
  if (barrier.arrival == gompd_arrival_none)
    return ompd_rc_ok;
  TRY (find_awaited_member (space, &waiter->team, info->object, is_absent,
                            &barrier, &info->thread));
  if (!info->thread)
    TRY (find_unfinished (space, waiter->team.address, &info->task));
  info->held_up = info->thread || info->task;
  return ompd_rc_ok;
}

/* The object is the waiter itself or a taskgroup.  */
static ompd_rc_t
examine_tasks (space_t *space, const struct view *waiter,
               gompd_wait_info_t *info)
{
  (void)waiter;
  TRY (find_unfinished (space, info->object, &info->task));
  info->held_up = info->task != 0;
  return ompd_rc_ok;
}

static ompd_rc_t
examine_child (space_t *space, const struct view *waiter,
               gompd_wait_info_t *info)
{
  struct task_record child;
  TRY (read_task (&space->target, info->object, &child));
  if (child.status == GOMP_TASK_FREE || child.parent != waiter->task.address)
    return ompd_rc_ok;
  uint64_t status;
  TRY (find_status (space, &child, &status));
  info->task = child.address;
  info->held_up = status
                  == (info->kind == gompd_wait_event ? GOMP_TASK_DETACHED
                                                     : GOMP_TASK_BLOCKED);
  return ompd_rc_ok;
}

/* Each kind of wait.  EXAMINE finds out whether the waiter is held up, and by
   whom.  Without it, the wait always ends by itself.  */
static const struct
{
  gompd_wait_kind_t kind;
  ompt_state_t state;
  ompd_rc_t (*examine) (space_t *, const struct view *, gompd_wait_info_t *);
} waits[] = {
  /* GCC makes the same call for a barrier directive and for the end of a
     single or a static loop, so the kind is not known.  */
  [GOMP_WAIT_BARRIER]
  = { gompd_wait_barrier, ompt_state_wait_barrier, examine_barrier },
  [GOMP_WAIT_WORKSHARE_BARRIER]
  = { gompd_wait_workshare_barrier, ompt_state_wait_barrier_implicit_workshare,
      examine_barrier },
  [GOMP_WAIT_COPYPRIVATE]
  = { gompd_wait_copyprivate, ompt_state_wait_barrier_implementation,
      examine_barrier },
  [GOMP_WAIT_JOIN]
  = { gompd_wait_closing_barrier, ompt_state_wait_barrier_implicit_parallel,
      examine_barrier },
  [GOMP_WAIT_TASKWAIT]
  = { gompd_wait_taskwait, ompt_state_wait_taskwait, examine_tasks },
  [GOMP_WAIT_TASKGROUP]
  = { gompd_wait_taskgroup, ompt_state_wait_taskgroup, examine_tasks },
  [GOMP_WAIT_DEPENDENCES]
  = { gompd_wait_dependences, ompt_state_wait_taskwait, examine_child },
  [GOMP_WAIT_EVENT]
  = { gompd_wait_event, ompt_state_wait_taskwait, examine_child },
  [GOMP_WAIT_LOCK] = { gompd_wait_lock, ompt_state_wait_lock, examine_mutex },
  [GOMP_WAIT_NEST_LOCK]
  = { gompd_wait_nest_lock, ompt_state_wait_lock, examine_mutex },
  [GOMP_WAIT_CRITICAL]
  = { gompd_wait_critical, ompt_state_wait_critical, examine_mutex },
  [GOMP_WAIT_NAMED_CRITICAL]
  = { gompd_wait_named_critical, ompt_state_wait_critical, examine_mutex },
  [GOMP_WAIT_ATOMIC]
  = { gompd_wait_atomic, ompt_state_wait_atomic, examine_mutex },
  [GOMP_WAIT_ORDERED]
  = { gompd_wait_ordered, ompt_state_wait_ordered, examine_ordered },
  [GOMP_WAIT_DOACROSS]
  = { gompd_wait_doacross, ompt_state_wait_ordered, examine_doacross },
  [GOMP_WAIT_START]
  = { gompd_wait_none, ompt_state_wait_barrier_implementation, NULL },
};

ompt_state_t
state_in_wait (uint64_t wait)
{
  return wait < COUNT_OF (waits) ? waits[wait].state : ompt_state_overhead;
}

ompd_rc_t
native_get_wait_info (space_t *space, gompd_id_t task, gompd_wait_info_t *info)
{
  struct view view;
  TRY (view_task (space, task, &view));

  gompd_wait_info_t found = { .kind = gompd_wait_none };
  uint64_t wait = view.task.wait;
  /* A later runtime may have kinds of wait that we do not know.  */
  REQUIRE (wait < COUNT_OF (waits), ompd_rc_unavailable);
  if (waits[wait].examine
      && (is_implicit (&view.task) || view.task.status == GOMP_TASK_STARTED))
    {
      found.kind = waits[wait].kind;
      found.object = view.task.wait_object;
      if (wait != GOMP_WAIT_JOIN && view.task.enter_frame)
        found.site = view.task.enter_site;
      EXPECT (found.object);
      /* In a forked team, only a wait for a mutex can last.  */
      if (!view.team.forked || waits[wait].examine == examine_mutex)
        TRY (end_searches (space, waits[wait].examine (space, &view, &found)));
    }
  *info = found;
  return ompd_rc_ok;
}
