/* The records that make up the runtime's state, which is also what a debugger
   reads.

   Threads, teams, members and tasks are never unmapped or used as another
   type, so a stale pointer to one is safe to read.  A generation count tells
   one use of a record from the next.

   One pointer, the thread's TASK, says where a thread is: the task leads to
   its member, and the member to the team.  A process can be stopped at any
   instruction, so a record is filled in before that pointer, a status or a
   generation publishes it.  */

#ifndef GOMP_RECORDS_H
#define GOMP_RECORDS_H

#include <pthread.h>

#include "base.h"
#include "codes.h"
#include "settings.h"

/* Where threads sleep; see wait.h.  */
struct gomp_event_count
{
  uint32_t count;
  uint32_t sleepers;
};

/* Counts unfinished work without atomics on the owner's side.  What is
   outstanding is the owner's PENDING less everyone else's SETTLED; see
   scheduler.h for the units.  */
typedef gomp_u64 gomp_task_count;

struct gomp_task
{
  /* An explicit task's rises when the record is freed.  An implicit task's is
     its team's once its thread has set it up.  Until then only FLAGS and
     MEMBER hold, and the task has the team's ICVS, no frames and no wait.  */
  uint32_t generation;
  uint8_t status; /* Of an explicit task.  */
  uint8_t flags;
  uint8_t wait;
  bool wait_own; /* The awaited mutex was this thread's before it asked.  */

  /* FN, PARENT and SITE of an implicit task are null: see its team.  */
  void (*fn) (void *);
  /* The generating task, which outlasts this one, if only as finished.  */
  struct gomp_task *parent;
  /* Who runs the task; until it starts, who created it.  */
  struct gomp_member *member;
  union
  {
    /* Once started, the task set aside for it.  Null if it is implicit.  */
    struct gomp_task *scheduler;
    struct gomp_task *next; /* Before and after, for lists.  */
  };
  void *exit_frame, *enter_frame;
  void *enter_site; /* Return address of ENTER_FRAME, while that is set.  */

  /* A free record, kept filled in for the next child that runs at once.  */
  struct gomp_task *spare_child;
  void *wait_object;
  gomp_task_count pending;
  struct gomp_taskgroup *group; /* The innermost, perhaps inherited.  */
  struct gomp_icvs icvs;
  uint8_t depth;        /* Ancestors since one took a mutex; saturates.  */
  bool data_apart;      /* SMALL_DATA holds a struct gomp_data_block.  */
  uint16_t queue_limit; /* Of a stand-in: its parent's.  */
  uint32_t deque_mark;  /* Own queued tasks from here on are descendants.  */
  uint32_t stack_depth; /* Tasks below this one on its thread's stack.  */

  gomp_task_count settled;
  struct gomp_depend_table *child_dependences;
  struct gomp_task_extra *extra; /* Null for a plain task.  */
  void *site; /* Return address of the call that created the task.  */
  char small_data[32] __attribute__ ((aligned (16)));
} OWN_LINE;

/* One dependence of a task: its place in the queue for an address.  Granted
   links come first, and a link that is not granted waits for all before it
   that are of another kind, or of kind GOMP_DEPEND_OUT.  */
struct gomp_depend_link
{
  struct gomp_depend_link *previous, *next;
  struct gomp_depend_queue *queue;
  uint32_t index; /* In its task's LINKS.  */
  uint8_t kind;   /* Never GOMP_DEPEND_INOUT, which is stored as OUT.  */
  bool granted;
};

struct gomp_depend_queue
{
  void *address; /* Null for omp_all_memory, which all siblings queue for. */
  struct gomp_depend_queue *next_in_bucket;
  struct gomp_depend_link *first, *last;
  /* Of a mutexinoutset: the task that may run, and those that are still
     GOMP_TASK_BLOCKED for that reason alone.  */
  struct gomp_task *exclusive, *contenders;
};

