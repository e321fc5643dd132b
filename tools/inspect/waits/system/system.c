/* Waits outside OpenMP: the table of their sources.  */

#include "inspect/waits/system/system.h"

#include "inspect/waits/system/calls.h"
#include "inspect/waits/system/conditions.h"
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

/* How far up the stack code from the C++ library's headers can reach.  */
#define HEADER_FRAMES 8

static bool
is_in_header (struct inspect_target *target, const struct thread *thread,
              const char *header)
{
  for (size_t i = 0; i < thread->frames.count && i < HEADER_FRAMES; i++)
    {
      const struct code *code = code_at (target, address_in_frame (thread, i));
      for (size_t j = 0; j < code->count; j++)
        if (code->items[j].file
            && strcmp (file_name (code->items[j].file), header) == 0)
          return true;
    }
  return false;
}

/* WAIT's DETAIL is the index of its thread.  */
static const char *
name_futex (struct inspect_target *target, const struct wait *wait)
{
  /* The waits of C++20 are inline code.  The last of these headers serves the
     others, which a tail call may hide.  */
  static const char *const classes[][2]
      = { { "latch", "std::latch" },
          { "barrier", "std::barrier" },
          { "semaphore", "std::counting_semaphore" },
          { "atomic_wait.h", "C++ atomic, latch, barrier or semaphore" } };
  const struct thread *thread = all_threads (target)->items[wait->detail];
  const char *variable = variable_at (target, wait->object);
  for (size_t i = 0; i < LENGTH (classes); i++)
    if (is_in_header (target, thread, classes[i][0]))
      /* Objects of another size than a futex share the library's words.  */
      return variable && !starts_with (variable, "std::")
                 ? name_variable (target, wait, classes[i][1])
                 : SAY (target, "a %s", classes[i][1]);
  return name_variable (target, wait, "futex");
}

static const struct wait_kind plain_futex
    = { "futex", "on a futex", .name_object = name_futex,
        .may_be_semaphore = true };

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

  /* The C library's other shared waits are ended by the kernel, when a thread
     ends that may no longer be listed.  */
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
