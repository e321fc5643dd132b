/* The structures of GCC's libgomp that we read.

   Each field is V (NAME, MEMBER) for an integer or pointer, or P (NAME,
   MEMBER) if only its position matters.  scripts/stock-layouts.py reads this
   file, looks up each MEMBER in the DWARF of real builds, and writes
   layouts.def.  A release that lacks a field reads it as 0.  */

#ifndef OMPD_STOCK_RECORDS_H
#define OMPD_STOCK_RECORDS_H

#include "ompd/target.h"

#define RECORDS(X)                                                            \
  X (thread, "struct gomp_thread")                                            \
  X (pool, "struct gomp_thread_pool")                                         \
  X (team, "struct gomp_team")                                                \
  X (workshare, "struct gomp_work_share")                                     \
  X (doacross, "struct gomp_doacross_work_share")                             \
  X (task, "struct gomp_task")                                                \
  X (icvs, "struct gomp_task_icv")                                            \
  X (taskwait, "struct gomp_taskwait")                                        \
  X (taskgroup, "struct gomp_taskgroup")                                      \
  X (queue, "struct priority_queue")                                          \
  X (priority, "struct prio_splay_tree_node_s")                               \
  X (dependence, "struct gomp_task_depend_entry")                             \
  X (dependers, "struct gomp_dependers_vec")

/* Every thread has one in its thread-local storage.  A worker keeps its TEAM
   and NUM when it goes idle.  PENDING_WORK is set from when the primary thread
   gives an idle worker its next region until the worker starts on that.  A
   worker clears its POOL as it exits.  */
#define thread_FIELDS(V, P)                                                   \
  V (pending_work, "fn")                                                      \
  V (team, "ts.team")                                                         \
  V (workshare, "ts.work_share")                                              \
  V (num, "ts.team_id")                                                       \
  V (level, "ts.level")                                                       \
  V (active_level, "ts.active_level")                                         \
  V (static_chunks, "ts.static_trip")                                         \
  V (task, "task")                                                            \
  V (pool, "thread_pool")                                                     \
  V (last_team_num, "num_teams")                                              \
  V (team_num, "team_num")                                                    \
  P (release, "release")

/* The workers of one initial thread's outermost regions.  Between regions they
   wait in a barrier, the dock.  LAST_TEAM has ended, and is kept for reuse. */
#define pool_FIELDS(V, P)                                                     \
  V (threads, "threads")                                                      \
  V (size, "threads_used")                                                    \
  V (last_team, "last_team")                                                  \
  P (dock, "threads_dock.bar.generation")

/* The OUTER fields are the primary thread's from before the region.  RELEASES
   points to an array of the address of each member's RELEASE, except that the
   first is PRIMARY_RELEASE.  Waiters in either of the team's barriers watch
   GENERATION, and the two AWAITED fields count down from TOTAL.  */
#define team_FIELDS(V, P)                                                     \
  V (size, "nthreads")                                                        \
  V (outer_team, "prev_ts.team")                                              \
  V (outer_num, "prev_ts.team_id")                                            \
  V (outer_level, "prev_ts.level")                                            \
  V (outer_active_level, "prev_ts.active_level")                              \
  P (primary_release, "master_release")                                       \
  V (releases, "ordered_release")                                             \
  V (total, "barrier.total")                                                  \
  V (generation, "barrier.generation")                                        \
  V (awaited_inner, "barrier.awaited")                                        \
  V (awaited_closing, "barrier.awaited_final")                                \
  V (task_lock, "task_lock")                                                  \
  P (queue, "task_queue")                                                     \
  V (task_count, "task_count")                                                \
  P (implicit_tasks, "implicit_task")

/* In an ordered loop, item TURN of the array at ORDER is the number of the
   member whose turn it is.  In a doacross loop ORDER leads to the next record,
   whose ARRAY has the progress of each member, if the schedule is static.  */
#define workshare_FIELDS(V, P)                                                \
  V (schedule, "sched")                                                       \
  V (order, "ordered_team_ids")                                               \
  V (turn, "ordered_cur")                                                     \
  P (lock, "lock")                                                            \
  V (next, "next")

#define doacross_FIELDS(V, P)                                                 \
  V (stride, "elt_sz")                                                        \
  V (array, "array")

