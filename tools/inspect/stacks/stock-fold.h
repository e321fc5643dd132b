/* Folding the frames of GCC's own libgomp.  */

#ifndef STOCK_FOLD_H
#define STOCK_FOLD_H

#include "inspect/stacks/fold.h"
#include "inspect/stacks/segments.h"

/* How far a backtrace has led through one such runtime.  */
struct stock_cursor
{
  struct runtime *runtime;
  const struct omp_thread *omp; /* May be null.  */
  struct list tasks;            /* Of OMP, across threads.  */
  size_t next; /* The first of those that is still to come.  */
  struct segments segments;
};

/* Of the COUNT FRAMES, number FIRST is the runtime's.  Add the FOLDS for it
   and the frames that adjoin it, and return the number of the next frame.  */
size_t fold_stock_frames (struct folds *folds, struct stock_cursor *,
                          const struct inspect_frame *frames, size_t count,
                          size_t first);

#endif
