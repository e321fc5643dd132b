/* Running a task, and all that follows from its end.  */

#include "task/execute.h"
#include "base/error.h"
#include "base/self.h"
#include "debug/events.h"
#include "task/counts.h"
#include "task/depend.h"
#include "task/deque.h"
#include "task/scheduler.h"
#include "task/shared-queue.h"
#include "team/pool.h"

NOINLINE void
gomp_run_body (struct gomp_task *task, void (*fn) (void *), void *data)
{
  gomp_on_body_begin ();
  gomp_call_body (task, fn, data);
}

static struct gomp_taskgroup *
counting_group (const struct gomp_task *task)
{
  return task->flags & GOMP_TASK_IN_GROUP ? task->group : NULL;
}

/* Settle a subtree with GROUP.  Return whether its owner may have something to
   do: go on, or run what the tasks that are left depend on.  */
static bool
settle_group (struct gomp_taskgroup *group)
{
  bool has_blocked = load_relaxed (&group->blocked);
  return fetch_add (&group->settled, GOMP_SUBTREE, SEQ_CST) + GOMP_SUBTREE == 0
         || has_blocked;
}

/* Settle UNITS with PARENT, which runs or ran as OWNER, and a subtree with
   GROUP unless that is null.  Either may be gone the moment that is done.
   Sequentially consistent: publishes the work, and serves gomp_notify.  */
static NOINLINE void
settle_shared (struct gomp_thread *self, struct gomp_task *parent,
               struct gomp_member *owner, struct gomp_taskgroup *group,
               gomp_task_count units)
{
  for (;;)
    {
      bool wake = group && settle_group (group);
      gomp_task_count left
          = fetch_add (&parent->settled, units, SEQ_CST) + units;
      if (left != GOMP_ORPHANED)
        {
          if (wake || !(left & (GOMP_CHILDREN | GOMP_ORPHANED)))
            gomp_wake_member (owner);
          return;
        }

      struct gomp_task *orphan = parent;
      parent = orphan->parent;
      owner = parent->member;
      group = counting_group (orphan);
      units = GOMP_SUBTREE;
      store_relaxed (&orphan->settled, orphan->pending);
      gomp_free_task (self, orphan);
    }
}

INLINE void
settle (struct gomp_thread *self, struct gomp_task *parent,
        struct gomp_member *owner, struct gomp_taskgroup *group,
        gomp_task_count units)
{
  /* A parent that is below us on this stack needs no atomics.  */
  if (owner == self->task->member
      && load_relaxed (&parent->status) == GOMP_TASK_STARTED)
    {
      parent->pending -= units;
      if (group)
        group->pending -= GOMP_SUBTREE;
    }
  else
    settle_shared (self, parent, owner, group, units);
}

/* Leave TASK, which only counts as a subtree any more, to its descendants.  */
static NOINLINE void
orphan (struct gomp_thread *self, struct gomp_task *task)
{
  /* Take the place of orphans that wait for this task alone.  Otherwise a task
     that ends by creating its successor would keep all its ancestors.  */
  struct gomp_task *parent;
  while (load_acquire (&(parent = task->parent)->settled)
         == GOMP_ORPHANED - GOMP_SUBTREE)
    {
      store_release (&task->parent, parent->parent);
      task->flags = (task->flags & ~GOMP_TASK_IN_GROUP)
                    | (parent->flags & GOMP_TASK_IN_GROUP);
      store_relaxed (&parent->settled, parent->pending);
      gomp_free_task (self, parent);
    }

  settle_shared (self, task, task->member, NULL,
                 GOMP_ORPHANED - task->pending);
}

void
gomp_abandon_task (struct gomp_thread *self, struct gomp_task *task)
{
  task->parent->spare_child = NULL;
  gomp_drop_spare_children (self, task);
  store_relaxed (&task->status, GOMP_TASK_FINISHED);
  gomp_count_task (task, GOMP_SUBTREE);
  orphan (self, task);
}

void
gomp_queue_task (struct gomp_member *member, struct gomp_task *task)
{
  gomp_on_task_queued (task);
  if (task->extra && task->extra->priority)
    gomp_shared_put (member->team, task);
  else
    gomp_deque_push (&member->deque, member->team, task);
  gomp_offer_task (member->team);
}

static bool
is_fulfilled (void *task)
{
  /* Acquire: pairs with omp_fulfill_event.  */
  return load_acquire (&((struct gomp_task *)task)->status)
         == GOMP_TASK_FINISHED;
}

