/* The numbers that the runtime stores for a debugger to read.  libgompd shares
   this file.  Their meaning is part of the layout version.  */

#ifndef GOMP_CODES_H
#define GOMP_CODES_H

#include <stdbool.h>
#include <stdint.h>

enum gomp_task_status
{
  GOMP_TASK_FREE,    /* Unused, or still being filled in.  */
  GOMP_TASK_BLOCKED, /* By a dependence.  */
  GOMP_TASK_QUEUED,  /* Ready, perhaps just taken by a thread.  */
  GOMP_TASK_STARTED, /* On a thread's stack, or about to be.  */
  /* Its body has returned and its event is not fulfilled.  */
  GOMP_TASK_DETACHED,
  /* Its body has returned and any event is fulfilled.  It may not have told
     its parent and its dependants yet, and stays while it has descendants.  */
  GOMP_TASK_FINISHED
};

/* What keeps a task with an event from finishing.  These bits change before
   the status does.  */
enum gomp_event_hold
{
  GOMP_HOLD_BODY = 1,
  GOMP_HOLD_EVENT = 2
};

enum gomp_task_flag
{
  GOMP_TASK_IMPLICIT = 1, /* Also set for initial tasks.  */
  GOMP_TASK_FINAL = 2,
  GOMP_TASK_IN_GROUP = 4,   /* Counted in its taskgroup's count.  */
  GOMP_TASK_UNDEFERRED = 8, /* Only its parent's thread will run it.  */
  GOMP_TASK_HAS_EVENT = 16,
  GOMP_TASK_CONSTRUCTED = 32, /* Its data has destructors to run.  */
  GOMP_TASK_TASKLOOP = 64,    /* Made by a taskloop.  */
  GOMP_TASK_TARGET = 128      /* Made by a device construct or routine.  */
};

/* What a task waits for, and what its WAIT_OBJECT then points to.  The wait is
   set before the condition is tested and cleared after it holds: only the
   condition, given here, tells whether the task is held up.  */
enum gomp_wait
{
  GOMP_WAIT_NONE,

  /* The team's INNER_BARRIER.  Over when its phase is not the member's
     INNER_PHASE, or the team is cancelled.  It opens when every member waits
     there in that phase and all explicit tasks of the team are over.  */
  GOMP_WAIT_BARRIER,
  GOMP_WAIT_WORKSHARE_BARRIER,
  GOMP_WAIT_COPYPRIVATE,
  /* The team's JOIN_BARRIER.  Over when every member waits there and all
     explicit tasks of the team are over.  A worker keeps this wait while it is
     idle. */
  GOMP_WAIT_JOIN,

  /* The task itself.  Over when it has no unfinished child.  */
  GOMP_WAIT_TASKWAIT,
  /* The taskgroup.  Over when the tasks in it and their descendants are.  */
  GOMP_WAIT_TASKGROUP,
  /* An undeferred child.  Over when that is no longer GOMP_TASK_BLOCKED.  For
     "taskwait depend" the child has no function.  */
  GOMP_WAIT_DEPENDENCES,
  /* An undeferred child.  Over when that is no longer GOMP_TASK_DETACHED.  */
  GOMP_WAIT_EVENT,

  /* A mutex word.  Over when it is free, or held by the waiting thread without
     the task's WAIT_OWN being set.  */
  GOMP_WAIT_LOCK,
  GOMP_WAIT_NEST_LOCK,
  GOMP_WAIT_CRITICAL,
  GOMP_WAIT_NAMED_CRITICAL,
  GOMP_WAIT_ATOMIC,

  /* The workshare.  Over when its TURN is the FIRST of the member's loop.  */
  GOMP_WAIT_ORDERED,
  /* The workshare.  Over when, in the progress record of the member
     AWAITED_MEMBER of the loop, POSTED is above the loop's AWAITED, or, unless
     the loop is static, LIMIT is not.  */
  GOMP_WAIT_DOACROSS,

  /* The team that it is starting new workers for.  Nothing holds those up.  */
  GOMP_WAIT_START
};

