/* The lock routines.  C and Fortran pass the same arguments.  */

#include "base/error.h"
#include "debug/events.h"
#include "records.h"
#include "sync/mutex.h"
#include "team/thread.h"

/* Eight bytes, which is all that Fortran and OpenMP 2.5 programs provide.  */
struct nest_lock
{
  uint32_t mutex;
  /* A task never changes threads, so its place on the holder's stack tells it
     from the other tasks there.  */
  uint32_t stack_depth : 12;
  uint32_t count : 20;
};

#define DEPTH_MASK 0xfffu
#define MAX_COUNT 0xfffffu

static void
init_lock (uint32_t *lock)
{
  *lock = 0;
}

static void
destroy_lock (void *lock UNUSED)
{
}

static void
set_lock (uint32_t *lock)
{
  gomp_mutex_acquire (gomp_self (), lock, GOMP_WAIT_LOCK);
  gomp_on_locked (lock);
}

static void
unset_lock (uint32_t *lock)
{
  gomp_on_unlock (lock);
  gomp_mutex_unlock (lock);
}

static int
test_lock (uint32_t *lock)
{
  bool taken = gomp_mutex_try (lock, gomp_self ()->holder_id);
  if (taken)
    gomp_on_locked (lock);
  return taken;
}

static void
init_nest_lock (struct nest_lock *lock)
{
  *lock = (struct nest_lock){ 0 };
}

/* Set LOCK once more and return its count; or 0 if it is someone else's and
   not WAIT.  Since OpenMP 3.0 the owner is a task, not a thread.  */
INLINE int
take_nest_lock (struct nest_lock *lock, bool by_task, bool wait)
{
  struct gomp_thread *self = gomp_self ();
  uint32_t depth = by_task ? self->task->stack_depth & DEPTH_MASK : 0;

  /* Relaxed: only this thread can have stored its own id.  */
  if ((load_relaxed (&lock->mutex) & GOMP_MUTEX_HOLDER) != self->holder_id
      || lock->stack_depth != depth)
    {
      if (wait)
        gomp_mutex_acquire (self, &lock->mutex, GOMP_WAIT_NEST_LOCK);
      else if (!gomp_mutex_try (&lock->mutex, self->holder_id))
        return 0;
      gomp_on_locked (&lock->mutex);
      lock->stack_depth = depth;
    }
  if (lock->count == MAX_COUNT)
    gomp_fatal ("a nestable lock was set more than %u times over", MAX_COUNT);
  return ++lock->count;
}

static void
set_nest_lock (struct nest_lock *lock)
{
  take_nest_lock (lock, true, true);
}

static int
test_nest_lock (struct nest_lock *lock)
{
  return take_nest_lock (lock, true, false);
}

static void
unset_nest_lock (struct nest_lock *lock)
{
  if (--lock->count == 0)
    unset_lock (&lock->mutex);
}

/* Only the shared library has symbol versions.  */
#ifdef PIC

static void
set_thread_nest_lock (struct nest_lock *lock)
{
  take_nest_lock (lock, false, true);
}

static int
test_thread_nest_lock (struct nest_lock *lock)
{
  return take_nest_lock (lock, false, false);
}

#if __has_attribute(symver)
/* Unlike the directive, the attribute survives link-time optimization.  */
#define VERSIONED(alias, function, symbol)                                    \
  EXPORT_ALIAS (alias, function) __attribute__ ((symver (symbol)))
#else
#define VERSIONED(alias, function, symbol)                                    \
  EXPORT_ALIAS (alias, function);                                             \
  __asm__(".symver " #alias "," symbol)
#endif

#define ENTRY(name, current, old)                                             \
  VERSIONED (current_##name, current, #name "@@OMP_3.0");                     \
  VERSIONED (old_##name, old, #name "@OMP_1.0")
#else
#define ENTRY(name, current, old) EXPORT_ALIAS (name, current)
#endif

#define ROUTINE(name, current, old)                                           \
  ENTRY (name, current, old);                                                 \
  ENTRY (name##_, current, old)

ROUTINE (omp_init_lock, init_lock, init_lock);
ROUTINE (omp_destroy_lock, destroy_lock, destroy_lock);
ROUTINE (omp_set_lock, set_lock, set_lock);
ROUTINE (omp_unset_lock, unset_lock, unset_lock);
ROUTINE (omp_test_lock, test_lock, test_lock);
ROUTINE (omp_init_nest_lock, init_nest_lock, init_nest_lock);
ROUTINE (omp_destroy_nest_lock, destroy_lock, destroy_lock);
ROUTINE (omp_set_nest_lock, set_nest_lock, set_thread_nest_lock);
ROUTINE (omp_unset_nest_lock, unset_nest_lock, unset_nest_lock);
ROUTINE (omp_test_nest_lock, test_nest_lock, test_thread_nest_lock);
