/* The interface between the exported routines, in api/, and the readers, each
   of which understands one kind of runtime.

   The exported routines check their arguments and manage handles, and a reader
   sees neither.  A reader answers ompd_rc_unavailable for what its runtime
   does not record, and may leave its outputs half written when it fails.  */

#ifndef OMPD_READER_H
#define OMPD_READER_H

#include "icvs.h"
#include "target.h"
#include "text.h"

/* One thread, region or task.  A runtime reuses its records, and GENERATION
   tells one use of the record at ADDRESS from the next.  */
struct identity
{
  ompd_addr_t address;
  uint64_t generation;
};

/* A handle stores the facts about its thread, region or task that cannot
   change for as long as that exists.  */

struct thread_facts
{
  struct identity self;
  uint64_t lwp, pthread;
};

struct task_facts
{
  struct identity self;
  ompd_addr_t function; /* 0 if it has none, or that is not recorded.  */
  /* The team of an implicit task, with which it shares its generation.  0 for
     an explicit task.  */
  ompd_addr_t team;
};

struct region_facts
{
  struct identity self;
  /* Both are zeros for an initial thread's own region.  */
  struct identity enclosing;
  struct task_facts encountering;
  uint32_t size, level, active_level;
};

/* Whose ICV is wanted: a thread's current task's, a task's, or, if both are
   null, the process's.  */
struct icv_owner
{
  const struct thread_facts *thread;
  const struct task_facts *task;
};

typedef struct _ompd_aspace_handle
{
  ompd_scope_t scope; /* First, as in every handle.  */
  const struct reader *reader;
  struct target target;
  const char *runtime_name;
  const char *refusal;     /* The REASON of gompd_open_runtime.  */
  uint32_t openmp_version; /* The runtime's _OPENMP.  */
  bool in_snapshot; /* The tool has promised that the target stays stopped. */
  union             /* The reader's own data.  */
  {
    struct native *native;
    struct stock *stock;
  };
} space_t;

/* Each routine that is given facts returns ompd_rc_stale_handle if it finds
   that their thread, region or task has ended.  */
struct reader
{
  /* Recognize the runtime and fill in SPACE, or return ompd_rc_incompatible.
     CLOSE is called even if this fails.  */
  ompd_rc_t (*open) (space_t *);
  void (*close) (space_t *);
  /* Forget all that was found while the target was stopped.  */
  void (*end_snapshot) (space_t *);

  /* Append each "NAME=VALUE" to LINES, with its terminating null.  This may be
     null.  */
  ompd_rc_t (*get_control_vars) (space_t *, struct text *lines);
  /* Set *VALUE to the ICV, or to the first item of a list.  Append to TEXT the
     other items, with commas between, or the whole of an ICV that is text.  */
  ompd_rc_t (*get_icv) (space_t *, struct icv_owner, enum icv, uint64_t *value,
                        struct text *text);

  ompd_rc_t (*find_thread) (space_t *, ompd_thread_id_t kind, uint64_t id,
                            struct thread_facts *);
  ompd_rc_t (*open_thread) (space_t *, gompd_id_t, struct thread_facts *);
  ompd_rc_t (*check_thread) (space_t *, const struct thread_facts *);
  ompd_rc_t (*get_state) (space_t *, const struct thread_facts *,
                          ompt_state_t *, ompd_wait_id_t *);
  ompd_rc_t (*current_region) (space_t *, const struct thread_facts *,
                               struct region_facts *);
  ompd_rc_t (*current_task) (space_t *, const struct thread_facts *,
                             struct task_facts *);

  ompd_rc_t (*open_region) (space_t *, gompd_id_t, struct region_facts *);
  /* Need not notice that the region has ended.  */
  ompd_rc_t (*recall_region) (space_t *, struct identity,
                              struct region_facts *);
  ompd_rc_t (*check_region) (space_t *, const struct region_facts *);
  /* These two give ompd_rc_bad_input if the team has no member NUM.  */
  ompd_rc_t (*member_thread) (space_t *, const struct region_facts *,
                              int64_t num, struct thread_facts *);
  ompd_rc_t (*member_task) (space_t *, const struct region_facts *,
                            int64_t num, struct task_facts *);

