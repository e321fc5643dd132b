/* Why a program has stopped making progress.  */

#ifndef FINDINGS_H
#define FINDINGS_H

#include "inspect/findings/causes.h"
#include "inspect/waits/analysis.h"

struct finding
{
  enum cause cause;
  enum finding_kind kind;
  size_t order;        /* In which it was made.  */
  struct list threads; /* Those at the root of it.  */
  struct list waiters; /* Those held up as a result.  */
  const void *facts;   /* What its cause's wording needs besides.  */
  const char *unless;  /* For a likely deadlock: what could still end it.  */
  const char *advice;  /* Whole sentences on what to do, or null.  */
};

/* Return the findings, most important first.  After this and load_frames, no
   report needs the target's memory.  */
const struct list *diagnose (struct inspect_target *);

struct inspect_heading heading_of (const struct finding *);
/* One sentence, without a capital.  */
const char *finding_message (struct inspect_target *, const struct finding *);

/* For those who make findings.  */

struct finding *add_finding (struct inspect_target *, enum cause);
/* Add THREAD to FINDING's roots.  Unless an earlier finding accounts for it,
   this one now does.  */
void add_root (struct inspect_target *, struct finding *finding,
               struct thread *thread);
/* Give FINDING the blocked threads that wait for its own, however indirectly,
   and that no other has.  */
void claim_waiters (struct inspect_target *, struct graph *,
                    struct finding *finding);

static inline struct thread *
first_root (const struct finding *finding)
{
  return finding->threads.items[0];
}

/* For the wordings.  */

/* "3 threads wait".  */
const char *threads_wait (struct inspect_target *, size_t count);
/* Add ", 2 more wait for them" to MESSAGE, if FINDING has waiters.  */
const char *with_waiters (struct inspect_target *, const struct finding *,
                          const char *message);
/* " in transfer at bank.c:21", or nothing.  */
const char *in_location (struct inspect_target *, struct thread *);

/* What to tell a user who would like to know the holder of an OpenMP lock.  */
#define HOLDERS_NOT_RECORDED                                                  \
  "GCC's libgomp does not record who holds a lock or critical; under "        \
  "'gompd run', the report would name the holder."

/* Whether that applies to THREAD.  */
bool misses_openmp_holder (const struct thread *thread);

#endif
