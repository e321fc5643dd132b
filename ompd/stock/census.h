/* Finding all tasks.  */

#ifndef OMPD_STOCK_CENSUS_H
#define OMPD_STOCK_CENSUS_H

#include "members.h"

/* A task that another one depends on.  */
struct predecessor
{
  struct task *task;
  struct predecessor *next;
};

struct task
{
  gompd_id_t id;
  struct region *region;
  struct task *next; /* In the order of discovery.  */
  bool is_read;      /* Otherwise its record made no sense.  */

  uint8_t kind;      /* As in its record.  */
  uint8_t flags;     /* Of gompd_task_flag_t.  */
  uint8_t status;    /* A gompd_task_status_t.  */
  bool parent_waits; /* Its parent waits for it as a dependence.  */
  ompd_addr_t function;
  struct task *parent; /* Null if that has finished.  */
  /* The innermost taskgroup that it is in, with and without its own.  */
  gompd_id_t current_group, group;
  struct predecessor *predecessors;

  struct thread *thread; /* Whose stack it is known to be on, or null.  */
  uint32_t thread_num;
  uint32_t started_children;
  /* A task below it on that stack, and whether that is the very next.  */
  bool scheduler_is_exact;
  struct task *scheduler;
};

/* The key under which the model has an unfinished task that PARENT waits for
   as a dependence.  It is no id, as records are aligned.  */
static inline uint64_t
dependences_of (gompd_id_t parent)
{
  return parent | 3;
}

/* Fill in the model's tasks, and what is unfinished.  */
ompd_rc_t take_census (space_t *space);

/* ompd_rc_unavailable if nothing leads to a task ID.  */
ompd_rc_t load_stock_task (space_t *space, gompd_id_t id, struct task **task);

#endif
