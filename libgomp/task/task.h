/* Creating explicit tasks.  */

#ifndef GOMP_TASK_H
#define GOMP_TASK_H

#include "records.h"

struct gomp_task_spec
{
  void (*fn) (void *);
  void *data;
  /* Builds the task's SIZE bytes from DATA.  If null, they are a plain copy,
     or DATA itself for a task that runs at once.  */
  void (*copy) (void *to, void *from);
  size_t size, alignment;
  void **depend; /* In the compiler's format, or null.  */
  void *event;   /* Where to store the handle of a detached task, or null.  */
  int priority;
  /* FINAL, UNDEFERRED, TASKLOOP and TARGET of gomp_task_flag.  */
  uint8_t flags;
  /* Null, or what to call instead of simply running FN.  */
  void (*runner) (struct gomp_thread *self, struct gomp_task *task);
  /* For a taskloop: its tasks.  Without a RUNNER, only the first is created.
   */
  const struct gomp_task_range *range;
};

/* The bits in which the compiler passes the clauses of a task or taskloop.  */
enum gomp_clause
{
  GOMP_CLAUSE_FINAL = 1 << 1,
  GOMP_CLAUSE_DEPEND = 1 << 3,
  GOMP_CLAUSE_PRIORITY = 1 << 4,
  GOMP_CLAUSE_UP = 1 << 8,
  GOMP_CLAUSE_GRAINSIZE = 1 << 9,
  GOMP_CLAUSE_IF = 1 << 10,
  GOMP_CLAUSE_NOGROUP = 1 << 11,
  GOMP_CLAUSE_REDUCTION = 1 << 12,
  GOMP_CLAUSE_DETACH = 1 << 13,
  GOMP_CLAUSE_STRICT = 1 << 14
};

INLINE uint8_t
gomp_task_flags (unsigned clauses, bool may_defer)
{
  return (clauses & GOMP_CLAUSE_FINAL ? GOMP_TASK_FINAL : 0)
         | (may_defer ? 0 : GOMP_TASK_UNDEFERRED);
}

/* Whether the program wants PARENT to wait for a child with FLAGS.  */
INLINE bool
gomp_is_undeferred (const struct gomp_task *parent, uint8_t flags)
{
  return flags & GOMP_TASK_UNDEFERRED || parent->flags & GOMP_TASK_FINAL;
}

/* Whether PARENT must run a child with FLAGS itself, as it does at level 0. */
INLINE bool
gomp_runs_at_once (const struct gomp_task *parent, uint8_t flags)
{
  return gomp_is_undeferred (parent, flags) || !parent->member->team->level;
}

INLINE int
gomp_task_priority (int asked)
{
  int most = gomp_settings.max_task_priority;
  return asked < 0 ? 0 : asked < most ? asked : most;
}

/* Store the bounds of the first task of RANGE in its DATA.  */
INLINE void
gomp_store_bounds (const struct gomp_task_range *range, void *data)
{
  uint64_t index = range->first;
  bool longer = index < range->longer;
  uint64_t first = index * range->length + (longer ? index : range->longer);
  uint64_t from = range->start + first * range->step;
  uint64_t to = range->length + longer < range->count - first
                    ? from + (range->length + longer) * range->step
                    : range->end;
  if (range->width == sizeof (uint64_t))
    {
      __builtin_memcpy (data, &from, sizeof from);
      __builtin_memcpy ((uint64_t *)data + 1, &to, sizeof to);
    }
  else
    __builtin_memcpy (data, (uint32_t[]){ from, to }, 2 * sizeof (uint32_t));
}

#pragma GCC visibility push(hidden)

/* These need GOMP_ENTER.  */

void gomp_create_task (struct gomp_thread *self,
                       const struct gomp_task_spec *spec);

/* Run all tasks in the RANGE of SPEC, one after the other.  */
void gomp_run_range_at_once (struct gomp_thread *self,
                             struct gomp_task_spec spec);

/* Queue the tasks of RANGE, which are like MODEL but have ICVS.  MODEL must
   be unfinished, and its parent be running as CREATOR.  */
void gomp_create_siblings (struct gomp_thread *self, struct gomp_task *model,
                           struct gomp_member *creator,
                           const struct gomp_icvs *icvs,
                           const struct gomp_task_range *range);

#pragma GCC visibility pop

#endif
