/* Telling memory that no other process can have.  libstdc++ does not mark the
   futexes of std::latch, std::barrier and their like as private, and programs
   ask for shared semaphores that they never share.  Not every front end knows
   the mappings, so this goes by what they all know.  */

#include "inspect/waits/system/private.h"

/* More than this between two frames is a switch of stacks, or damage.  */
#define MAX_FRAME_SIZE ((uint64_t)1 << 20)

static bool
is_in_variable (struct inspect_target *target, uint64_t address)
{
  FOR_EACH (struct loaded_file, file, *loaded_files (target))
    if (file->start <= address && address < file->end)
      return true;
  /* The end of a file's .bss may lie outside its range.  */
  return variable_at (target, address);
}

static bool
is_in_stack (struct inspect_target *target, uint64_t address)
{
  FOR_EACH (struct thread, thread, *all_threads (target))
    {
      load_frames (target, thread, SEARCHED_FRAMES);
      const struct inspect_frame *frames = thread->frames.items;
      for (size_t i = 0; i + 1 < thread->frames.count; i++)
        if (frames[i].sp <= address && address < frames[i + 1].sp
            && frames[i + 1].sp - frames[i].sp <= MAX_FRAME_SIZE)
          return true;
    }
  return false;
}

/* That heap reaches from a little above the program to the break.  */
static bool
is_in_main_heap (struct inspect_target *target, uint64_t address)
{
  struct addresses found = find_symbol (target, "__curbrk");
  uint64_t end = found.count ? pointer_at (target, found.items[0]) : 0;
  if (end == UNREADABLE || address >= end)
    return false;
  const struct loaded_file *below = NULL;
  FOR_EACH (struct loaded_file, file, *loaded_files (target))
    if (file->start < end && (!below || file->start > below->start))
      below = file;
  return below && below->end <= address;
}

bool
is_private_memory (struct inspect_target *target, uint64_t address)
{
  struct map *known = &system_state (target)->private_words;
  bool *found = map_get (known, address);
  if (found)
    return *found;
  found = NEW (&target->state.arena, bool);
  *found = is_in_variable (target, address)
           || is_in_main_heap (target, address)
           || (known->count < MAX_SEARCHES && is_in_stack (target, address));
  map_put (&target->state.arena, known, address, found);
  return *found;
}
