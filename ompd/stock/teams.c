/* Which threads are in which teams.

   libgomp changes a thread's record in several stores, and leaves it as it is
   when a worker's team ends, so that it may lead to freed memory.  Hence a
   team counts only if its primary thread is in it, and what does not add up is
   taken for a thread between two teams, and not for damage.  */

#include "ompd/cycle.h"

#include "teams.h"

/* A thread's place in one team.  */
struct membership
{
  ompd_addr_t team;
  uint64_t num, level;
};

static struct membership
innermost (const struct thread_record *thread)
{
  return (struct membership){ thread->team, thread->num, thread->level };
}

/* Read the team of *AT, and move *AT to the primary thread's place in the
   enclosing team.  ompd_rc_unavailable if the levels disagree.  */
static ompd_rc_t
step_out (const struct target *target, struct membership *at,
          struct team_record *team)
{
  REQUIRE (at->team, ompd_rc_unavailable);
  TRY (read_team (target, at->team, team));
  REQUIRE (team->outer_level + 1 == at->level && at->num < team->size,
           ompd_rc_unavailable);
  *at = (struct membership){ team->outer_team, team->outer_num,
                             team->outer_level };
  return ompd_rc_ok;
}

/* Move *AT out through the teams whose primary the thread is, but not beyond
   LEVEL.  */
static ompd_rc_t
leave_own_teams (const struct target *target, struct membership *at,
                 uint64_t level)
{
  struct team_record team;
  while (at->num == 0 && at->level > level)
    TRY (step_out (target, at, &team));
  return ompd_rc_ok;
}

ompd_rc_t
read_worker_id (const struct target *target, const struct team_record *team,
                uint64_t num, gompd_id_t *id)
{
  TRY (read_pointer_item (target, team->releases, num, id));
  *id -= OFFSET_OF (target, thread, release);
  return ompd_rc_ok;
}

/* What holds for every team from its creation, unless we have the layout
   wrong.  The place of RELEASES proves the size of a task.  */
static ompd_rc_t
check_team (const struct target *target, const struct team_record *team)
{
  uint64_t first;
  EXPECT (
      team->size >= 1 && team->size <= MAX_THREADS && team->total == team->size
      && team->releases
             == team->implicit_tasks + team->size * SIZE_OF (target, task));
  TRY (read_pointer_item (target, team->releases, 0, &first));
  EXPECT (first == team->primary_release);
  return ompd_rc_ok;
}

/* Set *ID to the address of the record that goes with a THREAD_POINTER, or
   with DIRECTION -1 do the reverse.  */
static ompd_rc_t
add_tls_offset (space_t *space, uint64_t thread_pointer, int direction,
                gompd_id_t *id)
{
  const struct target *target = &space->target;
  struct model *model = &space->stock->model;
  if (!model->has_tls_offset)
    TRY (read_integer (target, space->stock->build.tls_slot,
                       -target->pointer_size, &model->tls_offset));
  model->has_tls_offset = true;
  REQUIRE (model->tls_offset, ompd_rc_unavailable);
  *id = thread_pointer + direction * model->tls_offset;
  return ompd_rc_ok;
}

static ompd_rc_t
owns_pool (const struct target *target, gompd_id_t id, ompd_addr_t pool,
           bool *owns)
{
  struct thread_record thread;
  ompd_rc_t rc = read_thread (target, id, &thread);
  *owns = false;
  if (rc == ompd_rc_ok && thread.pool == pool)
    {
      struct membership at = innermost (&thread);
      rc = leave_own_teams (target, &at, 0);
      *owns = rc == ompd_rc_ok && at.level == 0;
    }
  return is_bad_data (rc) ? ompd_rc_ok : rc;
}

/* Set *OWNER to the initial thread whose workers are POOL, or to 0 if that is
   hidden: for a target region on the host, libgomp clears a thread's record
   and keeps the contents on the stack.  */
static ompd_rc_t
find_pool_owner (space_t *space, ompd_addr_t pool, gompd_id_t *owner)
{
  struct stock *stock = space->stock;
  if (map_find (&stock->model.pool_owners, pool, owner))
    return ompd_rc_ok;
  bool found = false;
  if ((*owner = stock->last_pool_owner))
    TRY (owns_pool (&space->target, *owner, pool, &found));
  if (!found)
    TRY (update_directory (&space->target, &stock->build.image,
                           &stock->directory));
  for (size_t i = 0; !found && i < stock->directory.count; i++)
    {
      TRY (add_tls_offset (space, stock->directory.threads[i].thread_pointer,
                           1, owner));
      TRY (owns_pool (&space->target, *owner, pool, &found));
    }
  stock->last_pool_owner = *owner = found ? *owner : 0;
  return map_add (&stock->model.pool_owners, pool, *owner);
}

