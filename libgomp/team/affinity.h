/* Describing a thread's affinity.  Strings come with a length, for Fortran. */

#ifndef GOMP_AFFINITY_H
#define GOMP_AFFINITY_H

#include "base/text.h"
#include "records.h"

#pragma GCC visibility push(hidden)

/* If LENGTH is 0, these use affinity-format-var.  */
struct gomp_text gomp_capture_affinity (const char *format, size_t length);
void gomp_display_affinity (const char *format, size_t length);

/* Display that of SELF, if it is not what it was the last time.  */
void gomp_display_new_affinity (struct gomp_thread *self);

#pragma GCC visibility pop

#endif
