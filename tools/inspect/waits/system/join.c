/* Waits for a thread to end.  The kernel then clears a word in the thread's
   descriptor and wakes its waiters, through a futex that is not private.  */

#include "inspect/waits/system/join.h"

#include "inspect/model/nptl.h"

/* The word is the thread's id.  From glibc 2.43 on it is a small state that
   lies at most this far after the id.  */
#define MAX_STATE_DISTANCE 1024
#define MAX_STATE 3
#define DESCRIPTOR_ALIGNMENT 16

static const struct wait_kind join
    = { .name = "join", .summary = "for a thread to end" };

static struct thread *
joined_thread (struct waiter *waiter)
{
  struct inspect_target *target = waiter->target;
  const struct futex_wait *futex = &waiter->futex;
  uint64_t pthread = futex->address - tid_address (target, 0);
  struct thread *thread = thread_by_tid (target, futex->expected);
  if (thread && thread_by_descriptor (target, pthread) == thread
      && (pthread_of (target, thread) || is_libc_wait (waiter)))
    return thread;

  if (!futex->expected || futex->expected > MAX_STATE)
    return NULL;
  pthread -= pthread % DESCRIPTOR_ALIGNMENT;
  for (int back = 0; back < MAX_STATE_DISTANCE; back += DESCRIPTOR_ALIGNMENT)
    if ((thread = thread_by_pthread (target, pthread - back)))
      return thread;
  return NULL;
}

bool
find_join (struct waiter *waiter, struct wait *wait)
{
  struct thread *thread = waiter->futex.is_private || waiter->futex.is_pi
                              ? NULL
                              : joined_thread (waiter);
  if (!thread)
    return false;
  wait->kind = &join;
  wait->holder_status = HOLDER_KNOWN;
  wait->holder = thread;
  set_local (waiter, wait);
  return true;
}
