/* What a fold of the runtime's frames is called.  */

#include "inspect/stacks/directives.h"

#include "inspect/stacks/location.h"
#include "inspect/views/words.h"

void
name_directive (struct inspect_target *target, struct fold *fold,
                const char *construct, const struct location *location)
{
  fold->shown.text = intern (
      target, arena_format (&target->scratch, "%s %s",
                            is_fortran (location) ? "!$omp" : "#pragma omp",
                            construct));
  fold->shown.file = location->file;
  fold->shown.line = location->line;
}

/* The directive that waits in this way, or else the routine, which starts with
   "omp_".  */
static const char *
waiting_call (gompd_wait_kind_t kind)
{
  switch (kind)
    {
    case gompd_wait_barrier:
    case gompd_wait_workshare_barrier:
      return "barrier";
    case gompd_wait_copyprivate:
      return "single copyprivate";
    case gompd_wait_taskwait:
      return "taskwait";
    case gompd_wait_taskgroup:
      return "taskgroup";
    case gompd_wait_lock:
      return "omp_set_lock";
    case gompd_wait_nest_lock:
      return "omp_set_nest_lock";
    case gompd_wait_critical:
    case gompd_wait_named_critical:
      return "critical";
    case gompd_wait_atomic:
      return "atomic";
    case gompd_wait_ordered:
    case gompd_wait_doacross:
      return "ordered";
    default:
      return NULL;
    }
}

void
name_construct (struct inspect_target *target, struct fold *fold)
{
  struct task *task = fold->task, *below = task_below (task);
  const struct location *location
      = construct_at (task->runtime, task->info.function, task->info.site);
  name_directive (target, fold, construct_name (task), location);

  struct thread *other = below && worker_of (task)
                             ? thread_of (task->runtime, below->info.thread)
                             : NULL;
  if (other && other->label)
    fold->shown.note = arena_format (
        &target->scratch, "%s thread %s",
        fold->shown.crosses ? "continues on" : "met by", other->label);
  else if (below && !is_implicit (task) && wait_of (below) != gompd_wait_none)
    fold->shown.note = arena_format (&target->scratch, "run %s",
                                     wait_summary (wait_of (below)));

  /* No frame of the program's shows this wait.  */
  const struct omp_thread *omp
      = get_omp_thread (task->runtime, task->info.thread);
  if (omp && omp->task == task && omp->wait.kind == gompd_wait_closing_barrier)
    fold->shown.note
        = arena_format (&target->scratch, "at its closing barrier%s%s",
                        fold->shown.note ? ", " : "",
                        fold->shown.note ? fold->shown.note : "");
}

void
name_call (struct inspect_target *target, struct fold *fold,
           const char *routine, const struct omp_thread *omp)
{
  fold->shown.text = routine ? routine : "OpenMP runtime";
  if (omp && omp->info.state == ompt_state_idle)
    {
      fold->shown.text = "idle OpenMP worker";
      fold->is_wait = true;
    }
  if (!omp || !omp->task || omp->wait.kind == gompd_wait_none)
    return;

  fold->is_wait = true;
  const char *call = waiting_call (omp->wait.kind);
  if (!call)
    call = strstr (fold->shown.text, "taskwait") ? "taskwait" : "task";
  if (starts_with (call, "omp_"))
    fold->shown.text = call;
  else
    name_directive (target, fold, call, task_call_location (omp->task));
}
