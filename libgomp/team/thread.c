/* The life of a thread record, and of initial threads in particular.  */

#include "team/thread.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/self.h"
#include "debug/breakpoints.h"
#include "debug/events.h"
#include "debug/registry.h"
#include "env/environment.h"
#include "sync/mutex.h"
#include "team/fork.h"
#include "team/region.h"
#include "team/team.h"

/* Set for initial threads, to learn when they end.  */
static pthread_key_t exit_key;

static struct gomp_thread *spare_threads;

struct gomp_thread *
gomp_new_thread (void)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  struct gomp_thread *thread = spare_threads;
  if (thread)
    spare_threads = thread->next_spare;
  uint32_t id = gomp_new_holder_id ();
  gomp_mutex_unlock (&gomp_registry_mutex);

  /* A spare record keeps its generation and its caches.  */
  if (!thread)
    thread = gomp_allocate (sizeof *thread);
  thread->holder_id = id;
  thread->is_worker = false;
  thread->own_member = NULL;
  thread->place = -1;
  thread->history = (struct gomp_spin_history){ 0 };
  thread->root_pc = thread->root_sp = NULL;
  thread->stack_size = 0;
  thread->displayed_affinity[0] = thread->displayed_affinity[1] = 0;
  return thread;
}

void
gomp_spare_thread (struct gomp_thread *thread)
{
  gomp_mutex_lock (&gomp_registry_mutex);
  thread->next_spare = spare_threads;
  spare_threads = thread;
  gomp_mutex_unlock (&gomp_registry_mutex);
}

void
gomp_begin_worker (struct gomp_thread *self)
{
  gomp_tls_self = self;
  gomp_measure_tls ();
  gomp_register (self);
  gomp_on_thread_begin ();
}

static bool
is_outside_regions (const struct gomp_thread *self)
{
  return !self->is_worker && !self->task->member->team->encountering;
}

void
gomp_end_thread (struct gomp_thread *self)
{
  gomp_on_thread_end ();
  gomp_unregister (self);
  gomp_tls_self = NULL;
}

static void
end_initial_thread (void *record)
{
  struct gomp_thread *self = record;
  struct gomp_team *team = self->task->member->team;

  /* After a pthread_exit inside a construct, its records stay in use.  */
  bool clean = is_outside_regions (self)
               && self->task == &team->members[0]->task
               && self->task->pending == load_acquire (&self->task->settled);
  /* The workers' destructors may need a lock that our joiner holds.  */
  if (is_outside_regions (self))
    gomp_dismiss_workers (team, false);
  gomp_end_thread (self);
  if (clean)
    {
      team->generation &= ~GOMP_GENERATION_LIVE;
      gomp_spare_team (team);
      gomp_spare_thread (self);
    }
}

static struct gomp_thread *
register_initial_thread (void)
{
  struct gomp_thread *self = gomp_new_thread ();
  gomp_begin_program_region (self);
  gomp_registry_reserve ();
  gomp_register (self);
  if (pthread_setspecific (exit_key, self))
    gomp_fatal ("out of memory registering a thread");
  return self;
}

static void
initialize (void)
{
  gomp_read_environment ();
  if (pthread_key_create (&exit_key, end_initial_thread))
    gomp_fatal ("no thread-specific data key is left");
  gomp_watch_forks ();
  register_initial_thread ();
  gomp_publish_ompd ();
}

/* Early, for the sake of other constructors in a static link.  */
static __attribute__ ((constructor (101))) void
initialize_once (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, initialize);
}

/* No key's destructor runs for the thread that calls exit.  It stays an OpenMP
   thread, since other destructors may yet start regions.  */
static __attribute__ ((destructor (101))) void
announce_exit (void)
{
  if (gomp_tls_self && !gomp_tls_self->is_worker)
    gomp_on_thread_end ();
}

struct gomp_thread *
gomp_known_self (void)
{
  return gomp_tls_self ? gomp_tls_self : pthread_getspecific (exit_key);
}

struct gomp_thread *
gomp_adopt_thread (void)
{
  initialize_once ();
  struct gomp_thread *self = gomp_known_self ();
  gomp_tls_self = self ? self : register_initial_thread ();
  gomp_on_thread_begin ();
  return gomp_tls_self;
}

bool
gomp_release_workers (void)
{
  struct gomp_thread *self = gomp_tls_self;
  if (self && !is_outside_regions (self))
    return false;
  if (self)
    gomp_dismiss_workers (self->task->member->team, true);
  return true;
}