/* A deferred task is in three rings: its team's until it starts, and its
   parent's and its taskgroup's until it finishes.  One that is blocked is in
   none, but among the DEPENDERS of the tasks that it waits for.  EVENT is the
   semaphore of an undeferred task with a detach clause, and the team of a
   deferred one.  Before GCC 4.9 the task itself had the TASKWAIT_SEMAPHORE. */
#define task_FIELDS(V, P)                                                     \
  V (parent, "parent")                                                        \
  P (children, "children_queue")                                              \
  V (taskgroup, "taskgroup")                                                  \
  V (dependers, "dependers")                                                  \
  V (taskwait, "taskwait")                                                    \
  V (dependence_count, "depend_count")                                        \
  V (unmet_dependences, "num_dependees")                                      \
  V (event, "completion_sem")                                                 \
  V (next_queued, "pnode[0].next")                                            \
  V (next_child, "pnode[1].next")                                             \
  V (next_in_group, "pnode[2].next")                                          \
  P (icvs, "icv")                                                             \
  V (function, "fn")                                                          \
  V (kind, "kind")                                                            \
  V (is_final, "final_task")                                                  \
  V (parent_waits, "parent_depends_on")                                       \
  P (dependences, "depend")                                                   \
  P (taskwait_semaphore, "taskwait_sem")

#define icvs_FIELDS(V, P)                                                     \
  V (nthreads, "nthreads_var")                                                \
  V (run_sched, "run_sched_var")                                              \
  V (run_sched_chunk, "run_sched_chunk_size")                                 \
  V (default_device, "default_device_var")                                    \
  V (thread_limit, "thread_limit_var")                                        \
  V (dyn, "dyn_var")                                                          \
  V (max_active_levels, "max_active_levels_var")                              \
  V (bind, "bind_var")

#define taskwait_FIELDS(V, P)                                                 \
  V (dependence_count, "n_depend")                                            \
  P (semaphore, "taskwait_sem")

#define taskgroup_FIELDS(V, P)                                                \
  V (outer, "prev")                                                           \
  P (queue, "taskgroup_queue")                                                \
  V (cancelled, "cancelled")                                                  \
  P (semaphore, "taskgroup_sem")

/* One ring of tasks, or else a tree with a ring for each priority.  From GCC 6
   on, when the tree came, a ring links the tasks' NEXT fields to each other.
   Before, those pointed to the start of the next task.  */
#define queue_FIELDS(V, P)                                                    \
  V (tree, "t.root")                                                          \
  V (ring, "l.tasks")

#define priority_FIELDS(V, P)                                                 \
  V (ring, "key.l.tasks")                                                     \
  V (left, "left")                                                            \
  V (right, "right")

/* KIND is 0 for out, inout and mutexinoutset, 1 for in, and 2 for inoutset. */
#define dependence_FIELDS(V, P)                                               \
  V (location, "addr")                                                        \
  V (kind, "is_in")

#define dependers_FIELDS(V, P)                                                \
  V (count, "n_elem")                                                         \
  P (tasks, "elem")

#define AS_RECORD_ID(name, type) RECORD_##name,
enum record
{
  RECORDS (AS_RECORD_ID) RECORD_COUNT
};

RECORDS (DEFINE_RECORD)

/* The KIND of a task.  */
enum
{
  TASK_IMPLICIT,
  TASK_UNDEFERRED,
  TASK_NOT_STARTED,
  TASK_STARTED,
  TASK_ON_DEVICE,
  TASK_DETACHED
};

#define SCHEDULE_STATIC 1 /* A workshare's SCHEDULE.  */

/* A mutex is 0 when free, and otherwise 1, or -1 if a waiter may be asleep.  A
   nest lock is a mutex, a 32-bit count, and the address of its owner's ICVs.
 */
#define MUTEX_LOCKED 1
#define MUTEX_CONTENDED UINT32_MAX
#define NEST_LOCK_OWNER 8

/* The other bits of a semaphore are its count.  */
#define SEMAPHORE_SLEEPER 0x80000000u

/* One of the flags in the low bits of a barrier's generation.  */
#define BARRIER_CANCELLED 4

/* GCC 4.8 has no cancellation, and a single count for both barriers.  */
static inline bool
has_cancellation (const struct target *target)
{
  return HAS_FIELD (target, team, awaited_closing);
}

/* What each opening of a barrier adds to its generation.  */
static inline uint32_t
generation_step (const struct target *target)
{
  return has_cancellation (target) ? 8 : 4;
}

#endif
