/* Waits for the global interpreter lock of CPython.  From 3.8 to 3.14 it is

     { interval, last_holder, locked, switch_number, cond, mutex,
       switch_cond, switch_mutex }

   with a word for each of the first four.  Where that lies differs between
   versions and builds, but the futex of a waiter is inside it.  */

#include "inspect/waits/system/python.h"

#include <elf.h>

#include "inspect/model/nptl.h"
#include "inspect/stacks/calls.h"
#include "inspect/waits/system/conditions.h"

#define CONDITION_SIZE 48

/* The interval is in microseconds, and 5,000 unless the program sets it.  */
#define MAX_INTERVAL UINT32_MAX

/* A thread state has its thread's pthread_t within this many words.  */
#define THREAD_STATE_WORDS 40

struct gil
{
  uint64_t address;
  bool locked;
  bool changing; /* A thread is taking it, and HOLDER may be the last one. */
  struct thread *holder;
  bool holder_ended;
};

bool
is_python (struct inspect_target *target, uint64_t address)
{
  struct addresses found = find_symbol (target, "PyGILState_Ensure");
  for (size_t i = 0; address && i < found.count; i++)
    if (module_at (target, found.items[i]) == module_at (target, address))
      return true;
  return false;
}

static void
find_holder (struct inspect_target *target, uint64_t state, struct gil *gil)
{
  for (uint64_t i = 0; i < THREAD_STATE_WORDS; i++)
    {
      uint64_t word = pointer_at (target, state + i * target->pointer_size);
      if ((gil->holder = thread_by_descriptor (target, word))
          || (gil->holder_ended = is_ended_thread (target, word)))
        return;
    }
}

/* Return whether CONDITION is the condition variable of a GIL.  */
static bool
read_gil (struct waiter *waiter, uint64_t condition, struct gil *gil)
{
  struct inspect_target *target = waiter->target;
  uint64_t word = target->pointer_size, address = condition - 4 * word;
  uint64_t interval = pointer_at (target, address);
  uint64_t state = pointer_at (target, address + word);
  uint64_t locked = int_at (target, address + 2 * word);
  uint64_t mutex_size = target->machine == EM_AARCH64 ? 48
                        : word == 8                   ? 40
                                                      : 24;
  uint64_t switch_mutex
      = int_at (target, condition + 2 * CONDITION_SIZE + mutex_size);
  if (address % word || !interval || interval > MAX_INTERVAL || locked > 1
      || switch_mutex > CONTENDED || state % word
      || pointer_at (target, state) == UNREADABLE
      || !is_inside (waiter, "pthread_cond_*wait*")
      || !is_python (target, caller_of (waiter)))
    return false;
  *gil = (struct gil){ address, locked, .changing = switch_mutex };
  find_holder (target, state, gil);
  return true;
}

/* Workers sometimes take the GIL with the thread state that their caller has
   saved.  That state names the caller, whichever of them uses it.  Such a
   worker calls PyEval_RestoreThread, and was not called by Python.  */
static bool
may_borrow_state (struct waiter *waiter)
{
  struct inspect_target *target = waiter->target;
  struct thread *thread = waiter->thread;
  load_frames (target, thread, SEARCHED_FRAMES);
  size_t end = thread->frames.count;
  while (end && !is_python (target, address_in_frame (thread, end - 1)))
    end--;
  if (!end || end == thread->frames.count)
    return false;
  return frame_matches (target, thread, end - 1, "PyEval_RestoreThread")
         || starts_with (called_routine (target, thread->frames.items[end].pc),
                         "PyEval_RestoreThread");
}

static const struct wait_kind gil_kind
    = { "gil", "for Python's GIL", .held_by = "held by", .is_lock = true };

bool
find_gil_wait (struct waiter *waiter, struct wait *wait)
{
  const struct futex_wait *futex = &waiter->futex;
  struct gil gil;
  bool found = false;
  /* Each time that the interval has passed, a waiter takes the mutex back.  */
  if (!futex->timed)
    found = futex->expected == CONTENDED
            && read_gil (waiter, futex->address - CONDITION_SIZE, &gil);
  for (size_t i = 0; futex->timed && !found && i < CONDITION_OFFSETS; i++)
    found = read_gil (waiter, futex->address - condition_offsets[i], &gil);
  if (!found || !futex->is_private)
    return false;

  /* After the timeout, the waiter only asks the holder to let go.  */
  bool held = gil.locked && !gil.changing;
  *wait = (struct wait){ .kind = &gil_kind,
                         .object = gil.address,
                         .held_up = gil.locked,
                         .asleep = held };
  if (!held)
    return true;
  wait->holder = gil.holder;
  if (!gil.holder)
    wait->holder_status
        = gil.holder_ended ? HOLDER_ENDED : HOLDER_NOT_RECORDED;
  else if (gil.holder == waiter->thread || may_borrow_state (waiter))
    wait->holder_status = HOLDER_LIKELY;
  else
    wait->holder_status = HOLDER_KNOWN;
  return true;
}