/* What only tasks with dependences, an event, a priority or a range need.  */
struct gomp_task_extra
{
  struct gomp_task *task;
  uint32_t link_count;
  uint32_t unmet; /* Links not yet granted.  */
  int32_t priority;
  uint32_t event_holds; /* Which gomp_event_hold bits remain.  */
  uint32_t size;        /* Of this block.  */
  bool has_mutex;
  bool is_target_region; /* Its FN runs in a region of its own.  */
  bool has_range;        /* In place of LINKS; see taskloop.c.  */
  struct gomp_depend_link links[];
};

/* The tasks in a group are those whose GROUP is it or leads to it by OUTER. */
struct gomp_taskgroup
{
  struct gomp_taskgroup *outer;
  struct gomp_task *owner; /* Null for the group of a region's reductions.  */
  uintptr_t *reductions;
  bool cancelled;
  bool for_reductions; /* Not from a taskgroup construct.  */
  gomp_task_count pending, settled;
};

/* Every explicit task lies in a slab, so a debugger finds them all here.  */
struct gomp_slab
{
  struct gomp_slab *next;
  char *records;
  uint32_t used; /* Records handed out so far, most of them perhaps free.  */
};

/* A member's share of a workshare, which the others read.  */
struct gomp_doacross_progress
{
  /* Stealing loop: chunks from the low half up to the high half.  */
  gomp_u64 range;
  /* Doacross loop, in iterations of the whole nest: the member has passed all
     its own below POSTED, and has been given none from LIMIT on.  */
  gomp_u64 posted, limit;
  struct gomp_event_count wakeups;
} OWN_LINE;

/* What a team shares for one worksharing construct.  It starts as zeros, so
   nobody has to wait for the first thread to set it up.  */
struct gomp_workshare
{
  gomp_u64 next;
  gomp_u64 turn; /* The first iteration of the chunk that may be ordered. */
  gomp_u64 schedule; /* What the team agreed on, where members may differ.  */
  struct gomp_event_count wakeups;
  uint32_t setup_lock;
  bool final_taken;
  bool progress_used;
  void *scratch;    /* Memory that the compiled code asked for.  */
  void *reductions; /* Every member's copies for a task reduction.  */

  struct gomp_workshare *successor OWN_LINE; /* In the team's ring.  */
  struct gomp_doacross_progress
      *progress; /* One per member; null until needed.  */
};

/* A member's own view of the current loop, in iterations counted from 0.  */
struct gomp_loop
{
  uint8_t kind;
  bool ordered, doacross;
  bool exhausted; /* Stealing: it has had the final chunk.  */
  bool near_overflow;
  bool one_turn_each; /* Ordered: seen to run one region an iteration.  */
  uint64_t start, step, end; /* In the program's terms.  */
  uint64_t count, chunk;
  uint64_t first, last; /* The current chunk is [FIRST, LAST).  */
  /* Static: the chunks taken so far.  Otherwise NEXT, as last seen.  */
  uint64_t round;
  /* Ordered: how many ordered regions the chunk may still run.  While it is
     not 0, the chunk holds up all later ones.  */
  uint64_t turns_left;
  uint64_t chunks; /* Stealing: all but the final one.  */
  struct gomp_doacross_progress *progress;

  uint64_t inner_count; /* Doacross: iterations per outer iteration.  */
  uint64_t awaited;
  uint32_t awaited_member;
  uint32_t dimensions;
  uint64_t *counts;
  uint64_t passed_from, passed_to; /* Iterations known to have been posted.  */
};

/* A work-stealing queue of tasks; see deque.h.  */
struct gomp_deque
{
  uint32_t top OWN_LINE;
  uint32_t bottom OWN_LINE;
  struct gomp_deque_slots *slots;
};

/* Consecutive places.  */
struct gomp_partition
{
  uint32_t first, count;
};

/* A thread's seat in a team.  It belongs to that team for good.  */
struct gomp_member
{
  struct gomp_task task; /* The implicit task.  */

