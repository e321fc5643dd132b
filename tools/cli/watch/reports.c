/* The reports of gompd watch.  */

#include "cli/watch/reports.h"

#include <error.h>
#include <unistd.h>

#include "process/live.h"
#include "report/progress.h"
#include "report/report.h"

struct process *
read_member (struct watcher *watcher, struct watched *member,
             const struct stop_request *cause)
{
  struct process *process = open_member (member);
  struct lwp_status status;
  read_lwp_status (member->pid, &status);
  /* Another "gompd watch" among our descendants lets go if it is asked.  */
  if (status.tracer && status.tracer != getpid ())
    read_stopped (process);
  else
    read_traced (process, cause ? cause : &(struct stop_request){ 0 });
  resume_process (&watcher->tracing, member->pid);
  return process;
}

void
begin_report (struct report *report, struct watcher *watcher, size_t count,
              const char *introduction)
{
  struct destination *destination = &watcher->destination;
  bool is_text = watcher->format == FORMAT_TEXT;
  *report = (struct report){
    .watcher = watcher,
    .output = { .file = destination->text,
                .format = watcher->format,
                .color = wants_color (destination->fd),
                .several = is_text && count > 1,
                .with_stacks = true },
  };
  if (is_text && destination->delivered)
    putc ('\n', destination->text);
  if (is_text && introduction)
    fprintf (destination->text, "%s\n\n", introduction);
}

static void
add_note (struct report *report, const struct process *process,
          const char *text)
{
  PUSH (&report->arena, report->notes,
        arena_format (&report->arena, "process %d: %s", (int)process->pid,
                      text));
}

void
add_to_report (struct report *report, struct process *process,
               struct progress *progress)
{
  if (process->error)
    {
      if (!has_ended (process->pid))
        add_note (report, process, process->error);
      return;
    }
  /* A dump and a folded text have their own place for these.  */
  if (report->output.format == FORMAT_TEXT && !report->output.several)
    FOR_EACH (char, warning, process->warnings)
      add_note (report, process, warning);
  output_sampled (&report->output, process, progress);
}

void
end_report (struct report *report)
{
  end_output (&report->output);
  FOR_EACH (char, note, report->notes)
    if (report->output.format == FORMAT_TEXT)
      fprintf (report->output.file, "gompd: %s\n", note);
    else
      error (0, 0, "%s", note);
  deliver (&report->watcher->destination);
  arena_clear (&report->arena);
}
