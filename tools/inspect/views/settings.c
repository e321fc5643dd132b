/* The internal control variables, and the environment that they came from.  */

#include <stdlib.h>
#include <string.h>

#include "inspect/views/views.h"

/* The handle for each scope, or null.  */
struct scopes
{
  ompd_address_space_handle_t *space;
  ompd_thread_handle_t *thread;
  ompd_parallel_handle_t *parallel;
  ompd_task_handle_t *task;
};

static void
add_icv_row (struct inspect_target *target, struct table *table,
             const struct scopes *scopes, ompd_icv_id_t id, const char *name,
             ompd_scope_t scope)
{
  void *handle = scopes->space;
  const char *scope_name = "process", *value = NULL;
  if (scope == ompd_scope_thread)
    handle = scopes->thread, scope_name = "thread";
  else if (scope == ompd_scope_parallel)
    handle = scopes->parallel, scope_name = "region";
  else if (scope == ompd_scope_task)
    handle = scopes->task, scope_name = "task";
  if (handle)
    ompd_get_icv_string_from_scope (handle, scope, id, &value);
  ADD_ROW (&target->scratch, *table, escape (&target->scratch, name),
           scope_name,
           value ? escape (&target->scratch, value) : "<unavailable>");
  free ((char *)value);
}

int
print_icvs (FILE *out, struct inspect_target *target, struct thread *selected)
{
  const struct omp_thread *omp = selected ? selected->omp : NULL;
  struct runtime *runtime
      = omp ? omp->runtime : target->symbols.runtimes.items[0];
  struct scopes scopes = { .space = runtime->space };
  if (omp && omp->task)
    {
      gompd_thread_handle (scopes.space, omp->info.id, &scopes.thread);
      gompd_parallel_handle (scopes.space, omp->info.parallel,
                             &scopes.parallel);
      gompd_task_handle (scopes.space, omp->info.task, &scopes.task);
    }

  struct table table = { 0 };
  ADD_ROW (&target->scratch, table, "ICV", "Scope", "Value");
  ompd_icv_id_t id = ompd_icv_undefined;
  ompd_scope_t scope;
  const char *name;
  for (int more = 1;
       more
       && ompd_enumerate_icvs (scopes.space, id, &id, &name, &scope, &more)
              == ompd_rc_ok;
       free ((char *)name))
    /* The others are old names for the same.  */
    if (strncmp (name, "ompd-", strlen ("ompd-")) != 0)
      add_icv_row (target, &table, &scopes, id, name, scope);
  print_table (out, &table, "");

  ompd_rel_thread_handle (scopes.thread);
  ompd_rel_parallel_handle (scopes.parallel);
  ompd_rel_task_handle (scopes.task);
  return 0;
}

int
print_env (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      const char *const *variables;
      if (runtime->stock)
        {
          fprintf (out,
                   "%s: GCC's libgomp does not record its settings for a "
                   "debugger; see 'info omp icvs'.\n",
                   runtime->module);
          continue;
        }
      if (ompd_get_display_control_vars (runtime->space, &variables)
          != ompd_rc_ok)
        return FAIL (target, "The runtime has not read its environment yet, "
                             "or its settings cannot be read.");
      if (target->symbols.runtimes.count > 1)
        fprintf (out, "%s:\n", runtime->module);
      for (const char *const *variable = variables; *variable; variable++)
        fprintf (out, "%s\n", escape (&target->scratch, *variable));
      ompd_rel_display_control_vars (&variables);
    }
  return 0;
}
