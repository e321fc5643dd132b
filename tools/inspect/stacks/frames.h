/* Stacks as the user should see them.  */

#ifndef FRAMES_H
#define FRAMES_H

#include "inspect/model/snapshot.h"

/* fold.c.  */

struct fold
{
  struct inspect_fold shown;
  struct task *task; /* Whose directive this is; null for a mere call.  */
  bool is_wait;      /* The call that the thread waits in, or is idle in.  */
};

struct folds
{
  struct fold *items;
  size_t count;
  size_t settled; /* See inspect_fold.  */
};

/* The result is in the target's scratch arena.  */
struct folds fold_frames (struct inspect_target *, const struct thread *,
                          const struct inspect_frame *frames, size_t count);

/* Fill in the text of FOLD from its TASK.  */
void name_construct (struct inspect_target *, struct fold *fold);

/* The address of the instruction that FRAME is at.  */
static inline uint64_t
frame_address (const struct inspect_frame *frame)
{
  return frame->pc - !(frame->flags & INSPECT_FRAME_EXACT);
}

/* trace.c.  */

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
  struct place place;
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

/* The innermost place in the user's code that THREAD is at, or null.  This
   unwinds as little as it can.  */
const struct place *thread_place (struct inspect_target *, struct thread *);
/* The same as text, which may be empty.  */
const char *where (struct inspect_target *, struct thread *);
/* The function of the C library that THREAD has called from there, or null. */
const char *library_call (struct inspect_target *, struct thread *);
/* Where TASK, which is inside the runtime, has called it.  */
const struct place *task_call_place (const struct task *);

#endif
