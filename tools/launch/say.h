/* The audit module's messages.  */

#ifndef LAUNCH_SAY_H
#define LAUNCH_SAY_H

#include <stddef.h>

/* Print the null-terminated list of WORDS as one line of standard error.  */
void say (const char *const *words);
#define SAY(...) say ((const char *[]){ __VA_ARGS__, NULL })

#endif
