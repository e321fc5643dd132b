/* Making and resizing teams, and parking and dismissing their workers.  */

#include <stdlib.h>
#include <string.h>

#include "team/team.h"
#include "base/memory.h"
#include "debug/events.h"
#include "debug/registry.h"
#include "sync/barrier.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "sync/mutex.h"
#include "team/workshare.h"

enum
{
  MEMBERS_AT_ONCE = 16
};

struct gomp_team *gomp_all_teams;
static struct gomp_team *spare_teams;

/* Double the room for members.  */
static void
enlarge (struct gomp_team *team)
{
  uint32_t capacity = team->member_count ? 2 * team->member_count : 1;
  void **members = gomp_allocate ((capacity + 1) * sizeof *members);
  if (team->member_count)
    memcpy (members, team->members, team->member_count * sizeof *members);
  /* A worker may still be looking for tasks in the old array, so it stays.  */
  members[capacity] = team->members;
  store_release (&team->members, (struct gomp_member **)members);
  gomp_size_barrier (team, capacity);
  gomp_drop_progress (team);
}

static void
add_member (struct gomp_team *team, struct gomp_member *member)
{
  if ((team->member_count & (team->member_count - 1)) == 0)
    enlarge (team);
  member->task.flags = GOMP_TASK_IMPLICIT;
  member->task.status = GOMP_TASK_STARTED;
  member->task.member = member;
  member->team = team;
  member->workshare = team->last_workshare;
  member->num = team->member_count;
  team->members[team->member_count++] = member;
}

/* Several at once waste less on alignment.  */
void
gomp_add_members (struct gomp_team *team, uint32_t wanted)
{
  uint32_t count = wanted - team->member_count;
  if (count > MEMBERS_AT_ONCE)
    count = MEMBERS_AT_ONCE;
  struct gomp_member *members = gomp_allocate (count * sizeof *members);
  for (uint32_t i = 0; i < count; i++)
    add_member (team, &members[i]);
}

struct gomp_team *
gomp_new_team (void)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  struct gomp_team *team = spare_teams;
  if (team)
    spare_teams = team->next_spare;
  gomp_mutex_unlock (&gomp_registry_mutex);
  if (team)
    return team;

  team = gomp_allocate (sizeof *team);
  team->size = 1;
  team->task_room = GOMP_TASKS_PER_THREAD;
  gomp_init_workshares (team);
  gomp_add_members (team, 1);
  gomp_mutex_lock (&gomp_registry_mutex);
  team->next_made = gomp_all_teams;
  gomp_all_teams = team;
  gomp_mutex_unlock (&gomp_registry_mutex);
  return team;
}

void
gomp_spare_team (struct gomp_team *team)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  team->next_spare = spare_teams;
  spare_teams = team;
  gomp_mutex_unlock (&gomp_registry_mutex);
}

void
gomp_resize_team (struct gomp_team *team, uint32_t size)
{
  for (uint32_t i = size; i < team->size; i++)
    {
      struct gomp_member *member = team->members[i];
      /* A task that it ran after it had arrived may have spoilt that.  */
      bool pristine = member->is_pristine && !team->has_tasks;
      store_relaxed (&member->worker_state,
                     pristine ? GOMP_WORKER_PARKED : GOMP_WORKER_PARKING);
    }
  for (uint32_t i = team->size; i < size; i++)
    store_relaxed (&team->members[i]->workshare_serial, team->last_serial);
  store_relaxed (&team->task_room, GOMP_TASKS_PER_THREAD * size);
  /* Release: a late worker that sees the size must see the members.  */
  store_release (&team->size, size);
}

/* Let the workers go from the join barrier, with no region to run.  */
static void
release_workers (struct gomp_team *team)
{
  team->generation = gomp_next_phase (team);
  gomp_open_join_barrier (team, team->generation);
}

void
gomp_park_workers (struct gomp_team *team)
{
  if (team->size == 1 || team->forked)
    return;
  gomp_on_workers_released (team);
  gomp_resize_team (team, 1);
  release_workers (team);
}

/* Tell MEMBER's worker to leave, unless it is doing so by itself.  */
static void
dismiss (struct gomp_member *member, bool join)
{
  uint32_t state = load_acquire (&member->worker_state);
  while (state == GOMP_WORKER_PARKING || state == GOMP_WORKER_PARKED)
    {
      /* If the worker gives up its record meanwhile, the exchange fails.  */
      const struct gomp_thread *worker = load_relaxed (&member->thread);
      pthread_t id = worker ? load_relaxed (&worker->pthread) : 0;
      if (compare_exchange (&member->worker_state, &state,
                            join ? GOMP_WORKER_JOINABLE : GOMP_WORKER_LEAVING,
                            SEQ_CST))
        {
          gomp_notify (&member->wakeups, GOMP_WAKE_ALL);
          if (join)
            pthread_join (id, NULL);
          return;
        }
    }
}

static void
dismiss_tree (struct gomp_team *team, bool join)
{
  if (!team || team->forked)
    return;
  gomp_park_workers (team);
  for (uint32_t i = 0; i < team->member_count; i++)
    {
      dismiss_tree (team->members[i]->serial_team, join);
      dismiss_tree (team->members[i]->active_team, join);
      dismiss (team->members[i], join);
    }
}

void
gomp_dismiss_workers (struct gomp_team *team, bool join)
{
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  dismiss_tree (team, join);
  pthread_setcancelstate (cancel_state, NULL);
}
