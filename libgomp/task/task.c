/* Creating explicit tasks.  */

#include <string.h>

#include "task/task.h"
#include "base/self.h"
#include "debug/events.h"
#include "task/counts.h"
#include "task/depend.h"
#include "task/deque.h"
#include "task/execute.h"
#include "task/scheduler.h"
#include "task/taskgroup.h"
#include "team/pool.h"
#include "team/thread.h"

enum
{
  /* See drain_backlog.  */
  DEPENDENTS_PER_THREAD = 4 * GOMP_TASKS_PER_THREAD
};

/* Whether PARENT may run the child SPEC at once, though it could defer it.  */
INLINE bool
may_run_at_once (const struct gomp_task *parent,
                 const struct gomp_task_spec *spec)
{
  const struct gomp_member *member = parent->member;
  /* libgomp queues any number of these.  */
  if (unlikely (spec->flags & GOMP_TASK_TARGET))
    return false;
  return gomp_enough_queued (parent)
         || (unlikely (spec->priority)
             && (int32_t)load_relaxed (&member->team->prioritized_count)
                        + gomp_deque_length (&member->deque)
                    > parent->queue_limit);
}

/* A record with what is the same for all children of PARENT.  */
INLINE struct gomp_task *
new_child (struct gomp_thread *self, struct gomp_task *parent)
{
  struct gomp_task *task = gomp_pool_take (self, GOMP_TASK_POOL);
  task->parent = parent;
  task->member = parent->member;
  task->was_queued = false;
  return task;
}

INLINE void
describe (struct gomp_task *task, const struct gomp_task *parent,
          void (*fn) (void *), unsigned flags)
{
  task->flags = flags | (parent->flags & GOMP_TASK_FINAL);
  task->fn = fn;
  task->site = parent->enter_site;
  task->group = parent->group;
  task->icvs = parent->icvs;
}

INLINE struct gomp_task *
new_task (struct gomp_thread *self, void (*fn) (void *), unsigned flags)
{
  struct gomp_task *parent = self->task, *task = new_child (self, parent);
  describe (task, parent, fn, flags);
  return task;
}

static struct gomp_task *
spare_child_of (struct gomp_thread *self, struct gomp_task *parent)
{
  if (!parent->spare_child)
    {
      parent->spare_child = new_child (self, parent);
      gomp_stack_task (parent->spare_child, parent, false);
    }
  return parent->spare_child;
}

/* Most data is a few words, for which calling memcpy takes longer.  */
INLINE void
copy_data (char *to, const char *from, size_t size)
{
  if (size > sizeof ((struct gomp_task *)NULL)->small_data || size % 4)
    memcpy (to, from, size);
  else
    for (size_t at = 0; at < size; at += 4)
      {
        /* Wider loads would stall on the caller's fresh, narrower stores.  */
        memcpy (to + at, from + at, 4);
        in_program_order ();
      }
}

/* Give TASK its data, and return that.  One that runs AT_ONCE may borrow the
   caller's.  */
INLINE void *
capture_data (struct gomp_thread *self, struct gomp_task *task,
              const struct gomp_task_spec *spec, bool at_once)
{
  char *data = task->small_data;
  if (at_once && !spec->copy)
    {
      data = spec->data;
      *gomp_data_block (task) = (struct gomp_data_block){ .data = data };
      task->data_apart = true;
    }
  else
    {
      if (spec->size > sizeof task->small_data || spec->alignment > 16
          || GOMP_TSAN)
        {
          size_t slack = spec->alignment > CACHE_LINE ? spec->alignment : 0;
          size_t size = (spec->size ? spec->size : 1) + slack;
          char *memory = data = gomp_take_data_memory (self, size);
          if (slack)
            data += -(uintptr_t)data & (slack - 1);
          *gomp_data_block (task)
              = (struct gomp_data_block){ data, memory, size };
          task->data_apart = true;
        }
      if (likely (!spec->copy))
        copy_data (data, spec->data, spec->size);
      else
        {
          /* Copy constructors are the program's code, and may call us.  */
          struct gomp_task *parent = self->task;
          void *frame = parent->enter_frame;
          spec->copy (data, spec->data);
          gomp_enter (parent, frame, task->site);
          task->flags |= GOMP_TASK_CONSTRUCTED;
        }
    }
  if (spec->range)
    gomp_store_bounds (spec->range, data);
  return data;
}

