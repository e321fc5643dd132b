/* Waits outside OpenMP.  */

#include "inspect/waits/system/system.h"

#include "inspect/model/registers.h"

bool
find_system_wait (struct inspect_target *target, struct thread *thread,
                  struct wait *wait)
{
  static const struct wait_kind kind
      = { .name = "futex", .summary = "on a futex" };
  struct futex_wait futex;
  if (!futex_wait_of (target, thread, &futex))
    return false;
  wait->kind = &kind;
  wait->object = futex.address;
  wait->held_up = futex.unchanged;
  wait->timed = futex.timed;
  wait->open_ended = futex.timed || !futex.is_private;
  wait->asleep = wait->held_up && !wait->open_ended;
  return true;
}
