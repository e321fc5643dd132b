/* The single construct.  */

#include "base/self.h"
#include "debug/events.h"
#include "records.h"
#include "task/barrier.h"
#include "team/thread.h"

/* The team counts the constructs that have been taken, and each member those
   it has met.  */
INLINE bool
win_single (struct gomp_member *member)
{
  uint32_t turn = member->singles++;
  gomp_on_single_reached (member, GOMP_CALL_SITE);
  /* Looking first spares the losers from writing the line.  On libgomp they
     do, which makes the construct a fence.  */
  if (load_relaxed (&member->team->singles) == turn)
    return compare_exchange (&member->team->singles, &turn, turn + 1, SEQ_CST);
  full_fence ();
  return false;
}

EXPORT bool
GOMP_single_start (void)
{
  return win_single (gomp_self ()->task->member);
}

/* Return null to the thread that is to run the block, and to the others what
   it passes to GOMP_single_copy_end.  */
EXPORT void *
GOMP_single_copy_start (void)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_team *team = self->task->member->team;
  if (win_single (self->task->member))
    return NULL;
  GOMP_ENTER (self);
  /* After a cancellation nobody may be left to provide the data.  */
  return gomp_barrier (self, GOMP_WAIT_COPYPRIVATE) ? NULL : team->copyprivate;
}

EXPORT void
GOMP_single_copy_end (void *data)
{
  struct gomp_thread *self = gomp_self ();
  GOMP_ENTER (self);
  store_relaxed (&self->task->member->team->copyprivate, data);
  gomp_barrier (self, GOMP_WAIT_COPYPRIVATE);
}
