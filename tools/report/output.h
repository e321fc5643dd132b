/* One report on any number of processes, in any format.  */

#ifndef OUTPUT_H
#define OUTPUT_H

#include "report/progress.h"

enum format
{
  FORMAT_TEXT,
  FORMAT_JSON = 'j',
  FORMAT_DOT = 'd'
};

/* The caller sets the first five members, and leaves the rest 0.  */
struct output
{
  FILE *file;
  enum format format;
  bool color;
  bool several; /* Fold the processes into one text, with their warnings.  */
  bool with_stacks; /* Even for a sampled process that makes progress.  */

  struct job *job;
  size_t processes;
  int verdict; /* All of enum inspect_verdict that hold for any of them.  */
};

/* Add the last reading of PROCESS.  */
void output_process (struct output *, struct process *process);
/* Likewise, with the judgement of PROGRESS unless that is null.  */
void output_sampled (struct output *, struct process *process,
                     struct progress *progress);
/* Add PROCESS, which is from a dump and has passed check_process.  The format
   must be JSON, or text for SEVERAL.  */
void output_dumped (struct output *, json_t *process);
/* This prints nothing if there was no process.  */
void end_output (struct output *);

#endif
