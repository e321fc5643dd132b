/* Many processes folded into one report.  */

#ifndef JOB_H
#define JOB_H

#include <jansson.h>

#include "inspect/report.h"

struct job *job_new (void);
void job_free (struct job *);
/* Return null, or what is wrong with PROCESS, which is from a dump.  */
const char *check_process (json_t *process);
/* All of enum inspect_verdict that hold for PROCESS.  */
int verdict_of (json_t *process);
/* PROCESS must have passed check_process.  */
void job_add (struct job *, json_t *process);
void job_print (FILE *, struct job *, bool color);

#endif
