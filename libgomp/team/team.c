/* Making, claiming, staffing and dismissing teams.  */

#include <stdlib.h>
#include <string.h>

#include "task/barrier.h"
#include "sync/mutex.h"
#include "debug/registry.h"
#include "team/team.h"
#include "team/thread.h"
#include "sync/event-count.h"
#include "team/workshare.h"

enum
{
  SEATS_AT_ONCE = 16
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
add_seat (struct gomp_team *team, struct gomp_member *member)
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
static void
add_seats (struct gomp_team *team, uint32_t wanted)
{
  uint32_t count = wanted < SEATS_AT_ONCE ? wanted : SEATS_AT_ONCE;
  struct gomp_member *members = gomp_allocate (count * sizeof *members);
  for (uint32_t i = 0; i < count; i++)
    add_seat (team, &members[i]);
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
  team->claimed = true;
  team->size = team->staffed = 1;
  gomp_init_workshares (team);
  add_seats (team, 1);
  gomp_mutex_lock (&gomp_registry_mutex);
  team->next_made = gomp_all_teams;
  gomp_all_teams = team;
  gomp_mutex_unlock (&gomp_registry_mutex);
  return team;
}

void
gomp_spare_team (struct gomp_team *team)
{
  store_relaxed (&team->root, NULL);
  gomp_mutex_lock (&gomp_registry_mutex);
  team->next_spare = spare_teams;
  spare_teams = team;
  gomp_mutex_unlock (&gomp_registry_mutex);
}

static bool
try_claim (struct gomp_team *team)
{
  /* Acquire: pairs with the release at the end of its last region.  */
  return !load_relaxed (&team->claimed)
         && !exchange (&team->claimed, true, ACQUIRE);
}

static struct gomp_team *
claim_nested_team (struct gomp_thread *root)
{
  /* Acquire: pairs with the release below.  */
  struct gomp_team *team = load_acquire (&root->nested_teams);
  for (; team; team = team->next_nested)
    if (try_claim (team))
      return team;

  team = gomp_new_team ();
  store_relaxed (&team->root, root);
  team->next_nested = load_relaxed (&root->nested_teams);
  while (!compare_exchange (&root->nested_teams, &team->next_nested, team,
                            RELEASE))
    ;
  return team;
}

struct gomp_team *
gomp_claim_team (struct gomp_thread *self, struct gomp_member *member)
{
  struct gomp_thread *root = member->team->root;
  if (root == self)
    {
      /* No other thread can want this one while it is idle.  */
      struct gomp_team *outer = self->outer_team;
      if (unlikely (!outer))
        {
          outer = self->outer_team = gomp_new_team ();
          store_relaxed (&outer->root, self);
          return outer;
        }
      if (!load_relaxed (&outer->claimed))
        {
          store_relaxed (&outer->claimed, true);
          return outer;
        }
    }

  struct gomp_team *team = member->last_team;
  if (!team || load_relaxed (&team->root) != root || !try_claim (team))
    team = member->last_team = claim_nested_team (root);
  return team;
}

static COLD void
warn_of_small_team (unsigned wanted, unsigned got, int error)
{
  static bool warned;
  if (!exchange (&warned, true, RELAXED))
    gomp_warn ("cannot create a thread (%s); a team of %u gets %u",
               strerror (error), wanted, got);
}

unsigned
gomp_staff_team (struct gomp_team *team, unsigned size)
{
  struct gomp_task *task = gomp_tls_self->task;
  gomp_begin_wait (task, GOMP_WAIT_START, team);
  for (; team->staffed < size; team->staffed++)
    {
      if (team->staffed == team->member_count)
        add_seats (team, size - team->member_count);
      int error = gomp_start_worker (team->members[team->staffed]);
      if (error)
        {
          warn_of_small_team (size, team->staffed, error);
          break;
        }
    }

  /* A debugger must find every member's thread once the region begins.  */
  struct gomp_waiter waiter
      = { .wakeups = &team->members[0]->wakeups, .wake_mask = GOMP_WAKE_ALL };
  while (load_acquire (&team->starting))
    gomp_idle (&waiter);
  gomp_end_wait (task);
  return team->staffed;
}

static void
dismiss (struct gomp_team *team)
{
  if (!try_claim (team))
    return;
  for (uint32_t i = 1; i < team->staffed; i++)
    {
      store_seq_cst (&team->members[i]->orders, GOMP_DISMISSED);
      gomp_notify (&team->members[i]->wakeups, GOMP_WAKE_ALL);
    }
  team->generation = gomp_next_phase (team);
  gomp_open_join_gate (team, team->generation);

  for (uint32_t i = 1; i < team->staffed; i++)
    {
      struct gomp_thread *worker = team->members[i]->thread;
      pthread_join (worker->pthread, NULL);
      team->members[i]->thread = NULL;
      gomp_spare_thread (worker);
    }
  team->size = team->staffed = 1;
  gomp_spare_team (team);
}

void
gomp_dismiss_teams (struct gomp_thread *self)
{
  struct gomp_team *outer = self->outer_team;
  /* Its workers may be using the nested teams.  */
  if (!outer || load_relaxed (&outer->claimed))
    return;

  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  for (struct gomp_team *team = self->nested_teams, *next; team; team = next)
    {
      next = team->next_nested;
      dismiss (team);
    }
  dismiss (outer);
  self->outer_team = self->nested_teams = NULL;
  pthread_setcancelstate (cancel_state, NULL);
}
