/* What a thread is blocked on.  OpenMP is one source of waits among several,
   and the wait-for graph, the findings and the views treat them all alike.  */

#ifndef SOURCES_H
#define SOURCES_H

#include "inspect/model/snapshot.h"

struct wait;

/* One kind of wait, with its words.  */
struct wait_kind
{
  const char *name;    /* In JSON: "mutex".  */
  const char *summary; /* What follows "waits": "for a mutex".  */
  /* For a call that blocks but is no wait for another thread: what follows
     "is", in place of SUMMARY, as "sleeping".  Such a wait is open-ended.  */
  const char *activity;
  /* Return what follows "waits for": "mutex cache_lock", "Python's GIL".  This
     may use symbols but not memory, as the process may be running again.  If
     this is null, or returns null, the summary is all that is said.  With an
     ACTIVITY, it returns a fuller form of that: "reading standard input".  */
  const char *(*name_object) (struct inspect_target *, const struct wait *);
  /* What stands between the object and its holder: "held by", "begun by".  It
     is null if the holder is itself the object, as in a join.  */
  const char *held_by;
  bool is_lock; /* It belongs in the view of locks.  */
  /* Programs are known to release it from another thread than its holder, so
     that a cycle through it alone proves nothing.  */
  bool may_be_semaphore;
};

enum holder_status
{
  HOLDER_NONE, /* Any thread might end the wait, as on a condition variable. */
  HOLDER_KNOWN,
  HOLDER_LIKELY,       /* It is inferred, as from the stacks.  */
  HOLDER_NOT_RECORDED, /* There is one, but nothing says which.  */
  HOLDER_ENDED,        /* It is recorded, and no longer exists.  */
  HOLDER_ELSEWHERE,    /* It is in another process.  */
  HOLDER_REFUSED, /* The kernel has found that the wait could never end.  */
  HOLDER_INVALID  /* The object was never initialized, or is damaged.  */
};

struct wait
{
  const struct wait_kind *kind; /* Null if the thread is in no wait.  */
  uint64_t object;              /* Its address, which tells objects apart.  */
  uint64_t detail;              /* For the source's NAME_OBJECT.  */

  enum holder_status holder_status;
  struct thread *holder; /* If known or likely.  It may be the waiter.  */
  uint64_t holder_lwp;   /* If it has ended, or is another process's; or 0.  */
  uint64_t child; /* The process waited for, as the front end sees it. */

  /* What it waits for has yet to happen.  If not, as when the lock is free by
     now, the thread is about to go on.  */
  bool held_up;
  /* Something other than a thread of this process can end the wait: a timeout,
     a signal that it waits for, input, or another process.  */
  bool open_ended;
  bool timed; /* That is a timeout.  */
  /* It provably stays in the kernel until another thread of this process
     changes something: it is held up, not open-ended, and its futex word still
     has the expected value.  */
  bool asleep;
};

/* If a source knows what THREAD waits for, it fills in WAIT, which starts as
   zeros, and returns true.  It is called once for each thread while the
   process is stopped, and must not call wait_of_thread.  */
typedef bool wait_source (struct inspect_target *, struct thread *,
                          struct wait *wait);

/* Ask the sources, unless that has been done.  This is never null.  */
const struct wait *wait_of_thread (struct inspect_target *, struct thread *);

/* Whether THREAD is asleep in that sense, by its wait or by its registers. The
   waits of OpenMP leave ASLEEP unset, as registers are slow to get.  */
bool is_asleep (struct inspect_target *, struct thread *);

/* Whether the holder of WAIT's object, which is no thread of the process,
   seems to have been the parent's.  The kernel hands out ids in rising order.
 */
static inline bool
is_held_from_before_fork (const struct inspect_target *target,
                          const struct wait *wait)
{
  return wait->holder_lwp && wait->holder_lwp < target->pid;
}

#endif
