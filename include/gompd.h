/* What libgompd.so.1 tells beyond OMPD: all threads and tasks, who waits for
   whom, and how to unwind from one thread's stack into another's.

   The rules and return codes of omp-tools.h apply.  All threads of the target
   must be stopped.  Addresses are the target's.  A "site" is the return
   address of a call into the runtime: look up its line at that address less
   one.  The structures are part of the ABI and will not change.

   To prove a deadlock, a tool also needs to know what a waiting thread may
   still do.  Only the task on top of a thread's stack can go on; those below
   it, along SCHEDULER and then ENCOUNTERING_TASK, stay on that thread and must
   wait for it to return.  While the top task

     - has no wait, or one that is not held up, the thread is making progress;
     - waits in a barrier, it runs any queued task of its region;
     - is in another wait for tasks, it runs queued descendants of that task;
     - waits for a mutex, an ordered turn or a doacross iteration, it runs
       nothing.

   An undeferred task is run only by its parent's thread.  Any thread, also one
   that OpenMP does not know, may fulfil an event.  */

#ifndef GOMPD_H
#define GOMPD_H

#include <stdbool.h>
#include <stddef.h>

/* A tool may have included the standard's or LLVM's headers of these names.
   Their include guards differ, but all define these macros.  */
#ifndef ompd_segment_none
#include "omp-tools.h"
#endif
#ifndef OMPD_TYPES_VERSION
#include "ompd-types.h"
#endif

/* clang-format off */
#ifdef __cplusplus
#define GOMPD_BEGIN_DECLS extern "C" {
#define GOMPD_END_DECLS }
#else
#define GOMPD_BEGIN_DECLS
#define GOMPD_END_DECLS
#endif
/* clang-format on */

GOMPD_BEGIN_DECLS

/* An ompd_team_generator_t, which headers older than OpenMP 6.0 lack.  */
#ifdef OMP_TOOLS_H
typedef ompd_team_generator_t gompd_generator_t;
#else
typedef unsigned gompd_generator_t;
#endif

/* Names a thread, region, task, taskgroup, loop or dependence queue; 0 is
   none.  Unlike a handle, an id needs no release and can be a hash key.  It
   stays the same for as long as the thing exists, but once that has ended it
   may name another, and no routine notices.  So after the target has run, use
   an id only if you know that the thing still exists, or keep a handle
   instead. Ids of different kinds differ.  */
typedef uint64_t gompd_id_t;

ompd_rc_t gompd_thread_id (ompd_thread_handle_t *thread, gompd_id_t *id);
ompd_rc_t gompd_parallel_id (ompd_parallel_handle_t *parallel, gompd_id_t *id);
ompd_rc_t gompd_task_id (ompd_task_handle_t *task, gompd_id_t *id);

ompd_rc_t gompd_thread_handle (ompd_address_space_handle_t *space,
                               gompd_id_t id, ompd_thread_handle_t **thread);
ompd_rc_t gompd_parallel_handle (ompd_address_space_handle_t *space,
                                 gompd_id_t id,
                                 ompd_parallel_handle_t **parallel);
ompd_rc_t gompd_task_handle (ompd_address_space_handle_t *space, gompd_id_t id,
                             ompd_task_handle_t **task);

/* The gompd_for_each_* routines pass each item and the caller's DATA to a
   visitor, which may call any routine but must copy what it keeps.  If it
   returns anything but ompd_rc_ok, the walk ends with that code.  */

/* The process.  */

typedef struct gompd_process_info_t
{
  uint32_t layout_version;
  uint32_t pointer_size;
  bool big_endian;
  /* The mutexes of the unnamed critical and of atomics.  */
  ompd_addr_t critical_mutex, atomic_mutex;
  /* A pc whose unwind information is that of a signal frame, through which a
     debugger can pass to a stack at any address.  The frame pointer register
     of that frame must hold a region's RESUME_RECORD; its caller is then that
     region's RESUME_PC, RESUME_SP and RESUME_FP.  */
  ompd_addr_t bridge_pc;
} gompd_process_info_t;

/* Reads nothing from the target, and works before the runtime has started.  */
ompd_rc_t gompd_get_process_info (ompd_address_space_handle_t *space,
                                  gompd_process_info_t *info);

