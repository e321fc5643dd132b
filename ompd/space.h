/* The handles, and how the runtime's records make up threads, regions and
   tasks.  libgomp/records.h says what each field means.  */

#ifndef OMPD_SPACE_H
#define OMPD_SPACE_H

#include "map.h"
#include "target.h"

/* One use of a record, and so one thread, region or task.  */
struct identity
{
  ompd_addr_t address;
  uint64_t generation;
};

/* What holds for the whole life of a task.  */
struct task_facts
{
  struct identity self;
  ompd_addr_t function;
  ompd_addr_t team; /* Of an implicit task, which has its generation.  */
};

/* What holds for the whole life of a region.  */
struct region_facts
{
  struct identity self, enclosing;
  struct task_facts encountering;
  uint32_t size, level, active_level;
};

/* What holds for a member record for good.  */
struct seat
{
  ompd_addr_t task, team; /* TASK is the implicit one.  */
  uint64_t num;
};

/* Facts already read.  They cannot go out of date while the target runs, so
   they spare reads without risking a stale answer.  */
#define SEAT_MEMO_BITS 6
#define REGION_MEMO_SIZE 16
struct memo
{
  /* That of the roots.  It covers INDEX, and tools that keep an address space
     handle when they rerun the program.  */
  uint64_t stamp;
  ompd_addr_t worker_root_pc;
  struct index_record index;
  struct seat seats[1 << SEAT_MEMO_BITS];
  struct region_facts regions[REGION_MEMO_SIZE];
  unsigned regions_added;
};

/* Results of searches, which hold while the target stays stopped.  */
struct snapshot
{
  bool active;
  bool has_holders, has_unfinished;
  struct map holders; /* From holder id to thread.  */
  /* From a task, taskgroup or team to an unfinished task that it waits for. */
  struct map unfinished;
  /* From a gate or workshare to the thread it waits for, or to 0.  */
  struct map laggards;
};

typedef struct _ompd_aspace_handle
{
  ompd_scope_t scope; /* First, as in every handle.  */
  struct target target;
  struct memo memo;
  struct snapshot snapshot;
} space_t;

/* Every other handle starts with this.  */
struct handle
{
  ompd_scope_t scope;
  space_t *space;
  /* The handles that led to this one.  Damaged links that form a cycle thus
     end in an error, and not in a tool that follows them for ever.  */
  struct trail trail;
};

struct _ompd_thread_handle
{
  struct handle base;
  struct identity self;
  uint64_t lwp;
};

struct _ompd_parallel_handle
{
  struct handle base;
  struct region_facts facts;
};

struct _ompd_task_handle
{
  struct handle base;
  struct task_facts facts;
};

/* A task with its member and team.  An implicit task that is not set up has
   been made to look like one that has yet to start.  */
struct view
{
  struct task_record task;
  struct member_record member;
  struct team_record team;
  bool set_up;
};

/* As much of a view as a thread's state depends on.  */
struct glimpse
{
  struct task_record task;
  struct seat seat;
  bool set_up, in_parallel;
};

static inline bool
is_live (uint64_t generation)
{
  return generation & GOMP_GENERATION_LIVE;
}

static inline bool
is_implicit (const struct task_record *task)
{
  return task->flags & GOMP_TASK_IMPLICIT;
}

/* What to answer if RC says that the entity of a handle is not in use.  */
static inline ompd_rc_t
stale_if_unavailable (ompd_rc_t rc)
{
  return rc == ompd_rc_unavailable ? ompd_rc_stale_handle : rc;
}

#pragma GCC visibility push(hidden)

/* space.c.  */

ompd_rc_t load_roots (space_t *space, struct roots_record *roots);
ompd_rc_t load_settings (const space_t *space,
                         struct settings_record *settings);
ompd_rc_t compare_handles (const struct handle *first_handle,
                           struct identity first,
                           const struct handle *second_handle,
                           struct identity second, int *result);
ompd_rc_t release_handle (void *handle);

/* registry.c.  */

/* ompd_rc_unavailable if no live thread has that id.  */
ompd_rc_t find_thread (space_t *space, ompd_thread_id_t kind, uint64_t id,
                       struct thread_record *thread);