  struct gomp_team *team;
  struct gomp_thread *thread; /* Null if lost in a fork.  */
  uint32_t num;
  /* See worker.c: changes when the worker is benched, enlisted or dismissed.
   */
  uint32_t orders;
  struct gomp_event_count wakeups;
  struct gomp_team *serial_team, *last_team; /* For regions it meets.  */

  uint32_t inner_phase OWN_LINE; /* Of the barrier it is at or will reach.  */
  uint32_t singles;
  /* These two hold once the implicit task is set up; see the team's.  */
  uintptr_t allocator;
  struct gomp_partition partition;
  struct gomp_workshare *workshare; /* The latest it has entered.  */
  uint32_t workshare_serial;
  uint32_t victim;    /* Whom to steal from next.  */
  uint32_t known_top; /* The deque's TOP is at least this.  */
  struct gomp_loop loop;

  struct gomp_deque deque;
};

/* Registers with which to unwind on from inside the function that runs a
   region on the encountering thread.  That frame has saved all callee-saved
   registers.  PC is 0 if there is no such frame or the CPU is not supported.
 */
struct gomp_resume
{
  void *pc, *sp, *fp;
};

/* A loop as its construct describes it.  */
struct gomp_loop_spec
{
  uint64_t start, end, step, count, chunk;
  uint8_t schedule; /* An enum gomp_schedule, perhaps monotonic.  */
  bool ordered, doacross, sections;
};

/* A region: parallel, or the implicit one around an initial task.  */
struct gomp_team
{
  /* The line that waiting members watch.  */
  uint32_t join_barrier, inner_barrier;
  struct gomp_event_count wakeups;
  void (*fn) (void *); /* Null for an initial thread's own region.  */
  void *data;
  struct gomp_workshare *last_workshare; /* As of the start of the region.  */
  void *copyprivate;
  uint32_t last_serial;
  uint32_t singles;
  bool has_tasks;    /* Whether it is worth looking for any.  */
  bool has_searcher; /* A member was woken for a task, and is still looking. */
  bool has_first_loop;
  bool cancelled;
  bool forked; /* This is a forked child, and the other members are gone.  */

  /* Written only if they differ from the previous region's.  */
  uint32_t size OWN_LINE;
  uint32_t level, active_level;
  struct gomp_icvs icvs; /* What the implicit tasks start with.  */
  struct gomp_member **members;
  struct gomp_team *initial; /* The innermost region at level 0.  */
  struct gomp_taskgroup *group;
  uintptr_t allocator;
  struct gomp_barrier_node *barrier_nodes;
  struct gomp_partition partition; /* Of the encountering task.  */
  int32_t primary_place;
  uint8_t bind; /* The policy that places the members.  */
  uint8_t generator;
  uint32_t cancelled_loop; /* The phase it ends with, plus one; or 0.  */

  /* The primary's own.  GENERATION has GOMP_GENERATION_LIVE from when the
     region and MEMBERS are complete until the region has ended.  Without it,
     or if its number is not below SIZE, a member's worker is idle.  */
  uint32_t generation OWN_LINE;
  uint32_t claimed;
  /* Null for an initial thread's own region.  Its member is in the enclosing
     region.  */
  struct gomp_task *encountering;
  void *site; /* Return address of the call that started the region.  */
  struct gomp_resume resume;
  uint32_t member_count; /* Length of MEMBERS.  */
  uint32_t staffed;      /* Members that have a thread.  */
  uint32_t starting;     /* New workers that are not yet registered.  */
  uint32_t reserved;     /* Threads charged to INITIAL's BUSY_WORKERS.  */
  struct gomp_team *next_nested, *next_spare, *next_made;
  struct gomp_thread *root; /* The initial thread that owns the workers.  */

  /* Of a region at level 0.  */
  uint32_t league_size, team_num;
  uint32_t busy_workers; /* Counted only under a thread limit.  */

