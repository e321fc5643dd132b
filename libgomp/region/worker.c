/* Worker threads.

   A worker that took part in its team's last region waits at the join gate,
   which opens for the next one.  When a region has no use for it, it moves to
   its own bench, so that the team's forks no longer disturb it.  */

#include "task/barrier.h"
#include "region/region.h"
#include "debug/registry.h"
#include "sync/event-count.h"

static uint32_t
wait_on_bench (struct gomp_member *member)
{
  struct gomp_waiter waiter
      = { .wakeups = &member->wakeups, .wake_mask = GOMP_WAKE_ALL };
  uint32_t orders;
  /* Acquire: makes the region that we are enlisted for visible.  */
  while ((orders = load_acquire (&member->orders)) == GOMP_BENCHED)
    gomp_idle (&waiter);
  return orders;
}

/* Take part in regions until ORDERS no longer stand.  Return false if a fork
   has left the thread with no team to go on in.  */
static bool
serve (struct gomp_thread *self, struct gomp_member *member, uint32_t orders)
{
  struct gomp_team *team = member->team;
  uint32_t phase = orders & ~GOMP_BARRIER_ARRIVALS;
  do
    {
      gomp_set_up_member (self, member, phase);
      gomp_run_body (&member->task, team->fn, team->data);
      gomp_join_as_worker (self, member, phase);
      if (unlikely (team->forked))
        return false;
      phase += GOMP_BARRIER_ARRIVALS + 1;
    }
  /* Relaxed: new orders are given before the gate opens.  */
  while (load_relaxed (&member->orders) == orders);
  return true;
}

static NOINLINE void
work (struct gomp_thread *self)
{
  struct gomp_member *member = self->task->member;
  struct gomp_team *team = member->team;

  self->root_pc = GOMP_CALL_SITE;
  self->root_sp = GOMP_CALLER_SP;
  gomp_begin_worker (self);
  /* The primary may be adding seats, so MEMBERS can change.  */
  if (fetch_sub (&team->starting, 1, SEQ_CST) == 1)
    gomp_notify (&load_acquire (&team->members)[0]->wakeups, GOMP_WAKE_ALL);

  uint32_t orders;
  while ((orders = wait_on_bench (member)) != GOMP_DISMISSED
         && serve (self, member, orders))
    ;
  gomp_end_thread (self);
}

/* This frame is the root of every backtrace: see ROOT_PC.  */
static void *
gomp_worker_main (void *self)
{
  work (self);
  return NULL;
}

int
gomp_start_worker (struct gomp_member *member)
{
  struct gomp_thread *thread = gomp_new_thread ();
  thread->is_worker = true;
  thread->stack_size = gomp_settings.stack_size;
  thread->task = &member->task;
  thread->own_member = member;
  thread->own_team = member->team;
  thread->num = thread->own_num = member->num;
  member->thread = thread;
  member->orders = GOMP_BENCHED;
  gomp_registry_reserve ();
  fetch_add (&member->team->starting, 1, RELAXED);

  pthread_t id;
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  int error = pthread_attr_setstacksize (
      &attributes, thread->stack_size + gomp_settings.tls_size);
  if (!error)
    error = pthread_create (&id, &attributes, gomp_worker_main, thread);
  pthread_attr_destroy (&attributes);

  if (error)
    {
      fetch_sub (&member->team->starting, 1, RELAXED);
      gomp_registry_cancel ();
      member->thread = NULL;
      gomp_spare_thread (thread);
    }
  return error;
}
