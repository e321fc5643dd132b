/* The views of threads: their states, locks and stacks.  */

#include "inspect/stacks/frames.h"
#include "inspect/views/views.h"

int
print_why (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  print_findings (out, target, true, false);
  struct list idle = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    if (is_idle (thread) && !thread->finding)
      PUSH (&target->scratch, idle, thread);
  if (idle.count && target->state.snapshot->findings.count)
    fprintf (out, "\n%zu idle worker%s: %s\n", idle.count, plural (idle.count),
             thread_names (target, &idle));
  return 0;
}

int
print_threads (FILE *out, struct inspect_target *target,
               struct thread *selected)
{
  struct arena *arena = &target->scratch;
  diagnose (target);
  struct groups groups = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      const struct region *region = thread->omp ? thread->omp->region : NULL;
      const char *key = arena_format (
          arena, "%d %u %u\n%s\n%s", thread == selected,
          region ? region->info.level : 0, region ? region->info.size : 0,
          activity_details (target, thread), where (target, thread));
      struct group *group = group_for_text (arena, &groups, key);
      PUSH (arena, group->members, thread);
    }

  struct table table = { 0 };
  ADD_ROW (arena, table, "  Id", "OpenMP thread", "State", "Where");
  FOR_EACH (struct group, group, groups.all)
    {
      struct thread *first = group->members.items[0];
      const char *locations = nest_paths (target, &group->members);
      if (*locations)
        locations = SAY (target, "%s of %u", locations,
                         first->omp->region->info.size);
      else
        locations = first->omp && first->omp->task ? "initial" : "-";
      ADD_ROW (arena, table,
               SAY (target, "%c %s", first == selected ? '*' : ' ',
                    thread_labels (target, &group->members)),
               locations, activity_details (target, first),
               where (target, first));
    }
  print_table (out, &table, "");
  return 0;
}

struct mutex
{
  struct runtime *runtime;
  gompd_wait_kind_t kind;
  uint64_t address;
};

static struct group *
mutex_group (struct groups *mutexes, struct runtime *runtime,
             gompd_wait_kind_t kind, uint64_t address)
{
  struct arena *arena = &runtime->target->scratch;
  struct group *group = group_for (arena, mutexes, &address, sizeof address);
  if (!group->data)
    {
      struct mutex *mutex = group->data = NEW (arena, struct mutex);
      *mutex = (struct mutex){ runtime, kind, address };
    }
  return group;
}

static void
add_mutex_row (struct table *table, const struct group *group)
{
  const struct mutex *mutex = group->data;
  struct inspect_target *target = mutex->runtime->target;
  gompd_mutex_info_t info;
  if (!succeeded (
          mutex->runtime,
          gompd_get_mutex_info (mutex->runtime->space, mutex->address, &info),
          "a lock")
      || (info.status == gompd_mutex_free && !group->members.count))
    return;
  struct thread *holder = info.status == gompd_mutex_held
                              ? thread_of (mutex->runtime, info.holder)
                              : NULL;
  ADD_ROW (&target->scratch, *table,
           mutex_name (target, mutex->kind, mutex->address),
           holder ? thread_name (target, holder, true)
           : info.status == gompd_mutex_free ? "nobody"
                                             : "a thread that has ended",
           group->members.count ? thread_names (target, &group->members) : "-",
           holder ? where (target, holder) : "");
}

int
print_locks (FILE *out, struct inspect_target *target, struct thread *selected)
{
  (void)selected;
  take_snapshot (target);
  struct groups mutexes = { 0 };
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      struct omp_thread *omp = thread->omp;
      if (!omp || !is_mutex_wait (omp->wait.kind))
        continue;
      struct group *group = mutex_group (&mutexes, omp->runtime,
                                         omp->wait.kind, omp->wait.object);
      if (omp->wait.held_up)
        PUSH (&target->scratch, group->members, thread);
    }
  FOR_EACH (struct runtime, runtime, target->symbols.runtimes)
    {
      mutex_group (&mutexes, runtime, gompd_wait_critical,
                   runtime->info.critical_mutex);
      mutex_group (&mutexes, runtime, gompd_wait_atomic,
                   runtime->info.atomic_mutex);
    }

  struct table table = { 0 };
  ADD_ROW (&target->scratch, table, "Lock", "Held by", "Wanted by",
           "Holder is in");
  FOR_EACH (struct group, group, mutexes.all)
    add_mutex_row (&table, group);
  if (table.count > 1)
    print_table (out, &table, "");
  else
    fputs ("No thread waits for a lock or a critical.\n", out);
  return 0;
}

int
print_backtrace (FILE *out, struct inspect_target *target,
                 struct thread *selected)
{
  struct trace trace
      = trace_across_threads (target, selected, &target->scratch);
  for (size_t i = 0; i < trace.count; i++)
    {
      const struct line *line = &trace.items[i];
      const struct thread *next
          = i + 1 < trace.count ? line[1].thread : line->thread;
      const char *note = line->kind == LINE_INLINED ? "inlined" : line->note;
      if (next != line->thread && next->label)
        note = SAY (target, "continues on thread %s", next->label);
      fprintf (out, "#%-2zu %s%s%s%s\n", i,
               format_location (&target->scratch, &line->location),
               note ? " (" : "", note ? note : "", note ? ")" : "");
    }
  return trace.count ? 0 : FAIL (target, "This thread has no frames.");
}
