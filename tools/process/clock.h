/* Time in seconds.  */

#ifndef CLOCK_H
#define CLOCK_H

#include <stdbool.h>

double now (void);
/* A signal handler ends this early.  */
void sleep_for (double seconds);

/* Set *SECONDS from TEXT, which is spelled as for timeout(1): 90, 0.5s, 10m,
   2h or 1d.  Return false if it is no such time.  */
bool parse_time (const char *text, double *seconds);

#endif