bool
is_implicit_task (const struct target *target, const struct region *region,
                  gompd_id_t task, uint32_t *num)
{
  uint64_t index
      = (task - implicit_task (target, region, 0)) / SIZE_OF (target, task);
  if (index >= region->size || task != implicit_task (target, region, index))
    return false;
  *num = index;
  return true;
}

ompd_rc_t
identify_stock_task (space_t *space, const struct region *region,
                     ompd_addr_t address, gompd_id_t *id)
{
  struct task_record task = { .kind = TASK_IMPLICIT };
  if (region->level == 0 && address)
    TRY (read_task (&space->target, address, &task));
  *id = region->level == 0 && task.kind == TASK_IMPLICIT
            ? implicit_task (&space->target, region, 0)
            : address;
  return ompd_rc_ok;
}

ompd_rc_t
locate_task (space_t *space, const struct region *region, gompd_id_t id,
             ompd_addr_t *address)
{
  bool is_initial
      = region->level == 0 && id == implicit_task (&space->target, region, 0);
  *address = !is_initial            ? id
             : region->team.address ? region->team.implicit_tasks
                                    : region->level_0_task;
  /* Without a team, all tasks above it are undeferred.  */
  for (struct cycle_check chain = { 0 }; is_initial && *address;)
    {
      struct task_record task;
      TRY (follow (&chain, *address));
      TRY (read_task (&space->target, *address, &task));
      if (task.kind == TASK_IMPLICIT)
        break;
      *address = task.parent;
    }
  return ompd_rc_ok;
}

/* Like identify_stock_task, but ompd_rc_unavailable unless that task could be
   running on member NUM.  */
static ompd_rc_t
identify_running_task (space_t *space, const struct region *region,
                       uint64_t num, ompd_addr_t address, gompd_id_t *id)
{
  TRY (identify_stock_task (space, region, address, id));
  if (*id == implicit_task (&space->target, region, num))
    return ompd_rc_ok;
  struct task_record task;
  REQUIRE (address, ompd_rc_unavailable);
  TRY (read_task (&space->target, address, &task));
  REQUIRE (task.kind == TASK_UNDEFERRED || task.kind == TASK_STARTED,
           ompd_rc_unavailable);
  return ompd_rc_ok;
}

ompd_rc_t
note_implicit_task (space_t *space, struct region *region, uint64_t num)
{
  return map_add (&space->stock->model.implicit_tasks,
                  implicit_task (&space->target, region, num),
                  (uintptr_t)region);
}

/* The region of the initial thread ROOT, which has TEAM and TASK at level 0.
 */
static ompd_rc_t
load_initial_region (space_t *space, gompd_id_t root, ompd_addr_t team,
                     ompd_addr_t task, struct region **result)
{
  struct map *regions = &space->stock->model.regions;
  if ((*result = kept (regions, root + 1)))
    return ompd_rc_ok;
  struct region region
      = { .id = root + 1, .size = 1, .primary = root, .level_0_task = task };
  if (team)
    {
      TRY (read_team (&space->target, team, &region.team));
      /* The thread may have its next team, and not yet its next level.  */
      REQUIRE (region.team.size == 1, ompd_rc_unavailable);
    }
  TRY (keep (space, sizeof region, result));
  **result = region;
  return map_add (regions, region.id, (uintptr_t)*result);
}

/* Read the teams around THREAD that the model lacks.  Set *OUTERMOST to the
   first of those, which INNER links, and *AT to what encloses it.  */
static ompd_rc_t
read_teams (space_t *space, const struct thread *thread,
            struct region **outermost, struct membership *at)
{
  *at = innermost (&thread->record);
  *outermost = NULL;
  while (at->level > 0 && !kept (&space->stock->model.regions, at->team))
    {
      struct region *region;
      TRY (keep (space, sizeof *region, &region));
      region->id = at->team;
      region->level = at->level;
      TRY (step_out (&space->target, at, &region->team));
      TRY (check_team (&space->target, &region->team));
      region->size = region->team.size;
      region->active_level
          = region->team.outer_active_level + (region->size > 1);
      region->inner = *outermost;
      *outermost = region;
    }
  return ompd_rc_ok;
}

