/* Worker threads: their life, and finding enough of them for a team.  */

#include <signal.h>
#include <string.h>

#include "region/worker.h"
#include "base/error.h"
#include "base/self.h"
#include "debug/events.h"
#include "debug/registry.h"
#include "region/inherit.h"
#include "sync/barrier.h"
#include "sync/event-count.h"
#include "sync/futex.h"
#include "sync/spin.h"
#include "task/barrier.h"
#include "task/execute.h"
#include "team/region.h"
#include "team/team.h"
#include "team/thread.h"

enum
{
  /* A parked worker polls only briefly, whatever the wait policy, since on
     libgomp it would be gone.  */
  PARKED_POLL_NS = 200000,
  /* After this long it leaves, and its stack goes back to the system.  */
  PARKED_LIFE_NS = 100000000
};

/* The primary may be adding members, so MEMBERS can change.  */
static void
notify_primary (struct gomp_team *team)
{
  gomp_notify (&load_acquire (&team->members)[0]->wakeups, GOMP_WAKE_ALL);
}

/* Wait while MEMBER is reserved, and return its next state.  */
static uint32_t
wait_reserved (struct gomp_member *member)
{
  struct gomp_waiter waiter
      = { .wakeups = &member->wakeups, .wake_mask = GOMP_WAKE_ALL };
  uint32_t state;
  /* Acquire: makes the region that we are activated for visible.  */
  while ((state = load_acquire (&member->worker_state))
         == GOMP_WORKER_RESERVED)
    gomp_idle (&waiter);
  return state;
}

/* The program may count on some other thread to get a signal.  */
static void
block_signals (void)
{
  sigset_t all;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, NULL);
}

static void
wait_parked (struct gomp_member *member)
{
  uint64_t since = gomp_now ();
  struct gomp_waiter waiter = { .wakeups = &member->wakeups,
                                .wake_mask = GOMP_WAKE_ALL,
                                .deadline = since + PARKED_LIFE_NS };
  uint32_t state;
  while ((state = load_relaxed (&member->worker_state)) == GOMP_WORKER_PARKED)
    if (waiter.timed_out)
      compare_exchange (&member->worker_state, &state, GOMP_WORKER_LEAVING,
                        RELAXED);
    else if (waiter.prepared)
      {
        block_signals ();
        gomp_sleep (&waiter);
      }
    else if (gomp_now () - since > PARKED_POLL_NS)
      gomp_sleep (&waiter);
    else
      gomp_idle (&waiter);
}

/* MEMBER's team has no more use for its worker.  Return the state that ends
   its parking.  */
static uint32_t
park (struct gomp_member *member)
{
  uint32_t state = GOMP_WORKER_PARKING;
  if (load_relaxed (&member->worker_state) == state
      && compare_exchange (&member->worker_state, &state,
                           gomp_tls_is_pristine () ? GOMP_WORKER_PARKED
                                                   : GOMP_WORKER_LEAVING,
                           SEQ_CST))
    notify_primary (member->team);
  wait_parked (member);
  return wait_reserved (member);
}

/* Take part in regions for as long as MEMBER stays in the active STATE.  */
static void
serve (struct gomp_thread *self, struct gomp_member *member, uint32_t state)
{
  struct gomp_team *team = member->team;
  uint32_t phase = gomp_phase_of (state);
  do
    {
      gomp_on_worker_resumed (team);
      gomp_set_up_member (self, member, phase);
      gomp_run_body (&member->task, team->fn, team->data);
      /* Looking now spares the next region from waiting for our answer.  */
      GOMP_UPDATE (member->is_pristine,
                   team->parks && !team->forked && gomp_tls_is_pristine ());
      gomp_join_as_worker (self, member, phase);
      phase += GOMP_NEXT_PHASE;
    }
  /* Relaxed: the state changes before the barrier opens.  */
  while (load_relaxed (&member->worker_state) == state);
}

static void
leave (struct gomp_thread *self, struct gomp_member *member, uint32_t state)
{
  gomp_on_worker_resumed (member->team);
  if (state != GOMP_WORKER_JOINABLE)
    pthread_detach (pthread_self ());
  gomp_end_thread (self);
  store_relaxed (&member->thread, NULL);
  gomp_spare_thread (self);
  /* Sequentially consistent: hands MEMBER on, and serves gomp_notify.  */
  store_seq_cst (&member->worker_state, GOMP_WORKER_ABSENT);
  notify_primary (member->team);
}

