/* Creating explicit tasks.  */

#ifndef GOMP_TASK_H
#define GOMP_TASK_H

#include "thread.h"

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
  uint8_t
      flags; /* FINAL, UNDEFERRED, TASKLOOP and TARGET of gomp_task_flag. */
  /* For a taskloop: the two bounds that start the task's data.  */
  const void *bounds;
  size_t bounds_size;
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

/* Wait for the sibling tasks that DEPEND names.  */
void gomp_wait_for_dependences (struct gomp_thread *self, void **depend);

/* teams.c.  Run FN (DATA) as the initial task of a target region on the host,
   and wait for its tasks.  A THREAD_LIMIT of 0 means none was given.  */
void gomp_run_target_region (struct gomp_thread *self, void (*fn) (void *),
                             void *data, unsigned thread_limit);

#pragma GCC visibility pop

#endif
