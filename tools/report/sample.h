/* The outcome of --sample, as text.  */

#ifndef SAMPLE_H
#define SAMPLE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Print "progress" and "sample" of PROCESS, which is as in a dump, for the
   processes called SUBJECT.  If those are several, EXAMPLE names this one.  */
void print_sample (FILE *, json_t *process, const char *subject,
                   const char *example, bool color);

#endif
