/* Creating explicit tasks.  */

#include <string.h>

#include "task/execute.h"
#include "task/task.h"

enum
{
  /* A member queues this many tasks for each thread of a small team.  */
  QUEUED_PER_THREAD = 64,
  /* Below this many generations of tasks, a short queue is enough: its tasks
     are the roots of large trees.  */
  RECURSION_DEPTH = 4,
  /* A task that ends by creating its successor must not recurse for ever.  */
  MAX_STACKED = 96
};

/* How many tasks its member may have queued before PARENT runs a child
   itself.  */
INLINE uint32_t
queue_limit (const struct gomp_task *parent)
{
  uint32_t size = parent->member->team->size;
  if (parent->depth >= RECURSION_DEPTH)
    return 2 * size + 2;
  return size <= 4 ? QUEUED_PER_THREAD * size
                   : QUEUED_PER_THREAD * 4 + 2 * size;
}

/* Whether the other members have enough to steal without another task.  */
INLINE bool
has_queued_enough (const struct gomp_task *parent, int priority)
{
  const struct gomp_team *team = parent->member->team;
  if (unlikely (priority))
    return load_relaxed (&team->shared_count) >= QUEUED_PER_THREAD * team->size
           && parent->stack_depth < MAX_STACKED;
  if (unlikely (parent->stack_depth >= MAX_STACKED))
    return parent->pending - load_relaxed (&parent->settled)
           >= QUEUED_PER_THREAD * team->size * GOMP_SUBTREE;
  return gomp_deque_holds (parent->member, queue_limit (parent));
}

