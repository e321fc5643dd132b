/* Whether a wait holds its thread up, and who could end it.  */

#include "wait.h"
#include "activity.h"
#include "census.h"

/* Set *HOLDER to the thread that holds the mutex at ADDRESS, if that is a nest
   lock whose owner is on a stack.  *IS_NEST_LOCK says whether it has one.  */
static ompd_rc_t
find_nest_lock_holder (space_t *space, ompd_addr_t address, bool *is_nest_lock,
                       gompd_id_t *holder)
{
  const struct target *target = &space->target;
  uint64_t owner;
  /* If it is another mutex, this is whatever follows that.  */
  ompd_rc_t rc = read_integer (target, address + NEST_LOCK_OWNER,
                               target->pointer_size, &owner);
  if (is_bad_data (rc) || !owner)
    return ompd_rc_ok;
  TRY (rc);
  TRY (take_census (space));
  const struct task *task = kept (&space->stock->model.tasks_by_record,
                                  owner - OFFSET_OF (target, task, icvs));
  *is_nest_lock = task != NULL;
  if (task && task->thread)
    *holder = task->thread->record.address;
  return ompd_rc_ok;
}

static ompd_rc_t
describe_mutex (space_t *space, ompd_addr_t address, bool *is_nest_lock,
                gompd_mutex_info_t *info)
{
  uint64_t word;
  *info = (gompd_mutex_info_t){ .status = gompd_mutex_free };
  TRY (read_integer (&space->target, address, 4, &word));
  if (word == 0)
    return ompd_rc_ok;
  TRY (find_nest_lock_holder (space, address, is_nest_lock, &info->holder));
  info->status = info->holder ? gompd_mutex_held : gompd_mutex_holder_unknown;
  return ompd_rc_ok;
}

ompd_rc_t
stock_get_mutex_info (space_t *space, ompd_addr_t address,
                      gompd_mutex_info_t *info)
{
  USE_MODEL (space);
  bool is_nest_lock;
  return describe_mutex (space, address, &is_nest_lock, info);
}

static ompd_rc_t
examine_mutex (space_t *space, struct thread *waiter, gompd_wait_info_t *info)
{
  (void)waiter;
  bool is_nest_lock = false;
  TRY (describe_mutex (space, info->object, &is_nest_lock, &info->mutex));
  if (is_nest_lock)
    info->kind = gompd_wait_nest_lock;
  info->thread = info->mutex.holder;
  info->held_up = info->mutex.status != gompd_mutex_free;
  return ompd_rc_ok;
}

static ompd_rc_t
find_unfinished_task (space_t *space, gompd_id_t owner, gompd_id_t *task)
{
  TRY (take_census (space));
  map_find (&space->stock->model.unfinished, owner, task);
  return ompd_rc_ok;
}

static ompd_rc_t
examine_barrier (space_t *space, struct thread *waiter,
                 gompd_wait_info_t *info)
{
  const struct region *region = waiter->region;
  if (waiter->arrival == gompd_arrival_none)
    return ompd_rc_ok;
  info->thread = region->absent[waiter->arrival];
  info->held_up
      = !region->is_complete[waiter->arrival] || region->team.task_count != 0;
  return region->is_complete[waiter->arrival]
             ? find_unfinished_task (space, region->id, &info->task)
             : ompd_rc_ok;
}

/* Whoever ends a wait on a semaphore raises its count.  */
static ompd_rc_t
examine_semaphore (space_t *space, const struct thread *waiter,
                   gompd_wait_info_t *info)
{
  uint64_t word;
  TRY (
      read_integer (&space->target, waiter->position.watch.address, 4, &word));
  info->held_up = (word & ~SEMAPHORE_SLEEPER) == 0;
  return ompd_rc_ok;
}

static ompd_rc_t
examine_tasks (space_t *space, struct thread *waiter, gompd_wait_info_t *info)
{
  TRY (examine_semaphore (space, waiter, info));
  if (info->kind != gompd_wait_event)
    return find_unfinished_task (space,
                                 info->kind == gompd_wait_dependences
                                     ? dependences_of (info->object)
                                     : info->object,
                                 &info->task);
  info->task = info->object;
  return ompd_rc_ok;
}

static ompd_rc_t
name_member (space_t *space, const struct thread *waiter, uint64_t num,
             gompd_wait_info_t *info)
{
  struct thread *member = NULL;
  if (num < waiter->region->size && num != waiter->record.num)
    TRY (load_stock_member (space, waiter->region, num, &member));
  info->thread = member ? member->record.address : 0;
  return ompd_rc_ok;
}

static ompd_rc_t
examine_ordered (space_t *space, struct thread *waiter,
                 gompd_wait_info_t *info)
{
  struct workshare_record workshare;
  uint64_t num;
  info->iteration = GOMPD_UNKNOWN_ITERATION;
  TRY (examine_semaphore (space, waiter, info));
  TRY (read_workshare (&space->target, info->object, &workshare));
  TRY (read_integer (&space->target, workshare.order + 4 * workshare.turn, 4,
                     &num));
  return name_member (space, waiter, num, info);
}

