/* More of libgompd-inspect, for a debugger that lends one thread's frames to
   another.  The rules of inspect.h apply.  */

#ifndef CROSSING_H
#define CROSSING_H

#include "inspect/inspect.h"

#pragma GCC visibility push(default)

/* Point *CROSSINGS to all in THREAD's backtrace, innermost first.  Return
   their number, or -1.  Unlike inspect_cross, this works on GCC's own libgomp,
   where it calls list_frames.  There BRIDGE_PC is 0, the frame at PC and SP is
   the caller of the runtime, and its other registers must be unwound.  */
int inspect_crossings (struct inspect_target *,
                       const struct inspect_thread *thread,
                       const struct inspect_crossing **crossings);

/* Whether ADDRESS is in the C library.  */
int inspect_is_system_code (struct inspect_target *, uint64_t address);

/* Whether the call before RETURN_ADDRESS may be one of the runtime.  If not, a
   runtime frame that returns there was reached by a tail call.  */
int inspect_may_call_runtime (struct inspect_target *,
                              uint64_t return_address);

#pragma GCC visibility pop

#endif
