/* The reports of gompd stack and gompd merge.  */

#ifndef REPORT_H
#define REPORT_H

#include <jansson.h>

#include "inspect/report.h"
#include "inspect/waits/findings.h"
#include "inspect/stacks/frames.h"

/* Rises only if a reader of the old schema would be misled.  */
#define JSON_VERSION 1

#define QUOTE(words) #words
#define TEXT_OF(macro) QUOTE (macro)
/* What a dump has around its processes.  */
#define JSON_START "{\"version\":" TEXT_OF (JSON_VERSION) ",\"processes\":["
#define JSON_END "]}\n"

struct process;

/* report.c.  */

/* Whether standard output is a terminal that wants colour.  */
bool wants_color (void);
/* Flush standard output, and return the exit status.  */
int finish_output (size_t processes, bool deadlock);

/* The group in GROUPS, which lies in ARENA, for stacks equal to TRACE and with
   the same TAG.  Equal strings in the traces must be equal pointers.  */
struct group *group_for_trace (struct arena *arena, struct groups *groups,
                               const struct trace *trace, const void *tag);
void print_trace (FILE *, const struct trace *, const char *indent);
void print_report (FILE *, struct inspect_target *, bool color);

/* json.c.  */

json_t *process_to_json (struct process *);
/* Print PROCESS as the next of *COUNT in a dump; or end the dump.  */
void print_json_process (FILE *, const json_t *process, size_t *count);
void print_json_end (FILE *, size_t count);

/* dot.c.  */

void print_dot_process (FILE *, struct process *, size_t *count);
void print_dot_end (FILE *, size_t count);

/* job.c: many processes folded into one report.  */

struct job *job_new (void);
void job_free (struct job *);
/* Return null, or what is wrong with PROCESS, which is from a dump.  */
const char *check_process (json_t *process);
/* Whether PROCESS has a finding of the same kind as CAUSE.  */
bool has_finding_like (json_t *process, enum cause cause);
/* PROCESS must have passed check_process.  */
void job_add (struct job *, json_t *process);
void job_print (FILE *, struct job *, bool color);

/* dumps.c.  */

struct merge
{
  struct job *job; /* Or null, to copy the processes to OUT as JSON.  */
  FILE *out, *errors;
  size_t processes;
  bool deadlock;
};

void complain (struct merge *, const char *name, const char *problem);
/* Add the dumps in the file IN, and complain about bad ones by its NAME.  */
void merge_file (struct merge *, FILE *in, const char *name);

#endif
