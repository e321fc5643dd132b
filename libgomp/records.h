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

/* Where threads sleep; see sync/event-count.h.  */
struct gomp_event_count
{
  uint32_t count;
  uint32_t sleepers;
};

/* Counts unfinished work without atomics on the owner's side.  What is
   outstanding is the owner's PENDING less everyone else's SETTLED; see
   task/counts.h for the units.  */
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
  union
  {
    void *wait_object;
    /* Until it starts, how old it is: while blocked, by its table's count of
       tasks, and while queued, by gomp_task_clock.  */
    gomp_u64 stamp;
  };
  gomp_task_count pending;
  struct gomp_taskgroup *group; /* The innermost, perhaps inherited.  */
  struct gomp_icvs icvs;
  bool was_queued;
  bool data_apart; /* SMALL_DATA holds a struct gomp_data_block.  */
  union
  {
    struct /* Once it has started.  */
    {
      /* It runs a new child at once if its member has more tasks queued than
         this.  See gomp_enough_queued.  */
      int32_t queue_limit;
      uint32_t stack_depth; /* Tasks below this one on its thread's stack.  */
    };
    struct /* Before, for debug/tsan/spread.c.  */
    {
      int32_t preferred;
      uint32_t queued_at;
    };
  };

  gomp_task_count settled;
  struct gomp_depend_table *child_dependences;
  struct gomp_task_extra *extra; /* Null for a plain task.  */
  void *site; /* Return address of the call that created the task.  */
  char small_data[32] __attribute__ ((aligned (16)));
} OWN_LINE;

/* One dependence of a task: its place in the queue for an address.  Granted
   links come first, and a link that is not granted waits for all before it
   that are of another kind.  Those of the kinds GOMP_DEPEND_OUT and
   GOMP_DEPEND_MUTEXINOUTSET wait for their own kind too.  */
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
};

/* What a task keeps about the dependences of its children.  */
struct gomp_depend_table
{
  uint32_t lock;
  uint32_t tasks; /* Unfinished children with dependences.  */
  uint32_t queues;
  uint32_t bits; /* There are 2**BITS buckets.  */
  struct gomp_depend_queue **buckets;
  struct gomp_member *owner; /* The parent's.  */
  uint64_t created;          /* How many tasks it has ever had.  */
  struct gomp_depend_queue all_memory;
};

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

struct gomp_thread;

/* What a task needs only if it has dependences, an event, a priority or a
   runner.  */
struct gomp_task_extra
{
  struct gomp_task *task;
  /* Null, or what to call instead of simply running the task's FN.  */
  void (*runner) (struct gomp_thread *self, struct gomp_task *task);
  uint32_t link_count;
  uint32_t unmet; /* Links not yet granted.  */
  int32_t priority;
  uint8_t event_holds; /* Which gomp_event_hold bits remain.  */
  bool awaited;        /* An undeferred sibling depends on it.  */
  bool has_range;      /* A struct gomp_task_range is in place of LINKS.  */
  uint8_t size_bits;   /* This block has room for 2**SIZE_BITS bytes.  */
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
  uint32_t blocked;    /* OWNER's children in it that wait for a dependence. */
  gomp_task_count pending, settled;
};

/* Memory for records of one size; see team/pool.c.  Every explicit task lies
   in a slab, so a debugger finds them all here.  */
struct gomp_slab
{
  struct gomp_slab *next;
  char *records;
  uint32_t used; /* Records carved out so far, most of them perhaps free.  */

  uint32_t taken;      /* Those that are not in FREE.  */
  uint32_t generation; /* Above that of every task that has come back.  */
  bool is_available;
  struct gomp_slab *next_available;
  struct gomp_free_record *free;
};

/* How far a member is in a doacross loop, in iterations of the whole nest.  It
   has passed all its own below POSTED, and been given none from LIMIT on.  */