/* The ROOT_PC that all workers share, so that an unwinder can dismiss other
   frames by their pc alone.  ompd_rc_unavailable until a worker has started;
   after that it never changes, and the library remembers it.  */
ompd_rc_t gompd_get_worker_root_pc (ompd_address_space_handle_t *space,
                                    ompd_addr_t *pc);

/* Set debug-var, which decides whether the runtime calls ompd_bp_*.  This is
   the only routine that writes to the target.  ompd_rc_unsupported without a
   write_memory callback, and ompd_rc_device_write_error if that fails.  */
ompd_rc_t gompd_set_debug_enabled (ompd_address_space_handle_t *space,
                                   bool enabled);

/* Promise that the target will not run until gompd_end_snapshot.  The answers
   are the same, but the library may remember its searches through all threads,
   tasks or members of a team, so that asking for every task's wait takes
   linear time rather than quadratic.  Snapshots do not nest.  */
ompd_rc_t gompd_begin_snapshot (ompd_address_space_handle_t *space);
ompd_rc_t gompd_end_snapshot (ompd_address_space_handle_t *space);

/* GCC's own runtime.

   The library also reads GCC's libgomp, which is called the stock runtime, and
   for which LAYOUT_VERSION is 0.  That records less: a routine gives
   ompd_rc_unavailable, and a member of a structure is 0, for what it does not.
   doc/stock-runtime.md lists those.  Above all, its memory does not say what a
   thread waits for, so a thread's state is ompt_state_undefined, unless it is
   idle, until the tool supplies its registers.  */

/* Like ompd_process_initialize, but for the copy of a runtime in FILE, which
   symbol_addr_lookup gets as its file name.  FILE may be null, and otherwise
   must last as long as the handle.  If the result is ompd_rc_incompatible,
   *REASON is a phrase that says why, and is not to be freed, or null if this
   is neither gompd's runtime nor GCC's.  */
ompd_rc_t gompd_open_runtime (ompd_address_space_context_t *context,
                              const char *file,
                              ompd_address_space_handle_t **space,
                              const char **reason);

typedef struct gompd_native_thread_t
{
  int64_t lwp; /* In the target's own PID namespace.  */
  uint64_t pthread;
  ompd_addr_t thread_pointer; /* fs_base, gs_base or tpidr_el0.  */
  bool is_main;               /* It is the first thread of the process.  */
} gompd_native_thread_t;

/* Give the library all COUNT threads of the process.  Without this it looks
   for them in glibc's own lists, through the symbols for libthread_db.

   This routine and the next may be called only during a snapshot, but not by a
   visitor, and what they supply lasts until that ends.  For gompd's runtime
   they are needless, and give ompd_rc_unsupported.  */
ompd_rc_t gompd_supply_threads (ompd_address_space_handle_t *space,
                                const gompd_native_thread_t *threads,
                                size_t count);

typedef struct gompd_position_t
{
  ompd_addr_t pc;
  uint64_t registers[32]; /* The general ones, by their DWARF numbers.  */
  /* If it is in a futex wait, the address and the expected value; else 0.  */
  ompd_addr_t futex;
  uint32_t futex_value;
  /* If it is inside the runtime, the routine that the program called, such as
     "GOMP_barrier".  That is "GOMP_parallel" for any thread that has left a
     region's body, and "" if the body's last act was to jump to some routine.
     Null if unknown: then kinds of lock and of barrier may be confused.  */
  const char *routine;
} gompd_position_t;

/* Tell the library where the thread LWP is.  From that it works out what the
   thread waits for, whether it sleeps or spins.  To learn who is missing from
   a barrier, supply every thread.  ompd_rc_unavailable if there is no such
   LWP. */
ompd_rc_t gompd_supply_position (ompd_address_space_handle_t *space,
                                 int64_t lwp,
                                 const gompd_position_t *position);

/* Threads.  */

