/* The stopped process: threads, regions and tasks, as linked records.  Each is
   read on first use and lasts as long as the target's state.  A damaged target
   can make any link null or part of a cycle.  */

#ifndef SNAPSHOT_H
#define SNAPSHOT_H

#include "inspect/model/threads.h"

/* The tests lower this.  */
#ifndef MAX_TASKS
#define MAX_TASKS ((size_t)1 << 24)
#endif

/* A thread as one runtime sees it.  */
struct omp_thread
{
  struct runtime *runtime;
  gompd_thread_info_t info;
  struct task *task;      /* Null if it is idle.  */
  struct region *region;  /* Not null if TASK is not.  */
  gompd_wait_info_t wait; /* Of TASK.  */
  bool in_team; /* A region counts it in, even if it has yet to notice.  */
  struct thread *thread;   /* See thread_of.  */
  struct omp_thread *next; /* Of the same thread.  */
};

struct region
{
  struct runtime *runtime;
  gompd_parallel_info_t info;
  VECTOR (gompd_member_info_t) members; /* Only in a snapshot, as is...  */
  struct list children;                 /* ...this.  */
  bool collected;
  bool located;       /* See stacks/regions.h.  */
  const char *prefix; /* Of its threads' paths through the nest, as "1.".  */

  bool has_queued, has_barrier_waiter;
  node_t tasks_node, runner_node, barrier_nodes[2];
};

struct task
{
  struct runtime *runtime;
  gompd_task_info_t info;
  struct dependence *dependences; /* The unmet ones, if it is blocked.  */
  unsigned stamp;
  node_t node, children_node;
  bool on_stack, has_queued_descendant;
  int8_t wait; /* See wait_of.  */
  /* Whether it or an ancestor waits on top of a stack, running descendants. */
  enum __attribute__ ((packed))
  {
    HELPER_UNKNOWN,
    HELPER_PRESENT,
    HELPER_ABSENT
  } helper;
};

struct dependence
{
  struct dependence *next;
  uint64_t address;
  gompd_id_t blocker;
  gompd_depend_kind_t kind;
};

struct snapshot
{
  struct list regions; /* Enclosing ones first, otherwise by thread.  */
  struct list tasks;   /* The unfinished explicit ones.  */
  bool cancellation;   /* Is enabled.  */
  bool moving;         /* Some thread is not stopped.  */

  const struct inspect_progress *progress; /* Only after inspect_capture.  */
  bool has_loose_task; /* Some thread may be just taking or leaving one.  */
  bool diagnosed;
  struct list findings;
};

/* These return null for the id 0, and for what cannot be read.  */
struct omp_thread *get_omp_thread (struct runtime *, gompd_id_t);
struct region *get_region (struct runtime *, gompd_id_t);
struct task *get_task (struct runtime *, gompd_id_t);

/* The task that TASK stands on: the one set aside for it, or the one that met
   its region, which for a worker is on another thread.  */
struct task *task_below (struct task *);
/* TASK and all below it, or only those on the thread of TASK.  The list is in
   the target's scratch arena.  */
struct list task_stack (struct task *, bool across_threads);

/* What TASK waits for, whether it is running or suspended.  */
gompd_wait_kind_t wait_of (struct task *);
/* The stack address above TASK's own frames.  */
uint64_t task_base (struct task *);
/* If TASK is the implicit task of a worker, return that worker.  */
struct omp_thread *worker_of (struct task *);

/* Read all threads, regions and tasks.  This needs no symbols.  */
struct snapshot *take_snapshot (struct inspect_target *);

/* Set *VALUE to the ICV called NAME of the whole process.  */
bool read_global_icv (struct runtime *, const char *name, ompd_word_t *value);

static inline bool
is_implicit (const struct task *task)
{
  return task->info.flags & gompd_task_implicit;
}

static inline bool
is_idle (const struct thread *thread)
{
  return thread->omp && thread->omp->info.state == ompt_state_idle
         && !thread->gone;
}

static inline bool
is_barrier_wait (gompd_wait_kind_t kind)
{
  return kind >= gompd_wait_barrier && kind <= gompd_wait_closing_barrier;
}

static inline bool
is_task_wait (gompd_wait_kind_t kind)
{
  return kind >= gompd_wait_taskwait && kind <= gompd_wait_event;
}

static inline bool
is_mutex_wait (gompd_wait_kind_t kind)
{
  return kind >= gompd_wait_lock && kind <= gompd_wait_atomic;
}

#endif
