/* The reports of gompd stack and gompd merge.  */

#ifndef REPORT_H
#define REPORT_H

#include <jansson.h>

#include "inspect/report.h"

/* Rises only if a reader of the old schema would be misled.  */
#define JSON_VERSION 1

#define QUOTE(words) #words
#define TEXT_OF(macro) QUOTE (macro)
/* What a dump has around its processes.  */
#define JSON_START "{\"version\":" TEXT_OF (JSON_VERSION) ",\"processes\":["
#define JSON_END "]}\n"

struct process;

/* report.c.  */

/* Whether FD is a terminal that wants colour.  */
bool wants_color (int fd);
/* Flush standard output, and return the exit status.  */
int finish_output (size_t processes, bool deadlock);

/* json.c.  */

json_t *process_to_json (struct process *);
/* Print PROCESS as the next of *COUNT in a dump; or end the dump.  */
void print_json_process (FILE *, const json_t *process, size_t *count);
void print_json_end (FILE *, size_t count);

/* dot.c.  */

void print_dot_process (FILE *, struct process *, size_t *count);
void print_dot_end (FILE *, size_t count);

#endif
