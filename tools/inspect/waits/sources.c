/* The table of the sources of waits.  */

#include "inspect/waits/sources.h"

#include "inspect/model/registers.h"
#include "inspect/waits/openmp.h"
#include "inspect/waits/system/system.h"

/* The first that knows a thread's wait is believed.  */
static wait_source *const sources[] = { find_openmp_wait, find_system_wait };

const struct wait *
wait_of_thread (struct inspect_target *target, struct thread *thread)
{
  if (thread->wait)
    return thread->wait;
  struct wait *wait = thread->wait = NEW (&target->state.arena, struct wait);
  for (size_t i = 0; i < LENGTH (sources) && !thread->gone; i++)
    {
      if (sources[i](target, thread, wait))
        break;
      *wait = (struct wait){ 0 };
    }
  return wait;
}

bool
is_asleep (struct inspect_target *target, struct thread *thread)
{
  struct futex_wait futex;
  return wait_of_thread (target, thread)->asleep
         || (futex_wait_of (target, thread, &futex) && futex.unchanged
             && futex.is_private && !futex.timed);
}
