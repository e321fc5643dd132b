/* Why a program has stopped making progress.  */

#ifndef FINDINGS_H
#define FINDINGS_H

#include "inspect/views/words.h"

/* In order of importance.  */
enum cause
{
  CAUSE_STACK_OVERFLOW,
  CAUSE_SIGNAL,
  CAUSE_CYCLE,
  CAUSE_BARRIER_MISMATCH,
  CAUSE_ENDED_HOLDER,
  CAUSE_IDLE_HOLDER,
  CAUSE_EVENT,
  CAUSE_BUSY_THREAD
};

struct finding
{
  enum cause cause;
  struct list threads; /* Those at the root of it.  */
  struct list waiters; /* Those held up as a result.  */
};

static inline bool
is_deadlock (enum cause cause)
{
  return cause >= CAUSE_CYCLE && cause <= CAUSE_IDLE_HOLDER;
}

/* findings.c.  */

/* Return the findings, most important first.  This needs no symbols, and after
   it and load_frames, no report needs the target's memory.  */
const struct list *diagnose (struct inspect_target *);

/* explain.c.  */

/* The names in JSON.  */
const char *finding_kind (enum cause);
const char *cause_name (enum cause);
/* What starts the headline, such as "Deadlock"; null if nothing is wrong.  */
const char *cause_title (enum cause);

/* One sentence, without a capital.  */
const char *finding_message (struct inspect_target *, const struct finding *);
/* Rows that say what a thread does, and where.  */
struct table finding_details (struct inspect_target *, const struct finding *,
                              bool with_waiters);

/* Print TITLE, which may be null, for a process called SUBJECT.  */
void print_headline (FILE *, const char *title, const char *subject,
                     const char *message, bool color);
/* A sentence on why the snapshot may not be the whole truth, or null.  */
const char *snapshot_caveat (struct inspect_target *);
/* Print all findings, or that there are none.  */
void print_findings (FILE *, struct inspect_target *, bool with_waiters,
                     bool color);

#endif
