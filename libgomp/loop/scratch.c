/* The memory that compiled code keeps in a workshare.  */

#include <stdlib.h>

#include "loop/scratch.h"
#include "base/memory.h"
#include "base/self.h"
#include "sync/mutex.h"
#include "task/barrier.h"
#include "task/reduction.h"
#include "task/taskgroup.h"
#include "team/thread.h"
#include "team/workshare.h"

void
gomp_equip_workshare (struct gomp_thread *self, uintptr_t *reductions,
                      void **scratch)
{
  if (!reductions && !scratch)
    return;
  const struct gomp_member *member = self->task->member;
  struct gomp_workshare *workshare = member->workshare;

  gomp_mutex_lock (&workshare->setup_lock);
  if (scratch)
    {
      if (!workshare->scratch)
        workshare->scratch = gomp_allocate ((uintptr_t)*scratch);
      *scratch = workshare->scratch;
    }
  if (reductions)
    workshare->reductions = gomp_join_reductions (
        self, reductions, workshare->reductions, member->team->size);
  gomp_mutex_unlock (&workshare->setup_lock);
}

EXPORT void
GOMP_scope_start (uintptr_t *reductions)
{
  struct gomp_thread *self = gomp_self ();
  gomp_enter_workshare (self->task->member);
  gomp_equip_workshare (self, reductions, NULL);
}

/* Called when the primary has combined the copies.  */
EXPORT void
GOMP_workshare_task_reduction_unregister (bool cancelled)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_member *member = self->task->member;
  GOMP_ENTER (self);
  gomp_end_taskgroup (self);
  /* Others may still be at work on the copies, which then go with the
     workshare.  */
  if (cancelled)
    return;
  if (member->num == 0)
    {
      free (member->workshare->reductions);
      member->workshare->reductions = NULL;
    }
  gomp_barrier (self, GOMP_WAIT_WORKSHARE_BARRIER);
}
