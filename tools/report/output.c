/* One report on any number of processes, in any format.  */

#include "report/output.h"

#include <inttypes.h>

#include "report/job.h"
#include "report/dot.h"
#include "report/json.h"
#include "report/sample.h"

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

static void
print_text (struct output *output, struct process *process,
            struct progress *progress)
{
  if (output->processes++)
    putc ('\n', output->file);
  if (progress)
    {
      json_t *json = must (json_object ());
      progress_to_json (progress, json);
      print_sample (
          output->file, json,
          FORMAT (process, "process %" PRIu64 " (%s)", process->pid,
                  escape (&process->scratch, file_name (process->name))),
          NULL, output->color);
      bool moves = json_is_true (json_object_get (json, "progress"));
      json_decref (json);
      /* The stacks of one moment would say little more.  */
      if (moves && !output->with_stacks)
        return;
      putc ('\n', output->file);
    }
  inspect_print_report (output->file, process->target, output->color);
}

void
output_sampled (struct output *output, struct process *process,
                struct progress *progress)
{
  output->verdict |= inspect_verdict (process->target);
  if (output->format == FORMAT_DOT)
    print_dot_process (output->file, process, &output->processes);
  else if (output->format == FORMAT_JSON || output->several)
    {
      json_t *json = process_to_json (process);
      json_object_set_new (json, "parent",
                           process->parent > 0 ? json_integer (process->parent)
                                               : json_null ());
      if (progress)
        progress_to_json (progress, json);
      output_dumped (output, json);
      json_decref (json);
    }
  else
    print_text (output, process, progress);
}

void
output_process (struct output *output, struct process *process)
{
  output_sampled (output, process, NULL);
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