typedef struct gompd_thread_info_t
{
  gompd_id_t id;
  /* In the target's own PID namespace.  Both are 0 for a member of a stock
     runtime's team that has vanished, as in a fork.  */
  int64_t lwp;
  uint64_t pthread;
  uint32_t holder_id; /* What it stores in a mutex.  Never reused.  */
  bool is_worker; /* Started by the runtime; otherwise an initial thread. */

  ompt_state_t state;
  ompd_wait_id_t wait_id;
  /* The task on top of its stack, that task's region, and the thread's number
     there.  All 0 if the thread is idle.  */
  gompd_id_t task, parallel;
  uint32_t thread_num;

  /* Of a worker, else 0.  Its outermost runtime frame, which lasts as long as
     the thread, has the pc ROOT_PC and the stack pointer ROOT_SP.  Its stack
     has STACK_SIZE bytes, and starts above ROOT_SP by what the C library keeps
     there: a few pages, and any small amount of thread-local data.  */
  ompd_addr_t root_pc, root_sp;
  uint64_t stack_size;
} gompd_thread_info_t;

typedef ompd_rc_t (*gompd_thread_visitor_t) (const gompd_thread_info_t *thread,
                                             void *data);

ompd_rc_t gompd_get_thread_info (ompd_address_space_handle_t *space,
                                 gompd_id_t thread, gompd_thread_info_t *info);

/* Visit every OpenMP thread, in no particular order.  */
ompd_rc_t gompd_for_each_thread (ompd_address_space_handle_t *space,
                                 gompd_thread_visitor_t visit, void *data);

/* The work done so far, by threads that have ended too.  A process is making
   progress if any of these differs between two stops.  The stock runtime
   counts only regions that have workers, and not those of threads that have
   ended.  Its other three values are no counts, and only change with such
   work.  */
typedef struct gompd_progress_t
{
  uint64_t regions;  /* Outermost parallel regions that have ended.  */
  uint64_t barriers; /* That a team has passed inside a region.  */
  uint64_t tasks;    /* Explicit ones that have begun.  */
  uint64_t chunks;   /* Of loops and sections, that the runtime handed out. */
} gompd_progress_t;

/* ompd_rc_unavailable if the runtime does not count its work.  */
ompd_rc_t gompd_get_progress (ompd_address_space_handle_t *space,
                              gompd_progress_t *progress);

/* Regions.  */

typedef struct gompd_parallel_info_t
{
  gompd_id_t id;
  gompd_generator_t generator;
  uint32_t size, level, active_level;
  uint32_t league_size, team_num; /* As omp_get_num_teams, omp_get_team_num. */
  bool cancelled;
  /* The process is a child forked from inside this region, and the other
     members are gone.  Only a wait for a mutex can still be held up.  */
  bool forked;

  /* These five are 0 for an initial thread's own region.  */
  gompd_id_t enclosing, encountering_task, encountering_thread;
  ompd_addr_t function, site;

  /* The registers of a runtime frame of the encountering thread that has saved
     all callee-saved registers, and from which ordinary unwinding leads to
     SITE.  RESUME_RECORD is for gompd_process_info_t's BRIDGE_PC.  All 0 if
     there is no such frame, as after GOMP_parallel_start, or on other CPUs
     than x86, AArch64, 64-bit PowerPC and 64-bit RISC-V.  */
  ompd_addr_t resume_pc, resume_sp, resume_fp, resume_record;
} gompd_parallel_info_t;

ompd_rc_t gompd_get_parallel_info (ompd_address_space_handle_t *space,
                                   gompd_id_t parallel,
                                   gompd_parallel_info_t *info);

/* A team has two barriers: one for all those inside the region, and the one
   that closes it.  Each opens when all members have reached it and the
   region's explicit tasks are over.  */
typedef enum gompd_arrival_t
{
  gompd_arrival_none, /* Also if it is only leaving a barrier that opened.  */
  gompd_arrival_inner,
  gompd_arrival_closing
} gompd_arrival_t;

typedef struct gompd_member_info_t
{
  uint32_t thread_num;
  gompd_id_t thread; /* 0 if lost in a fork, or not yet started.  */
  gompd_id_t task;   /* The implicit task.  */
  /* Where the implicit task is.  The thread may be running another task from
     there.  */
  gompd_arrival_t arrival;
  /* The loop it is in, if the runtime hands out that loop's chunks, and its
     chunk: from FIRST up to but excluding LAST, counting iterations from 0. */
  gompd_id_t loop;
  uint64_t first, last;
} gompd_member_info_t;

