/* What the frames of GCC's own libgomp stand for.

   That runtime records no frames, and is stripped of all but its exported
   names.  But it makes an indirect call only to run the body of a construct,
   so its frames fall into segments, one for each such call.  */

#ifndef SEGMENTS_H
#define SEGMENTS_H

#include "inspect/model/snapshot.h"

enum segment_kind
{
  SEGMENT_CALL, /* It runs no body: it waits, say.  */
  SEGMENT_TASK,
  SEGMENT_PARALLEL,
  SEGMENT_TEAMS,
  SEGMENT_TARGET
};

struct segment
{
  size_t first, end; /* Which frames.  */
  enum segment_kind kind;
  bool runs_body; /* A region's may be starting or closing instead.  */
  bool is_root;   /* It is the outermost of a worker.  */
  /* The routine through which the program called it; may be null.  */
  const char *routine;
  /* Of a task: the wait of the task below, in which it is run; or none.  */
  gompd_wait_kind_t wait;
  /* The entry of its body, and the return address into the construct's own
     function.  Each is 0 if a tail call or stripping has hidden it.  */
  uint64_t function, site;
};

struct segments
{
  struct segment *items;
  size_t count;
};

/* Of the COUNT FRAMES of a backtrace, number FIRST is RUNTIME's.  Add the
   segments of that and all adjoining frames of RUNTIME to SEGMENTS, in the
   scratch arena, and return the number of the frame after them.  OMP is the
   thread, and may be null.  */
size_t add_segments (struct segments *segments, struct runtime *,
                     const struct omp_thread *omp,
                     const struct inspect_frame *frames, size_t count,
                     size_t first);

#endif
