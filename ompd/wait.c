/* What a task waits for, and whether that holds it up, by the conditions in
   libgomp/codes.h.  */

#include "space.h"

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
  *info = found;
  return ompd_rc_ok;
}

ompd_rc_t
gompd_get_mutex_info (ompd_address_space_handle_t *space, ompd_addr_t address,
                      gompd_mutex_info_t *info)
{
  CHECK_CALL (space, address && info);
  return end_searches (space, describe_mutex (space, address, info));
}

static ompd_rc_t
examine_mutex (space_t *space, const struct view *waiter,
               gompd_wait_info_t *info)
{
  TRY (describe_mutex (space, info->object, &info->mutex));
  info->thread = info->mutex.holder;
  /* Its own id in the word usually means that it has just won.  */
  bool own = info->thread && info->thread == waiter->member.thread;
  info->held_up
      = own ? waiter->task.wait_own : info->mutex.status != gompd_mutex_free;

  /* A forked child takes over all but locks from the threads it lost.  */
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
  TRY (find_laggard (space, &waiter->team, info->object, is_absent, &barrier,
                     &info->thread));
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

static const struct
{
  gompd_wait_kind_t kind;
  ompd_rc_t (*examine) (space_t *, const struct view *, gompd_wait_info_t *);
} waits[] = {
  [GOMP_WAIT_BARRIER] = { gompd_wait_barrier, examine_barrier },
  [GOMP_WAIT_WORKSHARE_BARRIER]
  = { gompd_wait_workshare_barrier, examine_barrier },
  [GOMP_WAIT_COPYPRIVATE] = { gompd_wait_copyprivate, examine_barrier },
  [GOMP_WAIT_JOIN] = { gompd_wait_closing_barrier, examine_barrier },
  [GOMP_WAIT_TASKWAIT] = { gompd_wait_taskwait, examine_tasks },
  [GOMP_WAIT_TASKGROUP] = { gompd_wait_taskgroup, examine_tasks },
  [GOMP_WAIT_DEPENDENCES] = { gompd_wait_dependences, examine_child },
  [GOMP_WAIT_EVENT] = { gompd_wait_event, examine_child },
  [GOMP_WAIT_LOCK] = { gompd_wait_lock, examine_mutex },
  [GOMP_WAIT_NEST_LOCK] = { gompd_wait_nest_lock, examine_mutex },
  [GOMP_WAIT_CRITICAL] = { gompd_wait_critical, examine_mutex },
  [GOMP_WAIT_NAMED_CRITICAL] = { gompd_wait_named_critical, examine_mutex },
  [GOMP_WAIT_ATOMIC] = { gompd_wait_atomic, examine_mutex },
  [GOMP_WAIT_ORDERED] = { gompd_wait_ordered, examine_ordered },
  [GOMP_WAIT_DOACROSS] = { gompd_wait_doacross, examine_doacross },
};

ompd_rc_t
gompd_get_wait_info (ompd_address_space_handle_t *space, gompd_id_t task,
                     gompd_wait_info_t *info)
{
  CHECK_CALL (space, task && info);
  struct view view;
  TRY (view_task (space, task, &view));

  gompd_wait_info_t found = { .kind = gompd_wait_none };
  uint64_t wait = view.task.wait;
  if (wait != GOMP_WAIT_NONE && wait != GOMP_WAIT_START
      && (is_implicit (&view.task) || view.task.status == GOMP_TASK_STARTED))
    {
      found.kind = waits[wait].kind;
      found.object = view.task.wait_object;
      if (wait != GOMP_WAIT_JOIN && view.task.enter_frame)
        found.site = view.task.enter_site;
      EXPECT (found.object);
      /* In a forked team, a wait for anything but a mutex gives up.  */
      if (!view.team.forked || waits[wait].examine == examine_mutex)
        TRY (end_searches (space, waits[wait].examine (space, &view, &found)));
    }
  *info = found;
  return ompd_rc_ok;
}