/* The waiter spins until another member's count of iterations has passed the
   value that it watches for.  */
static ompd_rc_t
examine_doacross (space_t *space, struct thread *waiter,
                  gompd_wait_info_t *info)
{
  const struct target *target = &space->target;
  struct watch watch = waiter->position.watch;
  struct workshare_record workshare;
  struct doacross_record doacross;
  uint64_t posted;
  info->iteration = GOMPD_UNKNOWN_ITERATION;
  TRY (read_workshare (target, info->object, &workshare));
  TRY (read_doacross (target, workshare.order, &doacross));
  TRY (read_integer (target, watch.address, target->pointer_size, &posted));
  EXPECT (doacross.stride != 0);
  info->held_up = posted <= watch.value;
  if (workshare.schedule != SCHEDULE_STATIC)
    return ompd_rc_ok;
  return name_member (
      space, waiter, (watch.address - doacross.array) / doacross.stride, info);
}

/* Set *WORKER to item NUM of POOL, which WAITER owns, or to null.  */
static ompd_rc_t
load_pool_worker (space_t *space, const struct thread *waiter,
                  const struct pool_record *pool, uint64_t num,
                  struct thread **worker)
{
  if (waiter->region->level != 0)
    return load_stock_member (space, waiter->region, num, worker);
  /* It is not starting a region, but dismissing the pool.  */
  uint64_t id;
  TRY (read_pointer_item (&space->target, pool->threads, num, &id));
  TRY (load_thread (space, id, worker));
  *worker = (*worker)->record.pool == pool->address ? *worker : NULL;
  return ompd_rc_ok;
}

/* The dock opens when all workers of the pool are there.  Each is on its way,
   unless it no longer exists.  */
static ompd_rc_t
examine_workers (space_t *space, struct thread *waiter,
                 gompd_wait_info_t *info)
{
  struct pool_record pool;
  uint64_t generation;
  TRY (read_pool (&space->target, waiter->record.pool, &pool));
  TRY (read_integer (&space->target, pool.dock, 4, &generation));
  EXPECT (pool.size <= MAX_THREADS);
  bool is_shut = generation == (uint32_t)waiter->position.watch.value;
  uint64_t count = waiter->region->level ? waiter->region->size : pool.size;
  for (uint64_t num = 1; is_shut && num < count; num++)
    {
      /* The stack of one that has been dismissed may be gone.  */
      struct thread *worker;
      ompd_rc_t rc = load_pool_worker (space, waiter, &pool, num, &worker);
      if (is_bad_data (rc))
        break;
      TRY (rc);
      if (worker && !worker->native.lwp)
        {
          info->held_up = true;
          info->thread = worker->record.address;
          return ompd_rc_ok;
        }
    }
  *info = (gompd_wait_info_t){ .kind = gompd_wait_none };
  return ompd_rc_ok;
}

static ompd_rc_t (*const examiners[]) (space_t *, struct thread *,
                                       gompd_wait_info_t *)
    = {
        [gompd_wait_barrier] = examine_barrier,
        [gompd_wait_workshare_barrier] = examine_barrier,
        [gompd_wait_copyprivate] = examine_barrier,
        [gompd_wait_closing_barrier] = examine_barrier,
        [gompd_wait_taskwait] = examine_tasks,
        [gompd_wait_taskgroup] = examine_tasks,
        [gompd_wait_dependences] = examine_tasks,
        [gompd_wait_event] = examine_tasks,
        [gompd_wait_lock] = examine_mutex,
        [gompd_wait_nest_lock] = examine_mutex,
        [gompd_wait_critical] = examine_mutex,
        [gompd_wait_named_critical] = examine_mutex,
        [gompd_wait_atomic] = examine_mutex,
        [gompd_wait_ordered] = examine_ordered,
        [gompd_wait_doacross] = examine_doacross,
        [gompd_wait_workers] = examine_workers,
      };

ompd_rc_t
stock_get_wait_info (space_t *space, gompd_id_t id, gompd_wait_info_t *info)
{
  USE_MODEL (space);
  struct thread *thread = kept (&space->stock->model.running_threads, id);
  if (!thread)
    {
      TRY (walk_stock_threads (space, NULL, NULL));
      thread = kept (&space->stock->model.running_threads, id);
    }
  /* Nothing records where a suspended task is.  */
  struct activity activity = { 0 };
  if (thread)
    TRY (find_activity (space, thread, &activity));
  *info = (gompd_wait_info_t){ .kind = activity.wait,
                               .object = activity.object };
  return activity.wait ? examiners[activity.wait](space, thread, info)
                       : ompd_rc_ok;
}