  struct gomp_loop_spec first_loop OWN_LINE;

  uint32_t workshare_lock OWN_LINE;
  uint32_t ring_size;
  uint32_t newest_serial; /* Workshares up to this one are ready.  */
  struct gomp_workshare *newest_workshare;

  uint32_t shared_lock OWN_LINE;
  uint32_t shared_count;
  struct gomp_shared_level *inbox, *spare_levels;
  uint32_t level_count; /* In both lists.  */
};

/* Free records of one size that a thread keeps at hand; see pool.h.  */
struct gomp_cache
{
  struct gomp_free_record *first, *full_batch;
};

#define GOMP_POOLS 9

/* What a thread has learnt about the company it has on its CPU.  */
struct gomp_spin_history
{
  bool patient;
  uint32_t shared_cpu_waits;
  long switches;
  uint64_t no_yield_until;
};

struct gomp_thread
{
  struct gomp_task *task;
  /* While a breakpoint function announces a region that is not TASK's: that
     region, which is then the current one.  Otherwise null.  */
  struct gomp_team *announced_team;
  uint32_t num;       /* TASK's member's, for speed.  */
  uint32_t holder_id; /* Never reused, and kept across a fork.  */
  /* Has GOMP_GENERATION_LIVE while the thread is in the registry.  */
  uint32_t generation;
  int32_t lwp;
  pthread_t pthread;
  bool is_worker;
  int32_t place; /* Where it is bound, or -1.  */
  /* A worker's own member, else null, with copies of its TEAM and NUM that
     spare a debugger reading it.  */
  struct gomp_member *own_member;
  struct gomp_team *own_team;
  uint32_t own_num;
  uint8_t cached[GOMP_POOLS]; /* How many follow each cache's FIRST.  */
  struct gomp_cache caches[GOMP_POOLS];
  struct gomp_spin_history history;
  uint32_t steal_delay;

  /* A worker's outermost runtime frame, which lasts as long as the thread, is
     the one whose pc is ROOT_PC.  ROOT_SP is its stack pointer.  Its stack has
     STACK_SIZE bytes, less what the C library takes at the top.  */
  void *root_pc, *root_sp;
  size_t stack_size;

  /* Of an initial thread.  */
  struct gomp_team *outer_team, *nested_teams;

  uint32_t displayed_affinity[2]; /* See gomp_display_new_affinity.  */
  struct gomp_thread *next_spare;
} OWN_LINE;

/* An open-addressed table with linear probing from gomp_hash.  A search ends
   at a slot whose KEY is 0.  A slot whose THREAD is null has been deleted.  At
   most half of the slots have a key.  */
struct gomp_index_slot
{
  uintptr_t key;
  struct gomp_thread *thread;
};

struct gomp_index
{
  uint32_t bits; /* There are 2**BITS slots.  */
  uint32_t used;
  struct gomp_index_slot slots[];
};

/* Where a debugger starts.  All null until the runtime is initialized.  */
struct gomp_roots
{
  struct gomp_index *by_lwp, *by_pthread;
  struct gomp_slab *task_slabs;
  /* Changes before an index is replaced, and differs between processes.  */
  uint64_t stamp;
  /* In a forked child, the last HOLDER_ID given out before the fork.  */
  uint32_t last_inherited;
};

#pragma GCC visibility push(hidden)

extern struct gomp_roots gomp_roots;

/* The mutex words of the unnamed critical and of atomics.  That of a named
   critical is the start of the compiler's variable .gomp_critical_user_NAME.
 */
extern uint32_t gomp_critical_mutex, gomp_atomic_mutex;

/* Never run.  Its unwind information is that of a signal frame, which lets a
   debugger pass to a stack at any address: for a pc of gomp_unwind_bridge + 1,
   the caller's registers are the struct gomp_resume that the frame pointer
   register points to.  */
extern const char gomp_unwind_bridge[];

#pragma GCC visibility pop

#endif