/* A record with what is the same for all children of PARENT.  */
INLINE struct gomp_task *
new_child (struct gomp_thread *self, struct gomp_task *parent)
{
  struct gomp_task *task = gomp_pool_take (self, GOMP_TASK_POOL);
  store_relaxed (&task->parent, parent);
  task->member = parent->member;
  task->depth = parent->depth + (parent->depth < RECURSION_DEPTH);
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
stand_in_for (struct gomp_thread *self, struct gomp_task *parent)
{
  if (parent->spare_child)
    return parent->spare_child;
  struct gomp_task *task = parent->spare_child = new_child (self, parent);
  gomp_stack_task (task, parent);
  uint32_t limit = parent->member->team->level ? queue_limit (parent) : 0;
  task->queue_limit = limit < UINT16_MAX ? limit : UINT16_MAX;
  return task;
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
      if (spec->size > sizeof task->small_data || spec->alignment > 16)
        {
          size_t slack = spec->alignment > CACHE_LINE ? spec->alignment : 0;
          size_t size = (spec->size ? spec->size : 1) + slack;
          char *memory = data = gomp_block_take (self, size);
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
end_stand_in (struct gomp_thread *self, struct gomp_task *task)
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
  struct gomp_task *parent = self->task, *task = stand_in_for (self, parent);
  describe (task, parent, spec->fn, spec->flags | GOMP_TASK_UNDEFERRED);
  /* A copy constructor may create tasks, which must not take this record.  */
  parent->spare_child = NULL;
  void *data = capture_data (self, task, spec, true);
  gomp_drop_spare_children (self, parent);
  parent->spare_child = task;
  gomp_run_stacked (self, parent, task, spec->fn, data);
  gomp_free_task_data (self, task);
  end_stand_in (self, task);
  /* GOMP_task uses a stand-in without asking about these.  */
  if (unlikely (gomp_settings.cancellation
                || parent->stack_depth >= MAX_STACKED))
    gomp_drop_spare_children (self, parent);
}

INLINE void
defer (struct gomp_thread *self, const struct gomp_task_spec *spec)
{
  struct gomp_task *task = new_task (self, spec->fn, spec->flags);
  struct gomp_member *member = task->member;
  capture_data (self, task, spec, false);
  gomp_count_task (task, GOMP_CHILD + GOMP_SUBTREE);
  in_program_order ();
  store_relaxed (&task->status, GOMP_TASK_QUEUED);
  gomp_deque_push (member, task);
  gomp_offer_task (member->team);
}

INLINE bool
is_several (const struct gomp_task_spec *spec)
{
  return spec->range && spec->range->last - spec->range->first > 1;
}

static void
add_extra (struct gomp_thread *self, struct gomp_task *task,
           const struct gomp_task_spec *spec)
{
  size_t links = spec->depend ? gomp_count_links (spec->depend) : 0;
  size_t size = sizeof *task->extra + links * sizeof task->extra->links[0];
  if (is_several (spec))
    size += sizeof *spec->range;
  struct gomp_task_extra *extra = gomp_block_take (self, size);
  *extra
      = (struct gomp_task_extra){ .task = task,
                                  .priority = spec->priority,
                                  .size = size,
                                  .is_target_region = spec->is_target_region };
  if (is_several (spec))
    {
      extra->has_range = true;
      *(struct gomp_task_range *)extra->links = *spec->range;
    }
  task->extra = extra;
  if (spec->event)
    {
      task->flags |= GOMP_TASK_HAS_EVENT;
      extra->event_holds = GOMP_HOLD_BODY | GOMP_HOLD_EVENT;
      /* The task's own copy of the handle is the start of its data.  */
      *(void **)spec->event = task;
      if (spec->data)
        *(void **)spec->data = task;
    }
}

static bool
is_unblocked (void *task)
{
  /* Acquire: makes the work of the tasks it depended on visible.  */
  return load_acquire (&((struct gomp_task *)task)->status)
         != GOMP_TASK_BLOCKED;
}

/* A task that needs an extra block.  Of one that runs AT_ONCE, the parent
   waits for the event too only if it is undeferred.  */
static NOINLINE void
create_special (struct gomp_thread *self, const struct gomp_task_spec *spec,
                bool at_once)
{
  struct gomp_task *parent = self->task;
  struct gomp_task *task = new_task (
      self, spec->fn, spec->flags | (at_once ? GOMP_TASK_UNDEFERRED : 0));
  add_extra (self, task, spec);
  capture_data (self, task, spec, at_once);
  gomp_count_task (task, GOMP_CHILD + GOMP_SUBTREE);
  in_program_order ();

  bool ready = true;
  if (spec->depend)
    ready = gomp_add_dependences (self, task, spec->depend);
  else
    store_relaxed (&task->status, GOMP_TASK_QUEUED);

  if (at_once)
    {
      if (!ready)
        {
          gomp_begin_wait (parent, GOMP_WAIT_DEPENDENCES, task);
          gomp_work_until (self, is_unblocked, task, false);
          gomp_end_wait (parent);
        }
      if (!gomp_is_undeferred (parent, spec->flags))
        task->flags &= ~GOMP_TASK_UNDEFERRED;
      gomp_run_task (self, task, NULL);
      return;
    }

  if (ready && has_queued_enough (parent, spec->priority))
    gomp_run_task (self, task, NULL);
  else if (ready)
    gomp_queue_task (parent->member, task);
  if (spec->depend)
    gomp_throttle_dependents (self);
}

INLINE void
create (struct gomp_thread *self, const struct gomp_task_spec *spec)
{
  struct gomp_task *parent = self->task;
  if (unlikely (gomp_settings.cancellation) && !spec->event
      && gomp_tasks_cancelled (parent))
    return;

  bool at_once = gomp_runs_at_once (parent, spec->flags);

  bool special = spec->event || is_several (spec) || spec->is_target_region;
  if (spec->depend && !special && !at_once)
    at_once = gomp_dependents_are_small (self);
  if (likely (!special && !(spec->depend && gomp_has_dependents (parent)))
      && (at_once || has_queued_enough (parent, spec->priority)))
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
gomp_create_siblings (struct gomp_thread *self, struct gomp_task *model,
                      struct gomp_member *creator,
                      const struct gomp_icvs *icvs,
                      const struct gomp_task_range *range)
{
  struct gomp_task_spec spec = { .data = gomp_task_data (model),
                                 .size = range->size,
                                 .alignment = range->alignment,
                                 .range = range };
  struct gomp_task *task = gomp_pool_take (self, GOMP_TASK_POOL);
  task->flags = model->flags;
  task->fn = model->fn;
  store_relaxed (&task->parent, model->parent);
  task->member = creator;
  task->site = model->site;
  task->group = model->group;
  task->icvs = *icvs;
  task->depth = model->depth;
  if (is_several (&spec))
    add_extra (self, task, &spec);
  capture_data (self, task, &spec, false);

  /* Relaxed: MODEL keeps both tallies from running out meanwhile.  */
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
stand_in_will_do (const struct gomp_task *parent, uint8_t flags)
{
  return likely (parent->spare_child)
         && (likely (gomp_deque_length (&parent->member->deque)
                     >= parent->spare_child->queue_limit)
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
  else if (likely (!copy && stand_in_will_do (parent, flags)))
    {
      struct gomp_task *task = parent->spare_child;
      describe (task, parent, fn, flags | GOMP_TASK_UNDEFERRED);
      gomp_run_stacked (self, parent, task, fn, data);
      end_stand_in (self, task);
    }
  else
    create_plain (fn, data, copy, size, alignment, flags);
}
