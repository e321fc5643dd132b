/* The names of threads, tasks and regions.  The text lasts
   as long as the target's state.  */

#ifndef WORDS_H
#define WORDS_H

#include "inspect/model/snapshot.h"

/* The thread's numbers from the outermost team inward, as "1.2"; or null if
   it is in no parallel region.  */
const char *nest_path (struct inspect_target *, const struct thread *);

/* "thread 3", in the front end's numbering if it has one.  The FULL form adds
   the other number that the user may need.  */
const char *thread_name (struct inspect_target *, const struct thread *,
                         bool full);
/* "threads 1-2,4", or "thread 3".  */
const char *thread_names (struct inspect_target *, const struct list *);
/* Only the numbers: the front end's, or paths through the nest.  */
const char *thread_labels (struct inspect_target *, const struct list *);
const char *nest_paths (struct inspect_target *, const struct list *);

/* "task", "parallel" and so on.  */
const char *construct_name (const struct task *);
/* "task at sort.c:12 in merge".  */
const char *task_name (const struct task *);
/* "parallel at bank.c:40 in settle".  */
const char *region_name (const struct region *);
/* "depend(in: x)".  */
const char *dependence_name (struct inspect_target *,
                             const struct dependence *);
const char *signal_name (struct inspect_target *, int signal);

/* OMPD's name for the thread's state.  */
const char *state_name (const struct thread *);
/* What follows "waits": "for a lock", "in taskwait".  */
const char *wait_summary (gompd_wait_kind_t);

#endif
