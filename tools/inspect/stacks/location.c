/* Where a thread is, in the user's own code.  */

#include "inspect/stacks/location.h"

#include <signal.h>
#include <string.h>

#include "inspect/model/names.h"
#include "inspect/stacks/calls.h"
#include "inspect/stacks/fold.h"
#include "inspect/stacks/libraries.h"
#include "inspect/stacks/regions.h"

/* Unwinding is dear, so it goes in steps.  The last is enough to get out of
   the C library, and out of most others.  */
static const int search_limits[] = { 1, 8, 64 };

#define MAX_HANDLER_FRAMES 32

/* Return THREAD's frame INDEX, or null if it is beyond the last limit.  */
static const struct inspect_frame *
near_frame (struct inspect_target *target, struct thread *thread, size_t index)
{
  for (size_t i = 0; i < LENGTH (search_limits); i++)
    if (index < (size_t)search_limits[i])
      {
        load_frames (target, thread, search_limits[i]);
        return index < thread->frames.count ? &thread->frames.items[index]
                                            : NULL;
      }
  return NULL;
}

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
  uint64_t site = locate_call (task);
  /* After a tail call, the body's directive is the best there is.  */
  if (!site || !is_users_code (task->runtime->target, site - 1))
    return construct_at (task->runtime, task->info.function, task->info.site);
  return users_location (task->runtime->target, site - 1);
}

struct users_frame
{
  const struct location *location; /* Null if there is none.  */
  size_t index;
  bool in_python; /* The search passed the interpreter's frames.  */
};

/* MPI may also be linked into the program.  */
static bool
is_mpi_routine (const char *symbol)
{
  return starts_with (symbol, "PMPI_") || starts_with (symbol, "MPI_");
}

/* A handler may raise a fatal signal again, or abort.  Return the number of
   the frame where THREAD's trouble began.  */
static size_t
first_frame_of_crash (struct inspect_target *target, struct thread *thread)
{
  size_t first = 0;
  const struct inspect_frame *frame;
  for (size_t i = 0;
       thread->ids.signal && thread->signal_code == SI_TKILL
       && i < MAX_HANDLER_FRAMES && (frame = near_frame (target, thread, i));
       i++)
    if (frame->flags & INSPECT_FRAME_SIGNAL)
      first = i + 1;
  return first;
}

static struct users_frame
find_users_frame (struct inspect_target *target, struct thread *thread)
{
  struct users_frame best = { 0 };
  const struct inspect_frame *frame;
  for (size_t i = first_frame_of_crash (target, thread);
       (frame = near_frame (target, thread, i)); i++)
    {
      uint64_t address = frame_address (frame);
      enum library library = library_at (target, address);
      const struct location *location
          = library == LIBRARY_NONE ? users_location (target, address) : NULL;
      if (library == LIBRARY_PYTHON && best.location)
        break;
      /* A body that has left by a tail call is known only by its directive. */
      if (library == LIBRARY_OPENMP && thread->omp && thread->omp->task
          && (!best.location || best.location->file)
          && !(frame->flags & INSPECT_FRAME_EXACT)
          && is_indirect_call (target, frame->pc))
        return (struct users_frame){ 0 };
      best.in_python |= library == LIBRARY_PYTHON;
      /* What MPI has called, and has no source, is some driver of its own.  */
      if (library == LIBRARY_MPI
          || (location && !location->file
              && is_mpi_routine (location->symbol)))
        best.location = NULL;
      else if (location && location->file && !in_system_header (location))
        return (struct users_frame){ location, i, false };
      else if (location && !best.location
               && strcmp (location->function, "_start") != 0)
        best = (struct users_frame){ location, i, false };
    }
  return best;
}

/* Whether the runtime has recorded where THREAD is, so that no frames are
   needed.  A thread that has crashed may have done so in a signal handler.  */
static bool
is_inside_runtime (const struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  return omp && omp->task && !thread->ids.signal
         && (omp->task->info.enter_site || omp->wait.kind != gompd_wait_none);
}

static bool
is_located (const struct task *task)
{
  return task->info.function || task->info.site || locate_call (task);
}

const struct location *
thread_location (struct inspect_target *target, struct thread *thread)
{
  static const struct location python = { .function = PYTHON_INTERPRETER };
  const struct task *task = thread->omp ? thread->omp->task : NULL;
  if (is_idle (thread))
    return NULL;
  if (is_inside_runtime (thread) && is_located (task))
    return task_call_location (task);

  struct users_frame found = find_users_frame (target, thread);
  if (found.location)
    return found.location;
  locate_enclosing_regions (thread->omp);
  if (task && is_located (task))
    return task_call_location (task);
  return found.in_python ? &python : NULL;
}

const char *
where (struct inspect_target *target, struct thread *thread)
{
  const struct location *location = thread_location (target, thread);
  return location ? format_location (&target->state.arena, location) : "";
}

/* Undo what libraries and their headers do to the names of their routines.  */
static const char *
written_name (struct inspect_target *target, const char *symbol)
{
  static const char *const prefixes[]
      = { "__GI_", "__libc_", "__isoc99_", "__isoc23_", "_gfortran_" };
  if (starts_with (symbol, "_gfortran_st_write"))
    return "WRITE";
  if (starts_with (symbol, "_gfortran_st_read"))
    return "READ";
  const char *name = function_name (&target->state.arena, symbol);
  for (size_t i = 0; i < LENGTH (prefixes); i++)
    if (starts_with (name, prefixes[i]))
      name += strlen (prefixes[i]);
  name += starts_with (name, "PMPI_") ? 1 : strspn (name, "_");
  if (starts_with (name, "cxa_"))
    return symbol;

  int length = strlen (name);
  if (length > 4 && strcmp (name + length - 4, "_chk") == 0)
    length -= 4;
  else if (length > 1 && name[length - 1] == '_')
    length--;
  return SAY (target, "%.*s", length, name);
}

const char *
library_call (struct inspect_target *target, struct thread *thread)
{
  if (is_idle (thread) || is_inside_runtime (thread))
    return NULL;
  struct users_frame found = find_users_frame (target, thread);
  if (!found.location)
    return NULL;
  /* Pass the functions from headers that were not inlined.  */
  const struct inspect_frame *frame = &thread->frames.items[found.index];
  while (
      !(frame->flags & INSPECT_FRAME_EXACT) && frame > thread->frames.items
      && library_at (target, frame_address (frame - 1)) == LIBRARY_NONE
      && in_system_header (real_function (target, frame_address (frame - 1))))
    frame--;
  if (frame == thread->frames.items || (frame->flags & INSPECT_FRAME_EXACT))
    return NULL;

  uint64_t callee = frame_address (frame - 1);
  if (thread->omp && is_runtime_code (thread->omp->runtime, callee))
    return NULL;
  const char *symbol = called_routine (target, frame->pc);
  if (!symbol)
    symbol = real_function (target, callee)->symbol;
  return symbol && !strstr (symbol, "+0x") ? written_name (target, symbol)
                                           : NULL;
}

struct entry_call
entry_call (struct inspect_target *target, struct thread *thread)
{
  const struct inspect_frame *frame;
  size_t index = 0;
  while ((frame = near_frame (target, thread, index))
         && library_at (target, frame_address (frame)) != LIBRARY_NONE)
    index++;
  if (!frame || (frame->flags & INSPECT_FRAME_EXACT))
    return (struct entry_call){ 0 };
  uint64_t site = frame->pc;
  return (struct entry_call){ called_routine (target, site), site };
}
