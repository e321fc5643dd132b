/* The taskloop construct.

   A loop with more tasks than the queues take is not created task by task.
   One record stands for a range of its tasks, and is used for each in turn.
   Whenever the thread has nothing left for others to steal, it queues the
   later half of its range.  */

#include "base/iterations.h"
#include "base/self.h"
#include "records.h"
#include "task/counts.h"
#include "task/deque.h"
#include "task/execute.h"
#include "task/reduction.h"
#include "task/task.h"
#include "task/taskgroup.h"
#include "team/thread.h"

static void
run_range (struct gomp_thread *self, struct gomp_task *task)
{
  struct gomp_task_range *range = (struct gomp_task_range *)task->extra->links;
  struct gomp_member *creator = task->member, *member = self->task->member;
  const struct gomp_icvs icvs = task->icvs;

  while (!gomp_is_discarded (task))
    {
      if (!gomp_deque_length (&member->deque)
          && range->last - range->first > 1)
        {
          struct gomp_task_range half = *range;
          half.first = range->last -= (half.last - half.first) / 2;
          gomp_create_siblings (self, task, creator, &icvs, &half);
        }
      gomp_store_bounds (range, gomp_task_data (task));
      gomp_execute (self, task, task->fn);
      if (++range->first == range->last)
        return;

      /* Its children need the record.  */
      if (!gomp_descendants_done (task))
        {
          struct gomp_task_range rest = *range;
          range->last = range->first;
          gomp_create_siblings (self, task, creator, &icvs, &rest);
          return;
        }
      store_release (&task->generation, task->generation + 1);
      task->icvs = icvs;
    }
}

static bool
may_reduce (const struct gomp_task *task)
{
  const struct gomp_taskgroup *group = task->group;
  while (group && !group->reductions)
    group = group->outer;
  return group;
}

/* Create the tasks of LOOP, whose bounds have WIDTH bytes.  AMOUNT is the
   value of the grainsize or num_tasks clause, or 0.  */
static void
create_tasks (struct gomp_thread *self, struct gomp_task_spec spec,
              const struct gomp_loop_spec *loop, size_t width,
              unsigned clauses, uint64_t amount)
{
  const struct gomp_team *team = self->task->member->team;
  uint64_t tasks = amount ? amount : team->size;
  bool by_grain = clauses & GOMP_CLAUSE_GRAINSIZE && amount;
  if (by_grain)
    tasks = loop->count > amount ? loop->count / amount : 1;
  tasks = tasks < loop->count ? tasks : loop->count;

  struct gomp_task_range range = {
    .length = loop->count / tasks,
    .longer = loop->count % tasks,
    .start = loop->start,
    .end = loop->end,
    .step = loop->step,
    .count = loop->count,
    .size = spec.size,
    .alignment = spec.alignment,
    .width = width,
  };
  if (by_grain && clauses & GOMP_CLAUSE_STRICT)
    {
      tasks = (loop->count - 1) / amount + 1;
      range.length = amount;
      range.longer = 0;
    }

  /* libgomp runs a loop that does not fit the queues on the spot.  We share it
     out, unless the program could tell: nothing waits for its tasks, or a sum
     would be rounded differently.  Copy constructors must run now, and so need
     a record for each task.  */
  const struct gomp_task *parent = self->task;
  int64_t room
      = parent->queue_limit - gomp_deque_length (&parent->member->deque);
  bool fits = room >= 0 && tasks <= (uint64_t)room;
  range.last = tasks;
  spec.range = &range;
  if (gomp_runs_at_once (parent, spec.flags)
      || (!fits
          && (clauses & GOMP_CLAUSE_NOGROUP || team->size == 1
              || may_reduce (parent))))
    gomp_run_range_at_once (self, spec);
  else if (!fits && !spec.copy && !spec.priority)
    {
      spec.runner = run_range;
      gomp_create_task (self, &spec);
    }
  else
    for (; range.first < tasks; range.first++)
      gomp_create_task (self, &spec);
}

static void
run_taskloop (struct gomp_thread *self, struct gomp_task_spec *spec,
              const struct gomp_loop_spec *loop, size_t width,
              unsigned clauses, uint64_t amount)
{
  /* The data starts with room for the bounds, and then any reductions.  */
  uintptr_t *reductions = clauses & GOMP_CLAUSE_REDUCTION
                              ? *(uintptr_t **)((char *)spec->data + 2 * width)
                              : NULL;
  if (!loop->count)
    {
      if (reductions)
        gomp_skip_reductions (reductions);
      return;
    }

  bool grouped = !(clauses & GOMP_CLAUSE_NOGROUP);
  if (reductions)
    reductions = gomp_allocate_reductions (reductions,
                                           self->task->member->team->size);
  if (grouped)
    gomp_begin_taskgroup (self)->reductions = reductions;
  create_tasks (self, *spec, loop, width, clauses, amount);
  if (grouped)
    gomp_end_taskgroup (self);
}

#define DEFINE_TASKLOOP(name, type, description)                              \
  EXPORT void name (void (*fn) (void *), void *data,                          \
                    void (*copy) (void *, void *), long size, long alignment, \
                    unsigned clauses, unsigned long amount, int priority,     \
                    type start, type end, type step)                          \
  {                                                                           \
    struct gomp_thread *self = gomp_self ();                                  \
    GOMP_ENTER (self);                                                        \
    struct gomp_loop_spec loop = description;                                 \
    struct gomp_task_spec spec = {                                            \
      .fn = fn,                                                               \
      .data = data,                                                           \
      .copy = copy,                                                           \
      .size = size,                                                           \
      .alignment = alignment,                                                 \
      .priority = gomp_task_priority (priority),                              \
      .flags = gomp_task_flags (clauses, clauses & GOMP_CLAUSE_IF)            \
               | GOMP_TASK_TASKLOOP,                                          \
    };                                                                        \
    run_taskloop (self, &spec, &loop, sizeof (type), clauses, amount);        \
  }

DEFINE_TASKLOOP (GOMP_taskloop, long, gomp_signed_loop (start, end, step))
DEFINE_TASKLOOP (GOMP_taskloop_ull, unsigned long long,
                 gomp_unsigned_loop ((clauses & GOMP_CLAUSE_UP) != 0, start,
                                     end, step))
