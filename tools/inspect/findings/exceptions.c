/* C++ exceptions that have met the boundary of a construct.  GCC makes the
   body of one call std::terminate rather than let an exception out.  */

#include "inspect/findings/exceptions.h"

#include <signal.h>

#include "inspect/model/names.h"
#include "inspect/stacks/calls.h"
#include "inspect/stacks/fold.h"
#include "inspect/stacks/libraries.h"
#include "inspect/views/words.h"

#define MAX_DEPTH 64
#define MAX_SEARCHED_BYTES 16384
#define MAX_TYPE_NAME 512

/* The first field of libstdc++'s _Unwind_Exception: "GNUCC++\0".  */
#define EXCEPTION_CLASS 0x474e5543432b2b00

struct exception
{
  const char *type; /* May be null.  */
  bool at_throw;    /* The stack still ends where it was thrown.  */
};

/* The type of the exception whose _Unwind_Exception is at ADDRESS, if there is
   one and std::terminate or a handler has taken it.  The Itanium C++ ABI puts
   a __cxa_exception ahead of that.  It starts with the type, and has the count
   of handlers after five pointers.  */
static const char *
exception_type (struct inspect_target *target, uint64_t address)
{
  int word = target->pointer_size;
  uint64_t header = address - (word == 8 ? 80 : 48);
  uint64_t class, handlers, type, name;
  if (address % word || !read_integer (target, address, 8, &class)
      || class != EXCEPTION_CLASS
      || !read_integer (target, header + 5 * word, 4, &handlers)
      || (int32_t)handlers <= 0 || !read_pointer (target, header, &type)
      || !read_pointer (target, type + word, &name))
    return NULL;
  char mangled[MAX_TYPE_NAME] = "";
  for (size_t i = 0; i + 1 < sizeof mangled
                     && read_target (target, name + i, &mangled[i], 1)
                     && mangled[i];)
    i++;
  return intern (target, type_name (&target->scratch, mangled));
}

/* Only a thread-local variable of libstdc++ leads to the current exception,
   but the frames that handle it, from LOW up to HIGH, hold its address.  */
static const char *
search_frames (struct inspect_target *target, uint64_t low, uint64_t high)
{
  const char *type = NULL;
  uint64_t word;
  for (uint64_t at = high;
       !type && at > low && high - at < MAX_SEARCHED_BYTES;)
    if (read_pointer (target, at -= target->pointer_size, &word))
      type = exception_type (target, word);
  return type;
}

static bool
is_one_of (const char *name, const char *first, const char *second)
{
  return name && (strcmp (name, first) == 0 || strcmp (name, second) == 0);
}

const void *
find_escaped_exception (struct inspect_target *target, struct thread *thread)
{
  const struct omp_thread *omp = thread->omp;
  if (thread->ids.signal != SIGABRT || !omp || !omp->task
      || (is_implicit (omp->task) && !omp->region->info.level))
    return NULL;
  load_frames (target, thread, MAX_DEPTH);
  const struct inspect_frame *frames = thread->frames.items;
  bool terminates = false, unwinds = false, throws = false;
  size_t depth = 0;
  for (; depth < thread->frames.count && depth < MAX_DEPTH; depth++)
    {
      uint64_t address = frame_address (&frames[depth]);
      const char *symbol = elf_symbol_at (target, address);
      /* A program may have its own handler for std::terminate, and its own
         copy of libstdc++.  */
      if (terminates && library_at (target, address) == LIBRARY_NONE
          && !starts_with (symbol, "_Unwind_")
          && !starts_with (symbol, "__cxa_")
          && !starts_with (symbol, "__gxx_"))
        break;
      terminates |= is_one_of (symbol, "_ZSt9terminatev", "std::terminate()")
                    || starts_with (symbol, "__gxx_personality_");
      unwinds |= starts_with (symbol, "_Unwind_");
      throws |= is_one_of (symbol, "__cxa_throw", "__cxa_rethrow");
    }
  if (!terminates || depth == thread->frames.count)
    return NULL;

  struct exception *exception = NEW (&target->state.arena, struct exception);
  exception->type = search_frames (target, frames[0].sp, frames[depth].sp);
  exception->at_throw = throws;
  /* Otherwise the program may have called std::terminate itself.  */
  return exception->type || unwinds || throws ? exception : NULL;
}

const char *
say_exception (struct inspect_target *target, const struct finding *finding)
{
  const struct exception *exception = finding->facts;
  struct thread *thread = first_root (finding);
  const struct omp_thread *omp = thread->omp;
  return SAY (target,
              "%s threw %s%s, and nothing caught it inside the %s; an "
              "exception may not leave %s, so no catch outside can see it",
              thread_name (target, thread, true),
              exception->type ? exception->type : "an exception",
              exception->at_throw ? in_location (target, thread) : "",
              is_implicit (omp->task) ? region_name (omp->region)
                                      : task_name (omp->task),
              is_implicit (omp->task) ? "a region" : "a task");
}
