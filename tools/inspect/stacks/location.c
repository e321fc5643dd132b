/* Where a thread is, in the user's own code.  */

#include "inspect/stacks/location.h"

#include <string.h>

#include "inspect/stacks/fold.h"

/* Enough to get out of the C library, and out of most others.  */
static const int location_search_limits[] = { 1, 8, 64 };

/* As for std::mutex::lock, whose caller is of more interest.  */
static bool
in_system_header (const struct location *location)
{
  return location->file
         && (starts_with (location->file, "/usr/include/")
             || strstr (location->file, "/include/c++/"));
}

/* The innermost of the locations at ADDRESS that the user wrote, if any.  */
static const struct location *
users_location (struct inspect_target *target, uint64_t address)
{
  const struct code *code = code_at (target, address);
  size_t i = 0;
  while (i + 1 < code->count && in_system_header (&code->items[i]))
    i++;
  return &code->items[i];
}

const struct location *
task_call_location (const struct task *task)
{
  uint64_t site = task->info.enter_site;
  /* After a tail call, the body's directive is the best there is.  */
  if (!site || !is_users_code (task->runtime->target, site - 1))
    return construct_at (task->runtime, task->info.function, task->info.site);
  return users_location (task->runtime->target, site - 1);
}

/* Whether ADDRESS is in a library that the compiler links by itself.  */
static bool
is_language_support (struct inspect_target *target, uint64_t address)
{
  const char *name = file_name (module_at (target, address));
  return starts_with (name, "libgfortran.so")
         || starts_with (name, "libstdc++.so")
         || starts_with (name, "libgcc_s.so");
}

const struct location *
thread_location (struct inspect_target *target, struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  if (is_idle (thread))
    return NULL;
  if (omp && omp->task && !thread->ids.signal
      && (omp->task->info.enter_site || omp->wait.kind != gompd_wait_none))
    return task_call_location (omp->task);

  const struct location *second_best = NULL;
  for (size_t round = 0, i = 0; round < LENGTH (location_search_limits);
       round++)
    {
      int limit = location_search_limits[round];
      load_frames (target, thread, limit);
      for (; i < thread->frames.count && i < (size_t)limit; i++)
        {
          uint64_t address = frame_address (&thread->frames.items[i]);
          if (!is_users_code (target, address)
              || is_language_support (target, address))
            continue;
          const struct location *location = users_location (target, address);
          if (location->file && !in_system_header (location))
            return location;
          if (!second_best)
            second_best = location;
        }
    }
  return second_best || !omp || !omp->task || !omp->task->info.function
             ? second_best
             : task_call_location (omp->task);
}

const char *
library_call (struct inspect_target *target, struct thread *thread)
{
  if (!thread_location (target, thread))
    return NULL;
  const struct inspect_frame *frames = thread->frames.items;
  size_t depth = 0;
  while (depth < thread->frames.count
         && is_system_code (target, frame_address (&frames[depth])))
    depth++;
  if (!depth || depth == thread->frames.count
      || !is_users_code (target, frame_address (&frames[depth])))
    return NULL;
  const char *name
      = real_function (target, frame_address (&frames[depth - 1]))->symbol;
  if (starts_with (name, "__GI_"))
    name += strlen ("__GI_");
  return name ? name + strspn (name, "_") : NULL;
}

const char *
where (struct inspect_target *target, struct thread *thread)
{
  const struct location *location = thread_location (target, thread);
  return location ? format_location (&target->state.arena, location) : "";
}
