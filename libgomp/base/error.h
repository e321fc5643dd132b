/* Warnings and fatal errors.  Each message gets the prefix "libgomp: " and a
   newline.  */

#ifndef GOMP_ERROR_H
#define GOMP_ERROR_H

#include "base.h"

#pragma GCC visibility push(hidden)

void gomp_warn (const char *format, ...)
    __attribute__ ((cold, format (printf, 1, 2)));

/* Exported, so that a debugger can break on it.  */
EXPORT void gomp_fatal (const char *format, ...)
    __attribute__ ((cold, noreturn, format (printf, 1, 2)));

/* End a forked child that was about to wait for WHAT, such as "a barrier",
   which only a thread of its parent could have brought to an end.  */
void gomp_fatal_in_child (const char *what) __attribute__ ((cold, noreturn));

#pragma GCC visibility pop

#endif