  ompd_rc_t (*open_task) (space_t *, gompd_id_t, struct task_facts *);
  ompd_rc_t (*check_task) (space_t *, const struct task_facts *);
  ompd_rc_t (*task_region) (space_t *, const struct task_facts *,
                            struct region_facts *);
  ompd_rc_t (*task_frames) (space_t *, const struct task_facts *,
                            ompd_addr_t *exit_frame, ompd_addr_t *enter_frame);
  /* These two are asked only about explicit tasks.  */
  ompd_rc_t (*generating_task) (space_t *, const struct task_facts *,
                                struct task_facts *);
  ompd_rc_t (*scheduling_task) (space_t *, const struct task_facts *,
                                struct task_facts *);

  /* Null if the runtime's memory tells all.  */
  ompd_rc_t (*supply_threads) (space_t *, const gompd_native_thread_t *,
                               size_t);
  ompd_rc_t (*supply_position) (space_t *, int64_t, const gompd_position_t *);

  /* The rest are gompd.h's routines of the same names.  Where one is null, the
     answer is ompd_rc_unavailable.  */
  ompd_rc_t (*get_process_info) (space_t *, gompd_process_info_t *);
  ompd_rc_t (*get_worker_root_pc) (space_t *, ompd_addr_t *);
  ompd_rc_t (*set_debug_enabled) (space_t *, bool);
  ompd_rc_t (*get_thread_info) (space_t *, gompd_id_t, gompd_thread_info_t *);
  ompd_rc_t (*for_each_thread) (space_t *, gompd_thread_visitor_t, void *);
  ompd_rc_t (*get_parallel_info) (space_t *, gompd_id_t,
                                  gompd_parallel_info_t *);
  ompd_rc_t (*for_each_member) (space_t *, gompd_id_t, gompd_member_visitor_t,
                                void *);
  ompd_rc_t (*get_loop_info) (space_t *, gompd_id_t, uint32_t,
                              gompd_loop_info_t *);
  ompd_rc_t (*get_task_info) (space_t *, gompd_id_t, gompd_task_info_t *);
  ompd_rc_t (*for_each_task) (space_t *, gompd_task_visitor_t, void *);
  ompd_rc_t (*get_taskgroup_info) (space_t *, gompd_id_t,
                                   gompd_taskgroup_info_t *);
  ompd_rc_t (*for_each_dependence) (space_t *, gompd_id_t,
                                    gompd_dependence_visitor_t, void *);
  ompd_rc_t (*for_each_in_queue) (space_t *, gompd_id_t,
                                  gompd_dependence_visitor_t, void *);
  ompd_rc_t (*get_mutex_info) (space_t *, ompd_addr_t, gompd_mutex_info_t *);
  ompd_rc_t (*get_wait_info) (space_t *, gompd_id_t, gompd_wait_info_t *);
  ompd_rc_t (*get_team_request) (space_t *, gompd_id_t,
                                 gompd_team_request_t *);
  ompd_rc_t (*for_each_divergence) (space_t *, gompd_id_t,
                                    gompd_divergence_visitor_t, void *);
  ompd_rc_t (*get_progress) (space_t *, gompd_progress_t *);
};

static inline struct identity
implicit_task_region (const struct task_facts *task)
{
  return (struct identity){ task->team, task->self.generation };
}

/* What to answer if RC says that the entity of a handle is not in use.  */
static inline ompd_rc_t
stale_if_unavailable (ompd_rc_t rc)
{
  return rc == ompd_rc_unavailable ? ompd_rc_stale_handle : rc;
}

#endif