typedef ompd_rc_t (*gompd_member_visitor_t) (const gompd_member_info_t *member,
                                             void *data);

/* Visit the members of a region's team, by rising number.  */
ompd_rc_t gompd_for_each_member (ompd_address_space_handle_t *space,
                                 gompd_id_t parallel,
                                 gompd_member_visitor_t visit, void *data);

/* Why a team has fewer threads than the program asked for.  If several things
   limit it, this is the one that decides its size.  */
typedef enum gompd_shortfall_t
{
  gompd_shortfall_none, /* Also for a false "if" clause, which asks for 1.  */
  gompd_shortfall_max_active_levels,
  gompd_shortfall_dynamic,
  gompd_shortfall_thread_limit,
  gompd_shortfall_resources /* A thread could not be created.  */
} gompd_shortfall_t;

typedef struct gompd_team_request_t
{
  uint32_t requested;
  bool by_clause; /* By num_threads; otherwise by nthreads-var.  */
  gompd_shortfall_t shortfall;
} gompd_team_request_t;

/* ompd_rc_unavailable if the runtime does not record this.  */
ompd_rc_t gompd_get_team_request (ompd_address_space_handle_t *space,
                                  gompd_id_t parallel,
                                  gompd_team_request_t *request);

/* A barrier that the team has passed, and that THREAD_COUNT workers reached by
   a call that returns to SITE, but the primary by one that returns to
   PRIMARY_SITE.  The team may have fallen out of step there.  Or the compiler
   has made two copies of one call, so compare their source lines.  */
typedef struct gompd_divergence_t
{
  ompd_addr_t primary_site, site;
  uint32_t thread_num; /* The lowest of those workers.  */
  uint32_t thread_count;
} gompd_divergence_t;

typedef ompd_rc_t (*gompd_divergence_visitor_t) (
    const gompd_divergence_t *divergence, void *data);

/* Visit the first barrier of the region for each pair of sites, in order of
   time, up to 16 pairs.  ompd_rc_unavailable if the runtime does not record
   them.  */
ompd_rc_t gompd_for_each_divergence (ompd_address_space_handle_t *space,
                                     gompd_id_t parallel,
                                     gompd_divergence_visitor_t visit,
                                     void *data);

typedef enum gompd_schedule_t
{
  gompd_schedule_static,
  gompd_schedule_dynamic,
  gompd_schedule_guided,
  gompd_schedule_sections /* Each iteration is a section.  */
} gompd_schedule_t;

typedef struct gompd_loop_info_t
{
  gompd_id_t id;
  gompd_schedule_t schedule;
  bool ordered, doacross;
  uint64_t chunk_size; /* 0 for a static loop without one.  */
  uint64_t iterations;
  uint64_t handed_out; /* Iterations that have run or are in a chunk.  */
  /* In iteration I the loop variable is START + I * STEP, modulo 2**64.  */
  uint64_t start, step;
} gompd_loop_info_t;

/* The progress of the loop that member THREAD_NUM is in.  ompd_rc_unavailable
   if its LOOP is 0.  This may read the whole team: ask once for each loop.  */
ompd_rc_t gompd_get_loop_info (ompd_address_space_handle_t *space,
                               gompd_id_t parallel, uint32_t thread_num,
                               gompd_loop_info_t *info);

/* Tasks.  */

typedef enum gompd_task_status_t
{
  gompd_task_blocked, /* By a dependence.  */
  gompd_task_queued,  /* Ready, or an implicit task that has yet to start.  */
  gompd_task_started, /* Running if it is its thread's TASK, else suspended. */
  gompd_task_detached, /* Its body has returned; its event is not fulfilled. */
  gompd_task_finished  /* Kept for its descendants, or about to be freed.  */
} gompd_task_status_t;

typedef enum gompd_task_flag_t
{
  gompd_task_implicit = 1, /* Also set for initial tasks.  */
  gompd_task_final = 2,
  gompd_task_undeferred = 4,
  gompd_task_has_event = 8, /* Has a detach clause.  */
  gompd_task_taskloop = 16, /* Made by a taskloop.  */
  gompd_task_target = 32    /* Made by a device construct or routine.  */
} gompd_task_flag_t;

