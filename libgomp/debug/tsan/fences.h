/* The flush construct, and the fences of C and C++.  */

#ifndef GOMP_TSAN_FENCES_H
#define GOMP_TSAN_FENCES_H

#pragma GCC visibility push(hidden)

/* The thread's team has seen all that it did before its last fence, so its
   atomic writes need not pass that on any longer.  */
void gomp_forget_fence (void);

#pragma GCC visibility pop

#endif
