/* Folding the runtime's frames into the directives that they stand for.  */

#ifndef FOLD_H
#define FOLD_H

#include "inspect/model/snapshot.h"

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

/* The runtime's frame INDEX has called those of the C library just inside it.
   Return the first of these that is in none of FOLDS, or else INDEX.  */
size_t first_library_frame (struct inspect_target *, const struct folds *folds,
                            const struct inspect_frame *frames, size_t index);

/* The address of the instruction that FRAME is at.  */
static inline uint64_t
frame_address (const struct inspect_frame *frame)
{
  return frame->pc - !(frame->flags & INSPECT_FRAME_EXACT);
}

#endif