typedef struct gompd_task_info_t
{
  gompd_id_t id;
  gompd_task_status_t status;
  uint32_t flags; /* Of gompd_task_flag_t.  */
  /* The body and the call that created it; for an implicit task, its region's.
     The task that stands for a "taskwait depend" has no function.  */
  ompd_addr_t function, site;
  /* The generating task.  Its id is good even if it has finished, so that the
     chain of ancestors is never broken.  The PARENT of a finished task may
     skip ancestors that have finished too.  */
  gompd_id_t parent;
  gompd_id_t parallel;
  /* Who runs or ran it, and until it starts, who created it.  THREAD is 0 if
     that was lost in a fork.  */
  gompd_id_t thread;
  uint32_t thread_num;
  /* The innermost taskgroup that waits for it, not counting those that it has
     opened itself.  0 once it has finished.  */
  gompd_id_t taskgroup;
  /* A long taskloop gives its tasks ids only as they start or are offered to
     other threads.  This many more, like this one but all queued, come after
     it; only the thread that starts this one can get at them.  Those that a
     thread is just splitting off are missed.  0 once it has finished.  */
  uint64_t followers;

  /* The rest is 0 unless it has started and not yet returned.  */
  /* The task set aside for it; 0 if it is implicit.  The stock runtime may
     give one further down the same stack.  */
  gompd_id_t scheduler;
  ompd_addr_t exit_frame, enter_frame; /* As from ompd_get_task_frame.  */
  ompd_addr_t enter_site; /* Of the call that made ENTER_FRAME.  */
} gompd_task_info_t;

typedef ompd_rc_t (*gompd_task_visitor_t) (const gompd_task_info_t *task,
                                           void *data);

ompd_rc_t gompd_get_task_info (ompd_address_space_handle_t *space,
                               gompd_id_t task, gompd_task_info_t *info);

/* Visit every explicit task of a region that has not ended, finished ones too,
   in no particular order.  FOLLOWERS get no visit of their own.  Hundreds are
   read at a time, and none is kept.  */
ompd_rc_t gompd_for_each_task (ompd_address_space_handle_t *space,
                               gompd_task_visitor_t visit, void *data);

/* A taskgroup waits for the tasks whose TASKGROUP is it, or leads to it by
   OUTER.  */
typedef struct gompd_taskgroup_info_t
{
  gompd_id_t id, outer;
  gompd_id_t owner; /* The task that opened it; 0 if a whole region did.  */
  bool cancelled;
} gompd_taskgroup_info_t;

ompd_rc_t gompd_get_taskgroup_info (ompd_address_space_handle_t *space,
                                    gompd_id_t taskgroup,
                                    gompd_taskgroup_info_t *info);

/* Dependences.  Sibling tasks that name the same address form a queue, oldest
   first, in which the granted entries come before the others.  An entry waits
   for every earlier one, except that neighbours that are both "in", or both
   "inoutset", are granted together.  In layout 1 those of a mutexinoutset are
   too, and then only one of their tasks runs at a time.  */

typedef enum gompd_depend_kind_t
{
  gompd_depend_in,
  gompd_depend_out, /* Or inout.  */
  gompd_depend_mutexinoutset,
  gompd_depend_inoutset
} gompd_depend_kind_t;

typedef struct gompd_dependence_t
{
  gompd_id_t task, queue;
  ompd_addr_t address; /* 0 for omp_all_memory.  */
  gompd_depend_kind_t kind;
  bool granted;
  /* A task that must finish before TASK can start: the head of the queue, or
     the task whose turn it is in a granted mutexinoutset.  0 if the dependence
     is met, or may be about to be.  */
  gompd_id_t blocker;
} gompd_dependence_t;

typedef ompd_rc_t (*gompd_dependence_visitor_t) (
    const gompd_dependence_t *dependence, void *data);

/* Visit the dependences of a task, at a constant cost for each.  A finished
   task has none.  One behind an omp_all_memory has an "in" on address 0.  */
ompd_rc_t gompd_for_each_dependence (ompd_address_space_handle_t *space,
                                     gompd_id_t task,
                                     gompd_dependence_visitor_t visit,
                                     void *data);

