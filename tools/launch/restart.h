/* Executing the program again, before any of its code has run.  */

#ifndef LAUNCH_RESTART_H
#define LAUNCH_RESTART_H

#include <stdbool.h>
#include <stddef.h>

/* What earlier attempts to start have found out.  */
struct lessons
{
  size_t static_tls;     /* The libraries need this many bytes.  */
  bool thread_sanitizer; /* One of them is ThreadSanitizer.  */
  bool stay;             /* One needs what our runtime lacks.  */
};

/* Call this first, with the process's ENVIRONMENT.  If this is a restart, hide
   that from the program.  */
struct lessons resume_after_restart (char **environment);

/* Start again, so that resume_after_restart returns LESSONS.  Return only if
   that cannot be done.  */
void restart (struct lessons lessons);
/* Likewise, but without LD_AUDIT.  */
void restart_unaudited (void);

#endif
