/* The wait-for graph of the whole process.  */

#ifndef ANALYSIS_H
#define ANALYSIS_H

#include "inspect/waits/graph.h"
#include "inspect/waits/sources.h"

/* Where the edges of a waiting thread lead.  Many threads may share this.  */
struct blockers
{
  struct list threads;       /* In the front end's order.  */
  struct list events;        /* Detached tasks.  */
  bool all_blocked;          /* Of THREADS.  */
  size_t tasks;              /* All unfinished tasks on the way.  */
  struct inspect_lwps *lwps; /* Cached by results.c.  */
  const char *text;          /* Cached by activity.c.  */
};

/* Build and solve the graph.  This sets every thread's NODE, WAIT and BLOCKED,
   and the BLOCKERS of those that are blocked.  */
void analyze_waits (struct inspect_target *, struct graph *);

/* Whether THREAD's wait can be ended by some thread, but none that we know. */
bool waits_for_anybody (const struct thread *thread);

bool is_in_signal_handler (struct inspect_target *, struct thread *);

/* Whether THREAD provably does nothing until another changes something.  */
bool is_at_rest (struct inspect_target *, struct thread *thread);
bool all_are_at_rest (struct inspect_target *);

/* Whether THREAD is one of those that an MPI library or ThreadSanitizer starts
   for itself.  They never release a lock of the program's.  */
bool is_library_thread (struct inspect_target *, struct thread *thread);

#endif
