/* The front end's threads and frames, matched with the runtimes' threads.  */

#ifndef MODEL_THREADS_H
#define MODEL_THREADS_H

#include "inspect/model/target.h"
#include "inspect/report.h"

/* A node of the wait-for graph; 0 is none.  */
typedef uint32_t node_t;

/* A thread of the process, OpenMP or not.  */
struct thread
{
  struct inspect_thread ids;
  const char *label; /* The front end's, or null.  */
  bool listed;       /* The front end knows it.  */
  bool gone;         /* A runtime knows it, but it no longer exists.  */
  size_t order;      /* In the state's THREADS.  */
  /* Its part in each runtime that knows it, the one it is busy in first.  */
  struct omp_thread *omp;
  int signal_code;             /* The si_code of its fatal signal.  */
  char kernel_state;           /* As in /proc, before it was stopped; or 0.  */
  struct registers *registers; /* See registers.h.  */
  struct wait *wait;           /* See sources.h.  */

  VECTOR (struct inspect_frame) frames;
  int frame_limit;
  struct trace *own_trace;
  const struct inspect_stack *stack; /* See views/stacks.h.  */
  const struct task *top_task; /* If that starts with a directive, its task. */
  const char *iteration;       /* Of its loop, in words; only for a root.  */

  node_t node;
  bool blocked;              /* Held up, with no task that it could run.  */
  struct blockers *blockers; /* What it waits for, if it is held up.  */
  struct finding *finding;   /* The one that accounts for it, if any.  */
  bool is_root;              /* Of that finding, rather than a waiter.  */
};

/* Return RUNTIME's record of a thread, or null, without listing threads.  */
struct omp_thread *find_omp_thread (struct runtime *,
                                    const struct inspect_thread *);
/* Likewise in the runtime that the thread is busy in.  */
struct omp_thread *find_busy_omp_thread (struct inspect_target *,
                                         const struct inspect_thread *);

/* The next three list the front end's threads.  */
const struct list *all_threads (struct inspect_target *);
struct thread *find_thread (struct inspect_target *,
                            const struct inspect_thread *);
/* The thread that RUNTIME calls ID, or null.  */
struct thread *thread_of (struct runtime *, gompd_id_t id);

/* The listed thread with that LWP, as the process itself knows it, or with
   that pthread_t; or null.  */
struct thread *thread_by_lwp (struct inspect_target *, uint64_t lwp);
struct thread *thread_by_pthread (struct inspect_target *, uint64_t pthread);

/* Put THREADS in the front end's order, each once.  */
void sort_threads (struct list *threads);

/* Make sure that THREAD's FRAMES has the first LIMIT, or all there are.  */
void load_frames (struct inspect_target *, struct thread *, int limit);

#endif
