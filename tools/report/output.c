/* One report on any number of processes, in any format.  */

#include "report/output.h"

#include "report/job.h"
#include "report/report.h"

void
output_dumped (struct output *output, json_t *process)
{
  output->verdict |= verdict_of (process);
  if (output->format == FORMAT_JSON)
    {
      print_json_process (output->file, process, &output->processes);
      return;
    }
  if (!output->job)
    output->job = job_new ();
  job_add (output->job, process);
  output->processes++;
}

void
output_process (struct output *output, struct process *process)
{
  output->verdict |= inspect_verdict (process->target);
  if (output->format == FORMAT_DOT)
    print_dot_process (output->file, process, &output->processes);
  else if (output->format == FORMAT_JSON || output->several)
    {
      json_t *json = process_to_json (process);
      output_dumped (output, json);
      json_decref (json);
    }
  else
    {
      inspect_print_report (output->file, process->target, output->color);
      output->processes++;
    }
}

void
end_output (struct output *output)
{
  if (output->format == FORMAT_JSON)
    print_json_end (output->file, output->processes);
  else if (output->format == FORMAT_DOT)
    print_dot_end (output->file, output->processes);
  else if (output->job)
    {
      job_print (output->file, output->job, output->color);
      job_free (output->job);
      output->job = NULL;
    }
}