/* Fill in what REGION, one of those around THREAD, has from OUTER.  */
static ompd_rc_t
link_region (space_t *space, const struct thread *thread,
             struct region *region, struct region *outer)
{
  const struct target *target = &space->target;
  const struct team_record *team = &region->team;
  struct task_record first;
  TRY (read_task (target, team->implicit_tasks, &first));
  if (region->level == 1)
    {
      gompd_id_t root = thread->record.address;
      if (thread->home_num != 0)
        TRY (find_pool_owner (space, thread->record.pool, &root));
      if (root)
        TRY (load_initial_region (space, root, team->outer_team, first.parent,
                                  &outer));
    }
  if (region->level == 1 && region->size > 1)
    {
      /* The pool's dock opens once for each such region.  */
      struct pool_record pool;
      TRY (read_pool (target, thread->record.pool, &pool));
      TRY (read_integer (target, pool.dock, 4, &region->generation));
    }
  if (!outer)
    return ompd_rc_ok;

  REQUIRE (outer->level + 1 == region->level && team->outer_num < outer->size,
           ompd_rc_unavailable);
  region->outer = outer;
  region->outer_num = team->outer_num;
  region->generation += outer->generation;
  region->primary = outer->primary;
  if (team->outer_num != 0)
    TRY (read_worker_id (target, &outer->team, team->outer_num,
                         &region->primary));
  return identify_running_task (space, outer, team->outer_num, first.parent,
                                &region->encountering);
}

/* ompd_rc_unavailable if the primary thread of REGION, one of whose workers is
   WORKER, is known to have left it.  */
static ompd_rc_t
check_primary (const struct target *target, const struct region *region,
               const struct thread *worker)
{
  struct thread_record primary;
  if (!region->primary)
    return ompd_rc_ok;
  TRY (read_thread (target, region->primary, &primary));
  struct membership at = innermost (&primary);
  ompd_rc_t rc = leave_own_teams (target, &at, region->level);
  /* It may be hidden, or between two of its inner teams.  */
  if (primary.pool != worker->record.pool || is_bad_data (rc))
    return ompd_rc_ok;
  TRY (rc);
  return at.team == region->id ? ompd_rc_ok : ompd_rc_unavailable;
}

/* Add the regions around THREAD to the model, and find its task.  */
static ompd_rc_t
place_thread (space_t *space, struct thread *thread)
{
  const struct thread_record *record = &thread->record;
  struct map *regions = &space->stock->model.regions;
  struct region *outermost, *region = NULL;
  struct membership at;
  TRY (read_teams (space, thread, &outermost, &at));
  if (record->level == 0)
    TRY (load_initial_region (space, record->address, record->team,
                              record->task, &region));
  else if (at.level > 0)
    region = kept (regions, at.team);
  for (struct region *next = outermost; next; next = next->inner)
    {
      TRY (link_region (space, thread, next, region));
      if (thread->home_num != 0 && next->id == thread->home_team)
        TRY (check_primary (&space->target, next, thread));
      region = next;
    }
  for (struct region *next = outermost; next; next = next->inner)
    {
      TRY (map_add (regions, next->id, (uintptr_t)next));
      if (next->outer)
        TRY (note_implicit_task (space, next->outer, next->outer_num));
    }

  REQUIRE (region && region->level == record->level
               && record->num < region->size,
           ompd_rc_unavailable);
  gompd_id_t member = region->primary;
  if (record->num != 0)
    TRY (read_worker_id (&space->target, &region->team, record->num, &member));
  REQUIRE (member == record->address, ompd_rc_unavailable);
  TRY (identify_running_task (space, region, record->num, record->task,
                              &thread->task));
  REQUIRE (thread->task != region->encountering, ompd_rc_unavailable);
  thread->region = region;
  return note_implicit_task (space, region, record->num);
}

/* libgomp keeps an undeferred task on top while it waits for its event, but to
   the program it is the parent that waits.  */
static ompd_rc_t
find_detached_child (space_t *space, struct thread *thread)
{
  struct task_record task;
  if (!thread->position.watch.address || !thread->record.task)
    return ompd_rc_ok;
  TRY (read_task (&space->target, thread->record.task, &task));
  if (task.kind != TASK_UNDEFERRED
      || task.event != thread->position.watch.address)
    return ompd_rc_ok;
  thread->detached_child = thread->task;
  return identify_stock_task (space, thread->region, task.parent,
                              &thread->task);
}

/* Whether THREAD, which is one of a pool's workers, has no work for certain.
 */