struct gomp_doacross_progress
{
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
  bool progress_used;
  void *scratch;    /* Memory that the compiled code asked for.  */
  void *reductions; /* Every member's copies for a task reduction.  */

  struct gomp_workshare *successor OWN_LINE; /* In the team's ring.  */
  struct gomp_doacross_progress *progress;   /* For each member, or null.  */
  uint32_t block_length; /* In the first of those allocated together.  */
};

/* The state of sync/backoff.h.  */
struct gomp_backoff
{
  uint16_t countdown, period, least_period; /* In pieces of work.  */
  uint16_t pauses;                          /* In a row, so far.  */
  uint64_t since, others, own; /* The time and the work, as last measured.  */
  uint64_t rate;               /* With this thread's help.  */
};

/* A member's own view of the current loop, in iterations counted from 0.  */
struct gomp_loop
{
  uint8_t kind;
  bool ordered, doacross;
  bool near_overflow;
  bool is_plain;   /* Dynamic, and none of the above.  */
  bool holds_turn; /* Ordered: the current chunk holds up all later ones.  */
  uint64_t start, step, end; /* In the program's terms.  */
  uint64_t count, chunk;
  uint64_t first, last; /* The current chunk is [FIRST, LAST).  */
  /* Static: the chunks taken so far.  Otherwise NEXT, as last seen.  */
  uint64_t round;
  struct gomp_backoff backoff;

  struct gomp_doacross_progress *progress;
  uint64_t inner_count; /* Doacross: iterations per outer iteration.  */
  uint64_t awaited;
  uint32_t awaited_member;
  uint32_t dimensions;
  uint64_t *counts;
  uint64_t passed_from, passed_to; /* Iterations known to have been posted.  */
};

/* A queue of ready tasks; see task/deque.h.  */
struct gomp_deque
{
  uint32_t lock;
  uint32_t top, bottom; /* These only ever count on, and may wrap.  */
  uint32_t capacity;    /* A power of two, or 0.  */
  uint32_t reported; /* How many of its tasks the team's TASK_ROOM counts. */
  struct gomp_task **slots;
} OWN_LINE;

/* Consecutive places.  */
struct gomp_partition
{
  uint32_t first, count;
};

/* The state of the thread that serves a member other than the primary.  See
   team/team.h for how these follow each other.  */
enum gomp_worker_state
{
  GOMP_WORKER_ABSENT,
  GOMP_WORKER_RESERVED, /* For a region that is about to begin.  */
  GOMP_WORKER_ACTIVE,   /* Plus the phase in which its first region runs.  */
  GOMP_WORKER_PARKING,
  GOMP_WORKER_PARKED,
  GOMP_WORKER_LEAVING,
  GOMP_WORKER_JOINABLE /* Leaving, and another thread will join it.  */
};

/* One thread's part in a team.  The record belongs to that team for good.  */
struct gomp_member
{
  struct gomp_task task; /* The implicit task.  */

  struct gomp_team *team;
  struct gomp_thread *thread; /* Null if it has none, or lost it in a fork. */
  uint32_t num;
  uint32_t worker_state;
  struct gomp_event_count wakeups;
  /* For the regions that it meets: those of one thread, and the others.  */
  struct gomp_team *serial_team, *active_team;
  /* The worker arrived at the end of a nested region as good as new.  */
  bool is_pristine;

  uint32_t inner_phase OWN_LINE; /* Of the barrier it is at or will reach.  */
  uint32_t singles;
  /* These two hold once the implicit task is set up; see the team's.  */
  uintptr_t allocator;
  struct gomp_partition partition;
  struct gomp_workshare *workshare; /* The latest it has entered.  */
  uint32_t workshare_serial;
  uint32_t victim; /* Whom to steal from next, counting from itself.  */
  /* Of the primary: where it called its last barriers, by phase parity.  */
  void *barrier_sites[2];
  struct gomp_loop loop;

  struct gomp_deque deque;
};

