/* Programs that would behave differently under a tracer.  */

#ifndef WATCH_PROGRAM_H
#define WATCH_PROGRAM_H

#include <sys/types.h>

enum program_kind
{
  PROGRAM_ORDINARY,
  PROGRAM_TRACER,     /* It may trace itself or its children.  */
  PROGRAM_PRIVILEGED, /* It gains no privileges if it is started traced.  */
  PROGRAM_UNREADABLE  /* It could be any of these.  */
};

/* Judge the program that process PID runs.  */
enum program_kind classify_program (pid_t pid);

#endif