static NOINLINE void
work (struct gomp_thread *self)
{
  struct gomp_member *member = self->task->member;
  struct gomp_team *team = member->team;

  self->root_pc = GOMP_CALL_SITE;
  self->root_sp = GOMP_CALLER_SP;
  gomp_begin_worker (self);
  if (fetch_sub (&team->starting, 1, SEQ_CST) == 1)
    notify_primary (team);

  uint32_t state = wait_reserved (member);
  for (bool is_new = true;
       (state & GOMP_BARRIER_ARRIVALS) == GOMP_WORKER_ACTIVE; is_new = false)
    {
      if (!is_new)
        gomp_inherit (team);
      serve (self, member, state);
      state = park (member);
    }
  leave (self, member, state);
}

/* This frame is the root of every backtrace: see ROOT_PC.  */
static void *
gomp_worker_main (void *self)
{
  work (self);
  return NULL;
}

/* Unless the environment says otherwise, a worker gets at least what any new
   thread would: the program may have called pthread_setattr_default_np.  */
static size_t
stack_size (const pthread_attr_t *defaults)
{
  size_t size = 0;
  if (!gomp_settings.has_stack_size)
    pthread_attr_getstacksize (defaults, &size);
  return size > gomp_settings.stack_size ? size : gomp_settings.stack_size;
}

/* Start a reserved worker for MEMBER.  It reports to the team's STARTING.
   Return an error number.  */
static int
start_worker (struct gomp_member *member)
{
  pthread_t id;
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);

  struct gomp_thread *thread = gomp_new_thread ();
  thread->is_worker = true;
  thread->stack_size = stack_size (&attributes);
  thread->task = &member->task;
  thread->own_member = member;
  thread->own_team = member->team;
  thread->num = thread->own_num = member->num;
  store_relaxed (&member->thread, thread);
  member->worker_state = GOMP_WORKER_RESERVED;
  gomp_registry_reserve ();
  fetch_add (&member->team->starting, 1, RELAXED);

  int error = pthread_attr_setstacksize (
      &attributes, thread->stack_size + gomp_settings.tls_size);
  if (!error)
    error = pthread_create (&id, &attributes, gomp_worker_main, thread);
  pthread_attr_destroy (&attributes);

  if (error)
    {
      fetch_sub (&member->team->starting, 1, RELAXED);
      gomp_registry_cancel ();
      member->worker_state = GOMP_WORKER_ABSENT;
      store_relaxed (&member->thread, NULL);
      gomp_spare_thread (thread);
    }
  return error;
}

/* Reserve MEMBER's worker if it is parked.  Return false once it has none.  A
   worker that is in between soon becomes the one or the other.  */
static bool
reserve_parked (struct gomp_member *member, struct gomp_waiter *waiter)
{
  for (;; gomp_idle (waiter))
    {
      /* Acquire: pairs with leave.  */
      uint32_t state = load_acquire (&member->worker_state);
      if (state == GOMP_WORKER_ABSENT)
        return false;
      if (state == GOMP_WORKER_PARKED
          && compare_exchange (&member->worker_state, &state,
                               GOMP_WORKER_RESERVED, SEQ_CST))
        return true;
    }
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
gomp_reserve_workers (struct gomp_team *team, unsigned size)
{
  struct gomp_task *task = gomp_self_if_any ()->task;
  struct gomp_waiter waiter
      = { .wakeups = &team->members[0]->wakeups, .wake_mask = GOMP_WAKE_ALL };
  bool any_parked = false;
  unsigned num;

  gomp_begin_wait (task, GOMP_WAIT_START, team);
  for (num = team->size; num < size; num++)
    {
      if (num == team->member_count)
        gomp_add_members (team, size);
      int error = 0;
      if (reserve_parked (team->members[num], &waiter))
        any_parked = true;
      else if ((error = start_worker (team->members[num])))
        {
          warn_of_small_team (size, num, error);
          break;
        }
    }
  if (any_parked)
    gomp_save_inheritance (team);

  /* A debugger must find every member's thread once the region begins.  */
  while (load_acquire (&team->starting))
    gomp_idle (&waiter);
  gomp_end_wait (task);
  return num;
}

void
gomp_activate_workers (struct gomp_team *team, unsigned first, uint32_t phase)
{
  for (uint32_t i = first; i < team->size; i++)
    {
      struct gomp_member *member = team->members[i];
      store_seq_cst (&member->worker_state, phase | GOMP_WORKER_ACTIVE);
      gomp_notify (&member->wakeups, GOMP_WAKE_ALL);
    }
}
