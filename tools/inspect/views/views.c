/* Choosing a view.  */

#include "inspect/views/views.h"

#include <stdlib.h>

const char *
inspect_view (struct inspect_target *target, int view,
              const struct inspect_thread *ids)
{
  static view_fn *const views[] = {
    [INSPECT_VIEW_WHY] = print_why,
    [INSPECT_VIEW_THREADS] = print_threads,
    [INSPECT_VIEW_TEAMS] = print_teams,
    [INSPECT_VIEW_TASKS] = print_tasks,
    [INSPECT_VIEW_LOCKS] = print_locks,
    [INSPECT_VIEW_ICVS] = print_icvs,
    [INSPECT_VIEW_ENV] = print_env,
    [INSPECT_VIEW_ANCESTRY] = print_ancestry,
    [INSPECT_VIEW_BACKTRACE] = print_backtrace,
  };
  if (!begin_call (target))
    return NULL;
  struct thread *selected = ids ? find_thread (target, ids) : NULL;
  if ((unsigned)view >= LENGTH (views))
    target->error = "There is no such view.";
  else if (!selected && view >= INSPECT_VIEW_ANCESTRY)
    target->error = "No thread is selected.";
  if (target->error)
    return NULL;

  char *text;
  size_t size;
  FILE *out = must (open_memstream (&text, &size));
  int status = views[view](out, target, selected);
  const char *caveat = snapshot_caveat (target);
  if (caveat)
    fprintf (out, "%s\n", caveat);
  fclose (out);
  const char *result = arena_format (&target->scratch, "%s", text);
  free (text);
  return status == 0 ? result : NULL;
}
