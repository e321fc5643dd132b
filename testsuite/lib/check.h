/* The assertion of the C and C++ test programs.  */

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <unistd.h>

#define CHECK(condition)                                                      \
  ((condition) ? (void)0                                                      \
               : (fprintf (stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, \
                           #condition),                                       \
                  _exit (1)))

#endif
