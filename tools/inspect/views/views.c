/* Choosing a view.  */

#include "inspect/views/views.h"

#include <stdlib.h>

static const struct view
{
  view_fn *print;
  bool needs_runtime, needs_thread;
} views[] = {
  [INSPECT_VIEW_WHY] = { print_why, false, false },
  [INSPECT_VIEW_THREADS] = { print_threads, false, false },
  [INSPECT_VIEW_TEAMS] = { print_teams, true, false },
  [INSPECT_VIEW_TASKS] = { print_tasks, true, false },
  [INSPECT_VIEW_LOCKS] = { print_locks, false, false },
  [INSPECT_VIEW_ICVS] = { print_icvs, true, false },
  [INSPECT_VIEW_ENV] = { print_env, true, false },
  [INSPECT_VIEW_ANCESTRY] = { print_ancestry, true, true },
  [INSPECT_VIEW_BACKTRACE] = { print_backtrace, false, true },
};

const char *
inspect_view (struct inspect_target *target, int index,
              const struct inspect_thread *ids)
{
  bool has_runtime = begin_call (target);
  if ((unsigned)index >= LENGTH (views))
    {
      target->error = "There is no such view.";
      return NULL;
    }
  const struct view *view = &views[index];
  if (!has_runtime && (view->needs_runtime || !all_threads (target)->count))
    return NULL;
  struct thread *selected = ids ? find_thread (target, ids) : NULL;
  if (view->needs_thread && !selected)
    {
      target->error = "No thread is selected.";
      return NULL;
    }

  char *text;
  size_t size;
  FILE *out = must (open_memstream (&text, &size));
  int status = view->print (out, target, selected);
  /* A program without OpenMP is no failure, once there is a finding.  */
  const struct snapshot *snapshot = target->state.snapshot;
  if (!has_runtime
      && !(target->symbols.status == INSPECT_NO_RUNTIME && snapshot
           && snapshot->findings.count))
    fprintf (out, "%s\n", target->symbols.complaint);
  const char *caveat = inspect_caveat (target);
  if (caveat)
    fprintf (out, "%s\n", caveat);
  fclose (out);
  const char *result = arena_format (&target->scratch, "%s", text);
  free (text);
  return status == 0 ? result : NULL;
}
