/* Waits on a futex that no other source knows.  */

#include "inspect/waits/system/futex.h"

/* How far up the stack code from the C++ library's headers can reach.  */
#define HEADER_FRAMES 8

static bool
is_in_header (struct inspect_target *target, const struct thread *thread,
              const char *header)
{
  for (size_t i = 0; i < thread->frames.count && i < HEADER_FRAMES; i++)
    {
      const struct code *code = code_at (target, address_in_frame (thread, i));
      for (size_t j = 0; j < code->count; j++)
        if (code->items[j].file
            && strcmp (file_name (code->items[j].file), header) == 0)
          return true;
    }
  return false;
}

static const char *
name_futex (struct inspect_target *target, const struct wait *wait)
{
  /* The waits of C++20 are inline code.  The last of these headers serves the
     others, which a tail call may hide.  */
  static const char *const classes[][2]
      = { { "latch", "std::latch" },
          { "barrier", "std::barrier" },
          { "semaphore", "std::counting_semaphore" },
          { "atomic_wait.h", "C++ atomic, latch, barrier or semaphore" } };
  const struct thread *thread = all_threads (target)->items[wait->detail];
  const char *variable = variable_at (target, wait->object);
  for (size_t i = 0; i < LENGTH (classes); i++)
    if (is_in_header (target, thread, classes[i][0]))
      /* Objects of another size than a futex share the library's words.  */
      return variable && !starts_with (variable, "std::")
                 ? name_variable (target, wait, classes[i][1])
                 : SAY (target, "a %s", classes[i][1]);
  return name_variable (target, wait, "futex");
}

/* A signal handler may wake one, as it may post a semaphore.  */
const struct wait_kind plain_futex
    = { "futex", "on a futex", .name_object = name_futex,
        .may_be_semaphore = true };
