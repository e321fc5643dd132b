/* The causes of hangs and crashes: their names, ranks and words.  */

#ifndef CAUSES_H
#define CAUSES_H

#include "inspect/model/target.h"

struct finding;

enum finding_kind
{
  KIND_ERROR, /* The program has gone wrong, and may crash or hang for it.  */
  KIND_CRASH,
  KIND_DEADLOCK,
  KIND_LIKELY_DEADLOCK,
  KIND_WAITING,
  KIND_WARNING
};

enum cause
{
  CAUSE_ALL_ASLEEP,
  CAUSE_BARRIER_MISMATCH,
  CAUSE_BUSY_THREAD,
  CAUSE_CHILD_PROCESS,
  CAUSE_CYCLE,
  CAUSE_DIFFERENT_BARRIERS,
  CAUSE_ENDED_HOLDER,
  CAUSE_ENDED_THREAD,
  CAUSE_ESCAPED_EXCEPTION,
  CAUSE_EVENT,
  CAUSE_FOREIGN_STACK,
  CAUSE_FORTRAN_ERROR,
  CAUSE_IDLE_HOLDER,
  CAUSE_LATE_TASK,
  CAUSE_LOST_IN_FORK,
  CAUSE_OPEN_CYCLE,
  CAUSE_REFUSED_LOCK,
  CAUSE_SHORT_TEAM,
  CAUSE_SIGNAL,
  CAUSE_STACK_OVERFLOW,
  CAUSE_TWO_RUNTIMES,
  CAUSE_UNINITIALIZED_LOCK,
  CAUSE_UNKNOWN_HOLDER
};

/* Return one sentence on FINDING, without a capital or a full stop.  This may
   use symbols but not memory, as the process may be running again.  */
typedef const char *wording (struct inspect_target *,
                             const struct finding *finding);

struct cause_row
{
  const char *name;       /* In JSON.  */
  enum finding_kind kind; /* A finding starts with this, and may be weighed. */
  int rank;               /* Within a kind; the lower, the more important.  */
  wording *message;
  const char *title;  /* If not that of the kind.  */
  bool needs_waiters; /* The details make no sense without the waiters.  */
};

const struct cause_row *cause_row (enum cause);
/* The name in JSON.  */
const char *kind_name (enum finding_kind);

#endif