static ompd_rc_t
find_idleness (const struct target *target, struct thread *thread)
{
  const struct thread_record *record = &thread->record;
  struct pool_record pool;
  TRY (read_pool (target, record->pool, &pool));
  thread->is_idle = record->pending_work || record->team == pool.last_team
                    || record->num >= pool.size
                    || thread->position.watch.address == pool.dock;
  return ompd_rc_ok;
}

static ompd_rc_t
examine_thread (space_t *space, struct thread *thread)
{
  const struct thread_record *record = &thread->record;
  struct membership home = innermost (record);
  TRY (leave_own_teams (&space->target, &home, 0));
  thread->home_team = home.team;
  thread->home_num = home.num;
  REQUIRE (home.num == 0 || record->pool, ompd_rc_unavailable);

  bool is_pooled = record->num != 0 && record->level == 1;
  if (is_pooled)
    TRY (find_idleness (&space->target, thread));
  if (thread->is_idle)
    return ompd_rc_ok;
  ompd_rc_t rc = place_thread (space, thread);
  /* Only a worker's team may have been freed.  */
  REQUIRE (!(record->num != 0 && is_bad_data (rc)), ompd_rc_unavailable);
  TRY (rc);
  TRY (find_detached_child (space, thread));
  return map_add (&space->stock->model.running_threads, thread->task,
                  (uintptr_t)thread);
}

ompd_rc_t
load_thread (space_t *space, gompd_id_t id, struct thread **result)
{
  struct stock *stock = space->stock;
  if ((*result = kept (&stock->model.threads, id)))
    return ompd_rc_ok;

  struct thread *thread;
  uint64_t thread_pointer;
  TRY (keep (space, sizeof *thread, &thread));
  TRY (read_thread (&space->target, id, &thread->record));
  TRY (add_tls_offset (space, id, -1, &thread_pointer));
  ompd_rc_t rc
      = look_up_thread (&space->target, &stock->build.image, &stock->directory,
                        BY_THREAD_POINTER, thread_pointer, &thread->native);
  if (rc == ompd_rc_unavailable)
    thread->native = (gompd_native_thread_t){ 0 };
  else
    TRY (rc);
  TRY (find_position (space, thread->native.lwp, &thread->position));
  rc = examine_thread (space, thread);
  if (rc != ompd_rc_unavailable)
    TRY (rc);
  *result = thread;
  return map_add (&stock->model.threads, id, (uintptr_t)thread);
}

ompd_rc_t
load_native_thread (space_t *space, const gompd_native_thread_t *native,
                    struct thread **thread)
{
  gompd_id_t id;
  TRY (add_tls_offset (space, native->thread_pointer, 1, &id));
  return load_thread (space, id, thread);
}

bool
is_openmp_thread (const struct thread *thread)
{
  if (is_misdirected (thread))
    return false;
  /* Locks leave no trace in a thread's record.  */
  return thread->record.team || thread->record.workshare || thread->record.task
         || thread->record.pool || thread->native.is_main
         || thread->position.in_runtime;
}

ompd_rc_t
walk_stock_threads (space_t *space,
                    ompd_rc_t (*visit) (space_t *, struct thread *, void *),
                    void *data)
{
  struct stock *stock = space->stock;
  if (!visit && stock->model.has_all_threads)
    return ompd_rc_ok;
  TRY (update_directory (&space->target, &stock->build.image,
                         &stock->directory));
  for (size_t i = 0; i < stock->directory.count; i++)
    {
      struct thread *thread;
      ompd_rc_t rc
          = load_native_thread (space, &stock->directory.threads[i], &thread);
      /* No thread can have used a library that has not been relocated.  */
      if (rc == ompd_rc_unavailable)
        break;
      TRY (rc);
      if (visit && is_openmp_thread (thread))
        TRY (visit (space, thread, data));
    }
  stock->model.has_all_threads = true;
  return ompd_rc_ok;
}

ompd_rc_t
load_region (space_t *space, gompd_id_t id, struct region **region)
{
  struct stock *stock = space->stock;
  struct map *regions = &stock->model.regions;
  struct thread *guess;
  if (!kept (regions, id) && stock->last_thread)
    {
      ompd_rc_t rc = load_thread (space, stock->last_thread, &guess);
      REQUIRE (rc == ompd_rc_ok || is_bad_data (rc), rc);
    }
  if (!kept (regions, id))
    TRY (walk_stock_threads (space, NULL, NULL));
  *region = kept (regions, id);
  return *region ? ompd_rc_ok : ompd_rc_unavailable;
}
