/* Which threads are in which teams.

   A thread's id is the address of its record, a region's that of its team, and
   a task's that of its own record.  An initial thread's region and task have
   no records, so their ids are the thread's plus one and plus two.  */

#ifndef OMPD_STOCK_TEAMS_H
#define OMPD_STOCK_TEAMS_H

#include "position.h"

struct region
{
  gompd_id_t id;
  /* Tells a reuse of the team by the same pool from this use, or is 0.  */
  uint64_t generation;
  /* Zeros at level 0, unless libgomp has made a team there for tasks.  */
  struct team_record team;
  uint32_t size, level, active_level;
  gompd_id_t primary; /* 0 if it is hidden; see find_pool_owner.  */

  /* The enclosing region, and the primary thread's number and task there.
     These are 0 at level 0, and at level 1 if the primary is hidden.  */
  struct region *outer;
  uint32_t outer_num;
  gompd_id_t encountering;

  ompd_addr_t level_0_task; /* The record of the innermost one, or 0.  */
  struct thread **members;  /* See members.h.  */
  struct region *inner;     /* Only while it is being read.  */

  /* For activity.c.  */
  bool has_arrivals, is_settled;
  gompd_id_t absent[3]; /* For each arrival, a member that is elsewhere.  */
  bool is_complete[3];  /* Whether there is none.  */
  /* For census.c.  */
  bool has_queue, has_unplaced_tasks;
};

struct thread
{
  struct thread_record record;
  gompd_native_thread_t native; /* Zeros if the thread no longer exists.  */
  struct position position;
  /* Where it was put when it was given work, which it may have finished or not
     yet begun.  HOME_NUM is 0 for an initial thread.  */
  ompd_addr_t home_team;
  uint32_t home_num;
  bool is_idle;

  /* Null if it is idle, or caught between two teams.  */
  struct region *region;
  gompd_id_t task; /* The one on top of its stack.  */
  /* An undeferred child of TASK, if the thread waits for its event.  */
  gompd_id_t detached_child;
  gompd_arrival_t arrival; /* For activity.c.  */
};

static inline gompd_id_t
implicit_task (const struct target *target, const struct region *region,
               uint64_t num)
{
  return region->level
             ? region->team.implicit_tasks + num * SIZE_OF (target, task)
             : region->id + 1;
}

/* If TASK is an implicit task of REGION, set *NUM to its number.  */
bool is_implicit_task (const struct target *target,
                       const struct region *region, gompd_id_t task,
                       uint32_t *num);

/* Set *ID to the id of the task of REGION whose record is at ADDRESS.  */
ompd_rc_t identify_stock_task (space_t *space, const struct region *region,
                               ompd_addr_t address, gompd_id_t *id);

/* Set *ADDRESS to that of the record of the task ID of REGION.  It is 0 for an
   initial task that libgomp has had no need of.  */
ompd_rc_t locate_task (space_t *space, const struct region *region,
                       gompd_id_t id, ompd_addr_t *address);

/* Read the thread whose record is at ID, and the regions that it is in.  */
ompd_rc_t load_thread (space_t *space, gompd_id_t id, struct thread **thread);
ompd_rc_t load_native_thread (space_t *space,
                              const gompd_native_thread_t *native,
                              struct thread **thread);

/* Whether THREAD has been given work that was meant for a worker which was
   lost in a fork, and whose stack it has inherited.  */
static inline bool
is_misdirected (const struct thread *thread)
{
  return thread->record.pending_work && !thread->record.pool;
}

/* Whether THREAD, which may be any thread, has had to do with this runtime. */
bool is_openmp_thread (const struct thread *thread);

/* Read all threads, and unless VISIT is null visit each of those.  */
ompd_rc_t walk_stock_threads (space_t *space,
                              ompd_rc_t (*visit) (space_t *, struct thread *,
                                                  void *),
                              void *data);

/* ompd_rc_unavailable if no thread is in the region ID.  */
ompd_rc_t load_region (space_t *space, gompd_id_t id, struct region **region);

/* Set *ID to the thread that TEAM has as its worker NUM.  That is junk until
   the worker has started.  */
ompd_rc_t read_worker_id (const struct target *target,
                          const struct team_record *team, uint64_t num,
                          gompd_id_t *id);

/* Let the model know the implicit task NUM of REGION.  */
ompd_rc_t note_implicit_task (space_t *space, struct region *region,
                              uint64_t num);

#endif