/* At one barrier, COUNT workers called from SITE while the primary called from
   PRIMARY_SITE.  Only the first barrier with that pair of sites is noted.  */
struct gomp_divergence
{
  void *site, *primary_site;
  uint32_t phase;
  uint32_t num; /* The lowest of those workers.  */
  uint32_t count;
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
  uint32_t last_serial;
  uint32_t singles;
  uint32_t barrier_sites[2]; /* The low halves of the primary's.  */
  bool has_tasks;            /* Whether it is worth looking for any.  */
  bool has_searcher; /* A member was woken for a task, and is still looking. */
  bool cancelled;
  bool forked; /* This is a forked child, and the other members are gone.  */
  bool parks;  /* The workers will be parked when the region ends.  */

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
  /* Null for an initial thread's own region.  Its member is in the enclosing
     region.  */
  struct gomp_task *encountering;
  void *site; /* Return address of the call that started the region.  */
  struct gomp_resume resume;
  uint32_t requested; /* The size that the program asked for.  */
  bool by_clause;     /* It did so in a num_threads clause.  */
  uint8_t shortfall;
  uint32_t member_count; /* Length of MEMBERS.  */
  uint32_t starting;     /* New workers that are not yet registered.  */
  uint32_t reserved;     /* Threads charged to INITIAL's BUSY_WORKERS.  */
  struct gomp_inheritance *inheritance; /* For workers that were parked.  */
  struct gomp_team *next_spare, *next_made;

  /* Of a region at level 0.  */
  uint32_t league_size, team_num;
  uint32_t busy_workers; /* Counted only under a thread limit.  */

  /* Of a combined construct.  Each member enters it for its first chunk.  */
  struct gomp_loop_spec first_loop OWN_LINE;

  uint32_t workshare_lock OWN_LINE;
  uint32_t ring_size;
  uint32_t newest_serial; /* Workshares up to this one are ready.  */
  struct gomp_workshare *newest_workshare;

  void *copyprivate;

  /* These are read for every task, and seldom written.  */
  uint32_t shared_count OWN_LINE; /* Tasks in the shared queue.  */
  /* How many more tasks may be queued; see gomp_enough_queued.  */
  int32_t task_room;
  uint32_t divergence_count;
  struct gomp_divergence *divergences;

  uint32_t shared_lock OWN_LINE;
  uint32_t prioritized_count; /* Of SHARED_COUNT, those yet to run.  */
  struct gomp_task *fulfilled;
  struct gomp_priority_level *levels, *spare_levels;
  uint32_t level_count; /* In both lists.  */
  uint32_t divergence_lock;
};

/* Free records of one size that a thread keeps at hand; see team/pool.h.  */
struct gomp_cache
{
  struct gomp_free_record *first, *full_batch;
};

#define GOMP_POOLS 9

/* What a thread has learnt about whether it shares its CPU; see spin.c.  */
struct gomp_spin_history
{
  bool patient;
  uint32_t shared_cpu_waits;
  long switches;
  uint64_t no_yield_until;
};

/* What a thread has got done, by which a debugger sees progress.  */
struct gomp_work_counts
{
  gomp_u64 regions;  /* Outermost ones that it has ended as their primary.  */
  gomp_u64 barriers; /* That it has passed as a primary.  */
  gomp_u64 tasks, chunks; /* That it has begun.  */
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
  uint32_t seen_overflows; /* See gomp_trim_caches.  */
  struct gomp_spin_history history;
  struct gomp_work_counts work;

  /* A worker's outermost runtime frame, which lasts as long as the thread, is
     the one whose pc is ROOT_PC.  ROOT_SP is its stack pointer.  Its stack has
     STACK_SIZE bytes, less what the C library takes at the top.  */
  void *root_pc, *root_sp;
  size_t stack_size;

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
  uint32_t last_holder_id;
  struct gomp_work_counts ended_work; /* Of the threads that have ended.  */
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