ompd_rc_t walk_threads (space_t *space,
                        ompd_rc_t (*visit) (space_t *,
                                            const struct thread_record *,
                                            void *),
                        void *data);

/* model.c.  Each gives ompd_rc_unavailable for what is not in use: a region
   that has ended, the task of an idle worker, or a free task record.  */

ompd_rc_t load_team (space_t *space, ompd_addr_t address,
                     struct team_record *team);
ompd_rc_t load_member (space_t *space, const struct team_record *team,
                       uint64_t num, struct member_record *member);
ompd_rc_t view_task (space_t *space, ompd_addr_t address, struct view *view);
ompd_rc_t glimpse_current_task (space_t *space,
                                const struct thread_record *thread,
                                struct glimpse *glimpse);

/* The status of an explicit task, counting one as finished as soon as its body
   has returned and its event is fulfilled.  */
ompd_rc_t find_status (const space_t *space, const struct task_record *task,
                       uint64_t *status);

/* Visit the implicit task of each member.  */
ompd_rc_t walk_members (space_t *space, const struct team_record *team,
                        ompd_rc_t (*visit) (space_t *, const struct view *,
                                            void *),
                        void *data);

/* Find the facts of the task at ADDRESS, and unless TEAM is null its team.  */
ompd_rc_t identify_task (space_t *space, ompd_addr_t address,
                         struct task_facts *facts, struct team_record *team);
ompd_rc_t identify_region (space_t *space, const struct team_record *team,
                           struct region_facts *facts);
ompd_rc_t recall_region (space_t *space, struct identity region,
                         struct region_facts *facts);
struct task_facts implicit_facts (ompd_addr_t task,
                                  const struct team_record *team);

/* These give ompd_rc_stale_handle if the entity has ended.  */
ompd_rc_t reread_thread (const ompd_thread_handle_t *handle,
                         struct thread_record *thread);
ompd_rc_t reread_team (space_t *space, struct identity region,
                       struct team_record *team);
ompd_rc_t review_task (const ompd_task_handle_t *handle, struct view *view);

/* parallel.c.  ompd_rc_bad_input if the team has no member NUM.  */
ompd_rc_t reread_member (const ompd_parallel_handle_t *handle, int64_t num,
                         struct team_record *team,
                         struct member_record *member);

/* state.c.  Set the members of INFO from STATE to THREAD_NUM, which are 0. */
ompd_rc_t find_state (space_t *space, const struct thread_record *thread,
                      gompd_thread_info_t *info);

/* parallel-info.c.  */
ompd_rc_t find_arrival (space_t *space, const struct view *member,
                        const struct team_state_record *team,
                        gompd_arrival_t *arrival);

/* loop.c.  */

/* The KIND is GOMP_LOOP_NONE if MEMBER is in no loop.  */
ompd_rc_t load_loop (space_t *space, const struct view *member,
                     struct loop_record *loop);

/* Complete INFO for the task WAITER in an ordered or doacross wait.  */
ompd_rc_t examine_ordered (space_t *space, const struct view *waiter,
                           gompd_wait_info_t *info);
ompd_rc_t examine_doacross (space_t *space, const struct view *waiter,
                            gompd_wait_info_t *info);

/* snapshot.c.  */

/* Set *THREAD to the thread that has HOLDER_ID, or to 0.  */
ompd_rc_t find_holder (space_t *space, uint64_t holder_id, gompd_id_t *thread);

/* Set *TASK to an unfinished child of the task OWNER, or to an unfinished task
   of the taskgroup or team OWNER, or to 0.  */
ompd_rc_t find_unfinished (space_t *space, ompd_addr_t owner,
                           gompd_id_t *task);

/* Set *THREAD to that of the first member of TEAM that TEST accepts, or to 0.
   In a snapshot, the answer is remembered under KEY.  */
ompd_rc_t find_laggard (space_t *space, const struct team_record *team,
                        ompd_addr_t key,
                        ompd_rc_t (*test) (space_t *, const struct view *,
                                           const void *data, bool *accepted),
                        const void *data, gompd_id_t *thread);

/* For the end of a routine that used those three, and returns RC.  */
ompd_rc_t end_searches (space_t *space, ompd_rc_t rc);
void forget_searches (space_t *space);

#pragma GCC visibility pop

#endif
