/* Creating explicit tasks.  */

#ifndef GOMP_TASK_H
#define GOMP_TASK_H

#include "team/thread.h"

/* The tasks from FIRST up to LAST of a taskloop.  Each has LENGTH iterations,
   and the first LONGER of the loop one more.  */
struct __attribute__ ((may_alias)) gomp_task_range
{
  uint64_t first, last;
  uint64_t length, longer;
  uint64_t start, end, step, count;
  size_t size, alignment; /* Of their data.  */
  size_t width;           /* Of each of the two bounds that start it.  */
};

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
  bool is_target_region; /* Run FN through gomp_run_deferred_target.  */
  const struct gomp_task_range *range; /* For a taskloop, or null.  */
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

/* At level 0 no barrier is sure to come and run what is queued.  */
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

#pragma GCC visibility push(hidden)

/* These need GOMP_ENTER.  */

void gomp_create_task (struct gomp_thread *self,
                       const struct gomp_task_spec *spec);

/* Queue the tasks of RANGE, which are like MODEL but have ICVS.  MODEL must
   be unfinished, and its parent be running as CREATOR.  */
void gomp_create_siblings (struct gomp_thread *self, struct gomp_task *model,
                           struct gomp_member *creator,
                           const struct gomp_icvs *icvs,
                           const struct gomp_task_range *range);

/* taskloop.c.  Store the bounds of the first task of RANGE in its DATA.  */
void gomp_store_bounds (const struct gomp_task_range *range, void *data);

/* Run the tasks that TASK stands for, or queue them for others.  */
void gomp_run_range (struct gomp_thread *self, struct gomp_task *task);

/* Wait for the sibling tasks that DEPEND names.  */
void gomp_wait_for_dependences (struct gomp_thread *self, void **depend);

/* target.c.  Run the target region whose task has DATA.  */
void gomp_run_deferred_target (void *data);

/* teams.c.  Run FN (DATA) as the initial task of a target region on the host,
   and wait for its tasks.  A THREAD_LIMIT of 0 means none was given.  */
void gomp_run_target_region (struct gomp_thread *self, void (*fn) (void *),
                             void *data, unsigned thread_limit);

#pragma GCC visibility pop

#endif