static bool
no_task (const struct gomp_task *task UNUSED, void *object UNUSED)
{
  return false;
}

static const struct gomp_wait_rule event_rule
    = { .is_over = is_fulfilled, .may_run = no_task, .is_local = true };

/* The body of TASK, which has an event, has returned.  Return whether the task
   is ours to finish; if not, it may already be gone.  */
static bool
outlast_event (struct gomp_thread *self, struct gomp_task *task)
{
  bool undeferred = task->flags & GOMP_TASK_UNDEFERRED;
  store_relaxed (&task->status, GOMP_TASK_DETACHED);
  /* Acquire and release: the later of the two sees all that the other did.  */
  bool fulfilled
      = fetch_and (&task->extra->event_holds, ~GOMP_HOLD_BODY, ACQ_REL)
        == GOMP_HOLD_BODY;
  if (!undeferred)
    return fulfilled;
  if (!fulfilled)
    {
      gomp_begin_wait (self->task, GOMP_WAIT_EVENT, task);
      gomp_work_until (self, &event_rule, task);
      gomp_end_wait (self->task);
    }
  gomp_on_event_awaited (task);
  return true;
}

EXPORT void
omp_fulfill_event (uintptr_t handle)
{
  struct gomp_task *task = (struct gomp_task *)(handle - handle % CACHE_LINE);
  if (!task || handle != gomp_event_handle (task)
      || !(task->flags & GOMP_TASK_HAS_EVENT) || !task->extra
      || !(load_relaxed (&task->extra->event_holds) & GOMP_HOLD_EVENT))
    {
      /* The task may have been discarded, which its creator cannot know.  */
      if (gomp_settings.cancellation)
        return;
      gomp_fatal (
          "omp_fulfill_event: the event is invalid or already fulfilled");
    }
  gomp_on_event_fulfilled (task);
  if (fetch_and (&task->extra->event_holds, ~GOMP_HOLD_EVENT, ACQ_REL)
      != GOMP_HOLD_EVENT)
    return;

  /* This may be any thread, so a member of the task's team finishes it.  */
  struct gomp_member *member = task->member;
  bool undeferred = task->flags & GOMP_TASK_UNDEFERRED;
  store_seq_cst (&task->status, GOMP_TASK_FINISHED);
  if (undeferred)
    gomp_wake_member (member);
  else
    {
      gomp_shared_put (member->team, task);
      gomp_offer_task (member->team);
    }
}

/* Fortran passes the handle by value too.  */
EXPORT_ALIAS (omp_fulfill_event_, omp_fulfill_event);

static NOINLINE void
release_extra (struct gomp_thread *self, struct gomp_task *task)
{
  struct gomp_task_extra *extra = task->extra;
  struct gomp_task *ready
      = extra->link_count ? gomp_remove_dependences (self, task) : NULL;
  task->extra = NULL;
  in_program_order ();
  gomp_block_give (self, extra, (size_t)1 << extra->size_bits);

  while (ready)
    {
      struct gomp_task *next = ready->next;
      gomp_queue_task (self->task->member, ready);
      ready = next;
    }
}

void
gomp_run_task (struct gomp_thread *self, struct gomp_task *task)
{
  struct gomp_member *creator = task->member;
  if (unlikely (load_relaxed (&task->status) == GOMP_TASK_FINISHED))
    creator = task->parent->member;
  else
    {
      gomp_on_task_taken (task, gomp_task_data (task));
      /* What would have fulfilled its event may be discarded too.  */
      if (unlikely (gomp_is_discarded (task)))
        task->flags &= ~GOMP_TASK_HAS_EVENT;
      else if (unlikely (task->extra) && task->extra->runner)
        task->extra->runner (self, task);
      else
        gomp_execute (self, task, task->fn);
      gomp_free_task_data (self, task);
      gomp_on_task_done (task);
      if (unlikely (task->flags & GOMP_TASK_HAS_EVENT)
          && !outlast_event (self, task))
        return;
      store_relaxed (&task->status, GOMP_TASK_FINISHED);
    }
  if (task->extra)
    release_extra (self, task);

  struct gomp_task *parent = task->parent;
  if (likely (gomp_descendants_done (task)))
    {
      struct gomp_taskgroup *group = counting_group (task);
      gomp_free_task (self, task);
      settle (self, parent, creator, group, GOMP_CHILD + GOMP_SUBTREE);
    }
  else
    {
      settle (self, parent, creator, NULL, GOMP_CHILD);
      orphan (self, task);
    }
}