/* Visit all entries of a queue, oldest first.  */
ompd_rc_t gompd_for_each_in_queue (ompd_address_space_handle_t *space,
                                   gompd_id_t queue,
                                   gompd_dependence_visitor_t visit,
                                   void *data);

/* Mutexes: locks, nest locks, criticals and atomics.  */

typedef enum gompd_mutex_status_t
{
  gompd_mutex_free,
  gompd_mutex_held,
  /* No OpenMP thread has the holder's id: it has ended, or was lost in a fork.
     In layout 1, the memory may also be no initialized lock.  */
  gompd_mutex_abandoned,
  /* It is held, and this runtime does not record by whom.  The holder may be
     any thread, or one that has ended.  */
  gompd_mutex_holder_unknown,
  /* It is not free, yet no thread can have set it: it was never initialized,
     or has been overwritten.  */
  gompd_mutex_invalid
} gompd_mutex_status_t;

typedef struct gompd_mutex_info_t
{
  gompd_mutex_status_t status;
  uint32_t holder_id; /* Unless it is free.  */
  gompd_id_t holder;  /* The thread, if it is held.  */
} gompd_mutex_info_t;

/* ADDRESS is that of an omp_lock_t, an omp_nest_lock_t, the compiler's
   .gomp_critical_user_NAME, or a mutex in gompd_process_info_t.  */
ompd_rc_t gompd_get_mutex_info (ompd_address_space_handle_t *space,
                                ompd_addr_t address, gompd_mutex_info_t *info);

/* Waits.  */

typedef enum gompd_wait_kind_t
{
  gompd_wait_none, /* Also while it starts workers, which always ends.  */

  /* For the members whose ARRIVAL is not the waiter's, and the unfinished
     explicit tasks of the region.  OBJECT tells the barriers apart.  */
  gompd_wait_barrier, /* A directive, or the end of a single or static loop. */
  gompd_wait_workshare_barrier,
  gompd_wait_copyprivate,
  gompd_wait_closing_barrier,

  /* For tasks.  Every status but gompd_task_finished counts as unfinished.  */
  gompd_wait_taskwait,    /* Those whose PARENT is the waiter.  */
  gompd_wait_taskgroup,   /* Those in the taskgroup OBJECT.  */
  gompd_wait_dependences, /* Until the undeferred child TASK is not blocked. */
  gompd_wait_event, /* Until the undeferred child TASK is not detached. */

  /* For the mutex at OBJECT.  */
  gompd_wait_lock,
  gompd_wait_nest_lock,
  gompd_wait_critical,
  gompd_wait_named_critical,
  gompd_wait_atomic,

  /* For ITERATION of the loop OBJECT.  */
  gompd_wait_ordered,
  gompd_wait_doacross,

  /* On the stock runtime, for its idle workers to assemble, of which THREAD no
     longer exists.  */
  gompd_wait_workers
} gompd_wait_kind_t;

#define GOMPD_UNKNOWN_ITERATION UINT64_MAX

typedef struct gompd_wait_info_t
{
  gompd_wait_kind_t kind;
  ompd_addr_t object; /* The same as the OMPD wait id.  */
  ompd_addr_t site;   /* 0 in a closing barrier, which the runtime calls.  */

  /* Whether what the task waits for has yet to happen.  If not, it goes on as
     soon as its thread gets to it, and THREAD and MUTEX mean nothing.  */
  bool held_up;

  /* The holder of the mutex, which may be the waiter's own thread; the member
     that has or will get ITERATION; or the first member that has not reached
     the barrier.  0 if there is none, or none can be named.  */
  gompd_id_t thread;
  /* The undeferred child.  In the other waits for tasks, and in a barrier that
     all members have reached, one of the unfinished tasks.  */
  gompd_id_t task;
  gompd_mutex_info_t mutex;
  /* Counted from 0, and for doacross through the whole nest of loops.  For
     ordered, the first of the chunk whose turn it is.  The stock runtime has
     GOMPD_UNKNOWN_ITERATION.  */
  uint64_t iteration;
} gompd_wait_info_t;

/* What a task waits for, whether it is running or suspended.  */
ompd_rc_t gompd_get_wait_info (ompd_address_space_handle_t *space,
                               gompd_id_t task, gompd_wait_info_t *info);

GOMPD_END_DECLS

#endif
