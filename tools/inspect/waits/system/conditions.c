/* Waits that any thread might end: on condition variables, semaphores, pthread
   barriers and futures.  */

#include "inspect/waits/system/conditions.h"

#include <linux/futex.h>

#include "inspect/waits/system/python.h"

/* From glibc 2.25 on there are two groups of waiters, with a word each, which
   2.41 moved forward.  Before, there was one word.  */
const uint8_t condition_offsets[] = { 40, 44, 32, 36, 4 };

static const char *
name_condition (struct inspect_target *target, const struct wait *wait)
{
  return name_variable (target, wait, "condition variable");
}

static const struct wait_kind condition
    = { "condition_variable", "on a condition variable",
        .name_object = name_condition };

static const struct wait_kind destruction = {
  .name = "condition_variable",
  .summary
  = "to destroy a condition variable that another thread still waits on"
};

bool
find_condition_wait (struct waiter *waiter, struct wait *wait)
{
  /* This is how a program hangs in exit with a static std::condition_variable
     and a detached thread.  */
  if (is_inside (waiter, "pthread_cond_destroy*"))
    {
      wait->kind = &destruction;
      return true;
    }
  int frame = find_frame (waiter, "pthread_cond_*wait*");
  if (frame < 0)
    return false;
  wait->kind = &condition;
  /* The frame has its address, for the case that the thread is cancelled.  */
  struct span span = frame_span (waiter->thread, frame);
  for (size_t i = 0; i < CONDITION_OFFSETS; i++)
    if (span_has_pointer (waiter->target, span,
                          waiter->futex.address - condition_offsets[i]))
      {
        wait->object -= condition_offsets[i];
        break;
      }
  return true;
}

static const char *
name_semaphore (struct inspect_target *target, const struct wait *wait)
{
  return name_variable (target, wait, "semaphore");
}

static const struct wait_kind semaphore
    = { "semaphore", "on a semaphore", .name_object = name_semaphore,
        .may_be_semaphore = true };
static const struct wait_kind python_lock
    = { .name = "python_lock", .summary = "for a Python lock" };

bool
find_semaphore_wait (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  const struct futex_wait *futex = &waiter->futex;
  /* On 64 bits, the value and the number of waiters are the halves of one
     word.  On 32 bits, the lowest bit of the value says that there are any. */
  bool wide = target->pointer_size == 8;
  uint64_t start = wide ? futex->address & ~UINT64_C (7) : futex->address;
  uint64_t waiters = int_at (target, wide ? futex->address ^ 4 : start + 12);
  uint64_t operation = system_call_of (target, waiter->thread)->arguments[1];
  bool fits = futex->expected == !wide && waiters && waiters <= MAX_TID
              && ((int)operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
  if (futex->expected > 1
      || !((fits && is_unnamed_libc_wait (waiter))
           || is_inside (waiter, "*sem_*wait*")))
    return false;
  /* Python's locks are made of these, and its users never see them.  */
  wait->kind = futex->is_private && is_python (target, caller_of (waiter))
                   ? &python_lock
                   : &semaphore;
  wait->object = start;
  return true;
}

static const char *
name_barrier (struct inspect_target *target, const struct wait *wait)
{
  return name_variable (target, wait, "pthread barrier");
}

static const struct wait_kind barrier
    = { "pthread_barrier", "at a pthread barrier",
        .name_object = name_barrier };

bool
find_barrier_wait (struct waiter *waiter, struct wait *wait)
{
  if (!is_inside (waiter, "pthread_barrier_wait*"))
    return false;
  wait->kind = &barrier;
  /* The futex is the second word, and before glibc 2.23 the first.  */
  wait->object -= waiter->target->pointer_size == 8 ? wait->object % 8 : 4;
  return true;
}

static const struct wait_kind future
    = { .name = "future", .summary = "for a std::future" };

bool
find_future_wait (struct waiter *waiter, struct wait *wait)
{
  if (waiter->futex.is_private
      || find_caller (waiter, "*__atomic_futex_unsigned_base*") < 0)
    return false;
  wait->kind = &future;
  set_local (waiter, wait);
  return true;
}
