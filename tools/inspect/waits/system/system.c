/* Waits outside OpenMP: the table of their sources.  */

#include "inspect/waits/system/system.h"

#include "inspect/waits/system/calls.h"
#include "inspect/waits/system/conditions.h"
#include "inspect/waits/system/futex.h"
#include "inspect/waits/system/initializers.h"
#include "inspect/waits/system/join.h"
#include "inspect/waits/system/libc.h"
#include "inspect/waits/system/mutex.h"
#include "inspect/waits/system/private.h"
#include "inspect/waits/system/python.h"
#include "inspect/waits/system/rwlock.h"

/* The first that recognizes a wait is believed.  So the GIL comes before the
   mutex and the condition variable that it is made of, and a mutex before the
   condition variable whose waiter is taking it back.  */
static futex_source *const futex_sources[] = {
  find_gil_wait,       find_join,           find_mutex_wait,
  find_static_wait,    find_rwlock_wait,    find_condition_wait,
  find_semaphore_wait, find_barrier_wait,   find_future_wait,
  find_once_wait,      find_libc_lock_wait,
};

static bool
find_futex_wait (struct inspect_target *target, struct thread *thread,
                 struct wait *wait)
{
  struct waiter waiter = { target, thread, .frames_examined = false };
  const struct futex_wait *futex = &waiter.futex;
  if (!futex_wait_of (target, thread, &waiter.futex))
    return false;
  *wait = (struct wait){ &plain_futex, futex->address,
                         .held_up = futex->unchanged, .timed = futex->timed,
                         .open_ended = true };
  if (futex->is_private)
    set_local (&waiter, wait);
  for (size_t i = 0; i < LENGTH (futex_sources); i++)
    if (futex_sources[i](&waiter, wait))
      break;
  if (wait->kind == &plain_futex)
    wait->detail = thread->order;

  /* No other process can wake a futex in memory that it does not have.  But
     an unknown wait in the C library may be a join, which the kernel ends, of
     a thread that is no longer listed.  */
  if (!futex->is_private && wait->holder_status == HOLDER_NONE
      && wait->open_ended && !wait->timed
      && (wait->kind != &plain_futex || !is_libc_wait (&waiter))
      && is_private_memory (target, futex->address))
    set_local (&waiter, wait);
  return true;
}

bool
find_system_wait (struct inspect_target *target, struct thread *thread,
                  struct wait *wait)
{
  return find_futex_wait (target, thread, wait)
         || find_child_wait (target, thread, wait)
         || find_blocking_call (target, thread, wait)
         || find_spin_wait (target, thread, wait);
}
