/* The table of causes.  doc/findings.md explains each.  */

#include "inspect/findings/causes.h"

#include "inspect/findings/crashes.h"
#include "inspect/findings/deadlocks.h"
#include "inspect/findings/exceptions.h"
#include "inspect/findings/stack-faults.h"
#include "inspect/findings/teams.h"
#include "inspect/findings/waiting.h"
#include "inspect/findings/warnings.h"

/* A kind's rank leaves room for those of its causes, which add to it.  */
static const struct kind_row
{
  const char *name, *title;
  int rank, verdict;
} kinds[] = {
  [KIND_ERROR] = { "error", "Error", 0, 0 },
  [KIND_CRASH] = { "crash", "Crash", 10, INSPECT_CRASH },
  [KIND_DEADLOCK] = { "deadlock", "Deadlock", 20, INSPECT_DEADLOCK },
  [KIND_LIKELY_DEADLOCK]
  = { "likely_deadlock", "Likely deadlock", 30, INSPECT_LIKELY_DEADLOCK },
  [KIND_WAITING] = { "waiting", "Waiting", 40, 0 },
  [KIND_WARNING] = { "warning", "Warning", 50, 0 },
};

/* clang-format off */
static const struct cause_row causes[] = {
  [CAUSE_FOREIGN_STACK] = { "foreign_stack", KIND_ERROR, 0, say_foreign_stack },
  [CAUSE_FORTRAN_ERROR] = { "fortran_error", KIND_ERROR, 1, say_fortran_error },

  [CAUSE_STACK_OVERFLOW] = { "stack_overflow", KIND_CRASH, 0, say_overflow,
                             .title = "Stack overflow" },
  [CAUSE_ESCAPED_EXCEPTION] = { "escaped_exception", KIND_CRASH, 1,
                                say_exception },
  [CAUSE_LATE_TASK] = { "late_task", KIND_CRASH, 2, say_late_task },
  [CAUSE_SIGNAL] = { "signal", KIND_CRASH, 3, say_signal },

  [CAUSE_LOST_IN_FORK] = { "lost_in_fork", KIND_DEADLOCK, 0, say_lost_in_fork,
                           .needs_waiters = true },
  [CAUSE_ENDED_THREAD] = { "ended_thread", KIND_DEADLOCK, 0, say_ended_thread,
                           .needs_waiters = true },
  [CAUSE_UNINITIALIZED_LOCK] = { "uninitialized_lock", KIND_DEADLOCK, 1,
                                 say_uninitialized_lock },
  [CAUSE_CYCLE] = { "cycle", KIND_DEADLOCK, 2, say_cycle },
  [CAUSE_REFUSED_LOCK] = { "refused_lock", KIND_DEADLOCK, 2, say_refused_lock },
  [CAUSE_BARRIER_MISMATCH] = { "barrier_mismatch", KIND_DEADLOCK, 3,
                               say_barrier_mismatch },
  [CAUSE_ENDED_HOLDER] = { "ended_holder", KIND_DEADLOCK, 4, say_lost_holder },
  [CAUSE_IDLE_HOLDER] = { "idle_holder", KIND_DEADLOCK, 5, say_lost_holder },
  [CAUSE_ALL_ASLEEP] = { "all_asleep", KIND_DEADLOCK, 6, say_all_asleep,
                         .needs_waiters = true },

  [CAUSE_EVENT] = { "unfulfilled_event", KIND_WAITING, 0, say_event },
  [CAUSE_BUSY_THREAD] = { "busy_thread", KIND_WAITING, 1, say_busy_thread,
                          .needs_waiters = true },
  [CAUSE_UNKNOWN_HOLDER] = { "unknown_holder", KIND_WAITING, 2,
                             say_unknown_holder },
  [CAUSE_OPEN_CYCLE] = { "open_cycle", KIND_WAITING, 3, say_open_cycle },
  [CAUSE_CHILD_PROCESS] = { "child_process", KIND_WAITING, 4,
                            say_child_process },

  [CAUSE_TWO_RUNTIMES] = { "two_runtimes", KIND_WARNING, 0, say_two_runtimes },
  [CAUSE_SHORT_TEAM] = { "short_team", KIND_WARNING, 1, say_short_team },
  [CAUSE_DIFFERENT_BARRIERS] = { "different_barriers", KIND_WARNING, 2,
                                 say_different_barriers },
};
/* clang-format on */

const struct cause_row *
cause_row (enum cause cause)
{
  return &causes[cause];
}

const char *
kind_name (enum finding_kind kind)
{
  return kinds[kind].name;
}

struct inspect_heading
inspect_heading (const char *kind_name, const char *cause_name)
{
  const struct kind_row *kind = &kinds[KIND_WAITING];
  for (size_t i = 0; i < LENGTH (kinds); i++)
    if (strcmp (kind_name, kinds[i].name) == 0)
      kind = &kinds[i];
  /* An unknown cause comes last in its kind.  */
  struct inspect_heading heading
      = { kind->title, kind->verdict, kind->rank + 9 };
  for (size_t i = 0; cause_name && i < LENGTH (causes); i++)
    if (strcmp (cause_name, causes[i].name) == 0)
      {
        heading.rank = kind->rank + causes[i].rank;
        if (causes[i].title && kind == &kinds[causes[i].kind])
          heading.title = causes[i].title;
      }
  return heading;
}