static inline bool
gomp_is_barrier_wait (unsigned wait)
{
  return wait >= GOMP_WAIT_BARRIER && wait <= GOMP_WAIT_JOIN;
}

/* A mutex word is 0 when free.  Otherwise these bits are the HOLDER_ID of the
   thread that took it, and the remaining bit says that someone may sleep.  */
#define GOMP_MUTEX_HOLDER 0x7fffffffu

/* Holder ids rise from here in steps of two.  So an uninitialized lock is
   unlikely to name a holder: small numbers and aligned pointers do not.  In
   layout 1 they were 1, 2, 3 and so on.  */
#define GOMP_FIRST_HOLDER 0x1f9c0001u

/* Whether ID is one of the holder ids up to LAST.  */
static inline bool
gomp_is_holder_id (uint32_t id, uint32_t last)
{
  return id >= GOMP_FIRST_HOLDER && id <= last && id % 2;
}

/* A barrier's word counts arrivals in these bits.  The others are its phase.
 */
#define GOMP_BARRIER_ARRIVALS 31u

/* How many different pairs of barrier calls a region notes.  */
#define GOMP_MAX_DIVERGENCES 16

/* Set in the generation of a thread or team that is in use.  */
#define GOMP_GENERATION_LIVE 1u

/* The values of ompd_team_generator_t.  */
enum gomp_generator
{
  GOMP_GENERATOR_PROGRAM,
  GOMP_GENERATOR_PARALLEL,
  GOMP_GENERATOR_TEAMS,
  GOMP_GENERATOR_TARGET
};

/* Why a team has fewer threads than were asked for.  */
enum gomp_shortfall
{
  GOMP_SHORTFALL_NONE,
  GOMP_SHORTFALL_LEVELS, /* max-active-levels-var.  */
  GOMP_SHORTFALL_DYNAMIC,
  GOMP_SHORTFALL_THREAD_LIMIT,
  GOMP_SHORTFALL_RESOURCES /* A thread could not be created.  */
};

enum gomp_wait_policy
{
  GOMP_POLICY_DEFAULT,
  GOMP_POLICY_ACTIVE,
  GOMP_POLICY_PASSIVE
};

/* The values of omp_sched_t.  */
enum gomp_schedule
{
  GOMP_SCHEDULE_RUNTIME,
  GOMP_SCHEDULE_STATIC,
  GOMP_SCHEDULE_DYNAMIC,
  GOMP_SCHEDULE_GUIDED,
  GOMP_SCHEDULE_AUTO,
  /* Added to a kind; stands for omp_sched_monotonic.  */
  GOMP_SCHEDULE_MONOTONIC = 0x80
};

enum gomp_loop_kind
{
  GOMP_LOOP_NONE, /* Not in a loop whose chunks the runtime hands out.  */
  GOMP_LOOP_STATIC,
  /* For the next three, the workshare's NEXT counts the iterations handed out,
     and may overshoot.  */
  GOMP_LOOP_DYNAMIC,
  GOMP_LOOP_GUIDED,
  GOMP_LOOP_SECTIONS,
  /* Only in layout 1.  NEXT counts the chunks moved to the members' RANGEs,
     where some may remain.  The final chunk is held back until FINAL_TAKEN. */
  GOMP_LOOP_STEALING
};

/* The first five are the numbers in an omp_depend_t.  */
enum gomp_depend_kind
{
  GOMP_DEPEND_IN = 1,
  GOMP_DEPEND_OUT,
  GOMP_DEPEND_INOUT,
  GOMP_DEPEND_MUTEXINOUTSET,
  GOMP_DEPEND_INOUTSET
};

/* Where the search for KEY starts in a registry index of 2**BITS slots.  */
static inline uint32_t
gomp_hash (uint64_t key, unsigned bits)
{
  uint64_t mixed = key * 0x9e3779b97f4a7c15u;
  mixed = (mixed ^ (mixed >> 32)) * 0x9e3779b97f4a7c15u;
  return (uint32_t)(mixed >> (64 - bits));
}

#endif
