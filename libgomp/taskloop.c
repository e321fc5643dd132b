/* The taskloop construct.  */

#include "loop.h"
#include "reduction.h"
#include "task.h"

/* Create the tasks of LOOP, whose bounds have WIDTH bytes.  AMOUNT is the
   value of the grainsize or num_tasks clause, or 0.  */
static void
create_tasks (struct gomp_thread *self, struct gomp_task_spec *spec,
              const struct gomp_loop_spec *loop, size_t width,
              unsigned clauses, uint64_t amount)
{
  uint64_t tasks = amount ? amount : self->task->member->team->size;
  bool by_grain = clauses & GOMP_CLAUSE_GRAINSIZE && amount;
  if (by_grain)
    tasks = loop->count > amount ? loop->count / amount : 1;
  tasks = tasks < loop->count ? tasks : loop->count;

  /* The first LONGER tasks get one iteration more.  */
  uint64_t length = loop->count / tasks, longer = loop->count % tasks;
  if (by_grain && clauses & GOMP_CLAUSE_STRICT)
    {
      length = amount;
      longer = 0;
    }

  uint64_t wide[2];
  uint32_t narrow[2];
  spec->bounds = width == sizeof wide[0] ? (void *)wide : narrow;
  spec->bounds_size = 2 * width;
  for (uint64_t first = 0, made = 0; first < loop->count; made++)
    {
      uint64_t size = length + (made < longer), left = loop->count - first;
      narrow[0] = wide[0] = GOMP_LOOP_VALUE (loop, first);
      first += size < left ? size : left;
      narrow[1] = wide[1] = GOMP_LOOP_VALUE (loop, first);
      gomp_create_task (self, spec);
    }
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
    gomp_allocate_reductions (reductions, self->task->member->team->size);
  if (grouped)
    gomp_begin_taskgroup (self)->reductions = reductions;
  create_tasks (self, spec, loop, width, clauses, amount);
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
                 gomp_unsigned_loop (clauses &GOMP_CLAUSE_UP, start, end,
                                     step))
