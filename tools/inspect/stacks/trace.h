/* One backtrace across threads, put together from each thread's own.  */

#ifndef TRACE_H
#define TRACE_H

#include "inspect/model/snapshot.h"

enum line_kind
{
  LINE_FRAME,
  LINE_INLINED,
  LINE_RUNTIME, /* Folded frames.  */
  LINE_WAIT,    /* Likewise, of the call that the thread waits in.  */
  LINE_GAP      /* Frames that could not be had.  */
};

struct line
{
  struct location location;
  enum line_kind kind;
  const char *note;
  const struct task *task; /* As in its fold.  */
  uint64_t pc, sp;
  const struct thread *thread; /* On whose stack it is.  */
};

struct trace
{
  struct line *items;
  size_t count;
};

/* THREAD's folded stack, continued into the threads that met its regions, in
   ARENA.  */
struct trace trace_across_threads (struct inspect_target *, struct thread *,
                                   struct arena *arena);

#endif