INLINE void
end_spare_child (struct gomp_thread *self, struct gomp_task *task)
{
  if (likely (gomp_descendants_done (task)))
    gomp_retire_task (self, task);
  else
    gomp_abandon_task (self, task);
}

/* Nothing can wait for such a task, so it is not even counted.  */
INLINE void
run_at_once (struct gomp_thread *self, const struct gomp_task_spec *spec)
{
  struct gomp_task *parent = self->task, *task = spare_child_of (self, parent);
  describe (task, parent, spec->fn, spec->flags | GOMP_TASK_UNDEFERRED);
  /* A copy constructor may create tasks, which must not take this record.  */
  parent->spare_child = NULL;
  void *data = capture_data (self, task, spec, true);
  gomp_drop_spare_children (self, parent);
  parent->spare_child = task;
  gomp_run_stacked (self, parent, task, spec->fn, data);
  gomp_free_task_data (self, task);
  end_spare_child (self, task);
  /* GOMP_task uses a spare child without asking whether it is cancelled.  */
  if (unlikely (gomp_settings.cancellation))
    gomp_drop_spare_children (self, parent);
}

INLINE void
defer (struct gomp_thread *self, const struct gomp_task_spec *spec)
{
  struct gomp_task *task = new_task (self, spec->fn, spec->flags);
  struct gomp_member *member = task->member;
  gomp_on_task_created (task, capture_data (self, task, spec, false));
  gomp_count_task (task, GOMP_CHILD + GOMP_SUBTREE);
  in_program_order ();
  store_relaxed (&task->status, GOMP_TASK_QUEUED);
  gomp_on_task_queued (task);
  gomp_deque_push (&member->deque, member->team, task);
  gomp_offer_task (member->team);
}

static void
add_extra (struct gomp_thread *self, struct gomp_task *task,
           const struct gomp_task_spec *spec)
{
  size_t links = spec->depend ? gomp_count_links (spec->depend) : 0;
  size_t size = sizeof *task->extra + links * sizeof task->extra->links[0];
  bool has_range = spec->range && spec->runner;
  if (has_range)
    size += sizeof *spec->range;
  struct gomp_task_extra *extra = gomp_block_take (self, size);
  *extra = (struct gomp_task_extra){
    .task = task,
    .runner = spec->runner,
    .priority = spec->priority,
    .has_range = has_range,
    .size_bits = 64 - __builtin_clzll (size - 1),
  };
  if (has_range)
    *(struct gomp_task_range *)extra->links = *spec->range;
  task->extra = extra;
  if (spec->event)
    {
      task->flags |= GOMP_TASK_HAS_EVENT;
      extra->event_holds = GOMP_HOLD_BODY | GOMP_HOLD_EVENT;
      /* The task's own copy of the handle is the start of its data.  */
      *(uintptr_t *)spec->event = gomp_event_handle (task);
      if (spec->data)
        *(uintptr_t *)spec->data = gomp_event_handle (task);
    }
}

static bool
is_unblocked (void *task)
{
  /* Acquire: makes the work of the tasks it depended on visible.  */
  return load_acquire (&((struct gomp_task *)task)->status)
         != GOMP_TASK_BLOCKED;
}

/* PARENT has created a blocked child, with the queues full.  libgomp would
   wait for its dependences, and run children meanwhile, which bounds the
   memory in use.  Waiting could be for ever, if PARENT has an event to fulfil.
   So we only run a child, once a good many have piled up.  */
static void
drain_backlog (struct gomp_thread *self, struct gomp_task *parent)
{
  struct gomp_member *member = parent->member;
  if (gomp_dependent_count (parent)
      <= DEPENDENTS_PER_THREAD * member->team->size)
    return;
  struct gomp_task *child
      = gomp_deque_pop (&member->deque, member->team, gomp_is_child, parent);
  if (child)
    gomp_run_task (self, child);
}

static bool
is_sibling (const struct gomp_task *task, void *waiting)
{
  return task->parent == ((struct gomp_task *)waiting)->parent;
}

static bool
is_awaited_sibling (const struct gomp_task *task, void *waiting)
{
  return is_sibling (task, waiting) && task->extra
         && load_relaxed (&task->extra->awaited);
}

/* The tasks that it depends on may in turn depend on any of its siblings.  */
static const struct gomp_wait_rule dependence_rule = {
  .is_over = is_unblocked, .may_run = is_sibling, .prefers = is_awaited_sibling
};

/* Create a task that needs an extra block.  If it runs AT_ONCE, the parent
   waits for its dependences; but for its event only if it is undeferred.  */
static NOINLINE void
create_special (struct gomp_thread *self, const struct gomp_task_spec *spec,
                bool at_once)
{
  struct gomp_task *parent = self->task;
  bool run_if_ready = at_once || may_run_at_once (parent, spec);

  struct gomp_task *task = new_task (
      self, spec->fn, spec->flags | (at_once ? GOMP_TASK_UNDEFERRED : 0));
  add_extra (self, task, spec);
  if (!at_once)
    gomp_on_task_created (task, capture_data (self, task, spec, false));
  gomp_count_task (task, GOMP_CHILD + GOMP_SUBTREE);
  in_program_order ();

  if (!spec->depend)
    store_relaxed (&task->status, GOMP_TASK_QUEUED);
  else if (!gomp_add_dependences (self, task, spec->depend))
    {
      if (!at_once)
        {
          if (run_if_ready)
            drain_backlog (self, parent);
          return;
        }
      gomp_begin_wait (parent, GOMP_WAIT_DEPENDENCES, task);
      gomp_work_until (self, &dependence_rule, task);
      gomp_end_wait (parent);
    }

  /* Only now, as on libgomp: a copy constructor may read what the tasks that
     we waited for have written.  */
  if (at_once)
    {
      gomp_on_dependences_met (task);
      capture_data (self, task, spec, true);
    }
  if (!gomp_is_undeferred (parent, spec->flags))
    task->flags &= ~GOMP_TASK_UNDEFERRED;
  if (run_if_ready)
    gomp_run_task (self, task);
  else
    gomp_queue_task (parent->member, task);
}

INLINE void
create (struct gomp_thread *self, const struct gomp_task_spec *spec)
{
  struct gomp_task *parent = self->task;
  if (unlikely (gomp_settings.cancellation) && gomp_tasks_cancelled (parent))
    {
      if (spec->event)
        *(uintptr_t *)spec->event = 0;
      return;
    }

  bool at_once = gomp_runs_at_once (parent, spec->flags);
  /* ThreadSanitizer must also hear of dependences on tasks that are over.  */
  bool special = spec->event || spec->runner || (GOMP_TSAN && spec->depend);
  if (likely (!special && !(spec->depend && gomp_dependent_count (parent)))
      && (at_once || may_run_at_once (parent, spec)))
    {
      if (likely (spec->fn))
        run_at_once (self, spec);
    }
  else if (likely (!special && !spec->depend && !spec->priority))
    defer (self, spec);
  else
    {
      /* A copy, so that the common cases can keep SPEC in registers.  */
      struct gomp_task_spec copy = *spec;
      create_special (self, &copy, at_once);
    }
}

void
gomp_create_task (struct gomp_thread *self, const struct gomp_task_spec *spec)
{
  create (self, spec);
}

void
gomp_run_range_at_once (struct gomp_thread *self, struct gomp_task_spec spec)
{
  struct gomp_task_range range = *spec.range;
  spec.range = &range;
  for (; range.first < range.last; range.first++)
    {
      if (unlikely (gomp_settings.cancellation)
          && gomp_tasks_cancelled (self->task))
        return;
      run_at_once (self, &spec);
    }
}

void
gomp_create_siblings (struct gomp_thread *self, struct gomp_task *model,
                      struct gomp_member *creator,
                      const struct gomp_icvs *icvs,
                      const struct gomp_task_range *range)
{
  struct gomp_task_spec spec = { .data = gomp_task_data (model),
                                 .size = range->size,
                                 .alignment = range->alignment,
                                 .runner = model->extra->runner,
                                 .range = range };
  struct gomp_task *task = gomp_pool_take (self, GOMP_TASK_POOL);
  task->flags = model->flags;
  task->fn = model->fn;
  task->parent = model->parent;
  task->member = creator;
  task->site = model->site;
  task->group = model->group;
  task->icvs = *icvs;
  add_extra (self, task, &spec);
  gomp_on_task_created (task, capture_data (self, task, &spec, false));

  /* Relaxed: MODEL keeps both counts from running out meanwhile.  */
  fetch_sub (&task->parent->settled, GOMP_CHILD + GOMP_SUBTREE, RELAXED);
  if (task->flags & GOMP_TASK_IN_GROUP)
    fetch_sub (&task->group->settled, GOMP_SUBTREE, RELAXED);
  in_program_order ();
  store_relaxed (&task->status, GOMP_TASK_QUEUED);
  gomp_queue_task (self->task->member, task);
}

/* Older compilers pass fewer arguments, and never set their flags.  */
#define RARE_CLAUSES                                                          \
  (GOMP_CLAUSE_DEPEND | GOMP_CLAUSE_PRIORITY | GOMP_CLAUSE_DETACH)

static NOINLINE void
create_plain (void (*fn) (void *), void *data, void (*copy) (void *, void *),
              long size, long alignment, uint8_t flags)
{
  create (gomp_self_if_any (),
          &(struct gomp_task_spec){ .fn = fn,
                                    .data = data,
                                    .copy = copy,
                                    .size = size,
                                    .alignment = alignment,
                                    .flags = flags });
}

/* What create would find, for the commonest case and with fewer tests.  */
INLINE bool
spare_child_will_do (const struct gomp_task *parent, uint8_t flags)
{
  return likely (parent->spare_child)
         && (likely (gomp_enough_queued (parent))
             || gomp_is_undeferred (parent, flags));
}

EXPORT void
GOMP_task (void (*fn) (void *), void *data, void (*copy) (void *, void *),
           long size, long alignment, bool may_defer, unsigned clauses,
           void **depend, int priority, void *event)
{
  struct gomp_thread *self = gomp_self ();
  struct gomp_task *parent = self->task;
  GOMP_ENTER (self);
  uint8_t flags = gomp_task_flags (clauses, may_defer);

  if (unlikely (clauses & RARE_CLAUSES))
    gomp_create_task (
        self, &(struct gomp_task_spec){
                  .fn = fn,
                  .data = data,
                  .copy = copy,
                  .size = size,
                  .alignment = alignment,
                  .depend = clauses & GOMP_CLAUSE_DEPEND ? depend : NULL,
                  .event = clauses & GOMP_CLAUSE_DETACH ? event : NULL,
                  .priority = clauses & GOMP_CLAUSE_PRIORITY
                                  ? gomp_task_priority (priority)
                                  : 0,
                  .flags = flags,
              });
  else if (likely (!copy && spare_child_will_do (parent, flags)))
    {
      struct gomp_task *task = parent->spare_child;
      describe (task, parent, fn, flags | GOMP_TASK_UNDEFERRED);
      gomp_run_stacked (self, parent, task, fn, data);
      end_spare_child (self, task);
    }
  else
    create_plain (fn, data, copy, size, alignment, flags);
}
