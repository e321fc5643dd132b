/* A thread that waits on a futex, as the sources of such waits see it.  */

#include "inspect/waits/system/waiter.h"

#include <fnmatch.h>

#include "inspect/model/nptl.h"
#include "inspect/stacks/fold.h"

/* The longest way from an exported function to the kernel is that of a stream
   function that is called by another, with the caller above it.  */
#define NEAR_FRAMES 8
/* Where the C library is linked in, its frames cannot be told from others.  */
#define STATIC_NEAR_FRAMES 5

#define MAX_SPAN 1024

struct system_state *
system_state (struct inspect_target *target)
{
  if (!target->state.system)
    target->state.system = NEW (&target->state.arena, struct system_state);
  return target->state.system;
}

uint64_t
int_at (struct inspect_target *target, uint64_t address)
{
  uint64_t value;
  return read_integer (target, address, 4, &value) ? value : UNREADABLE;
}

uint64_t
pointer_at (struct inspect_target *target, uint64_t address)
{
  uint64_t value;
  return read_pointer (target, address, &value) ? value : UNREADABLE;
}

static void
map_tids (struct inspect_target *target, struct system_state *state)
{
  bool all_recorded = true, in_our_namespace = false;
  FOR_EACH (struct thread, thread, *all_threads (target))
    {
      if (!thread->listed)
        continue;
      uint64_t tid = own_tid (target, thread);
      bool is_recorded = recorded_tid (target, thread);
      all_recorded &= is_recorded;
      in_our_namespace |= is_recorded && tid == thread->ids.lwp;
      /* A thread from a bare clone has the descriptor of its creator.  */
      if (tid == thread->ids.lwp || !map_get (&state->threads_by_tid, tid))
        map_put (&target->state.arena, &state->threads_by_tid, tid, thread);
    }
  state->has_all_tids = all_recorded || in_our_namespace;
  state->tids_mapped = true;
}

struct thread *
thread_by_tid (struct inspect_target *target, uint64_t tid)
{
  struct system_state *state = system_state (target);
  if (!state->tids_mapped)
    map_tids (target, state);
  return tid ? map_get (&state->threads_by_tid, tid) : NULL;
}

struct thread *
thread_by_descriptor (struct inspect_target *target, uint64_t pthread)
{
  uint64_t tid;
  struct thread *thread
      = read_tid (target, pthread, &tid) ? thread_by_tid (target, tid) : NULL;
  uint64_t known = thread ? pthread_of (target, thread) : 0;
  return !known || known == pthread ? thread : NULL;
}

void
set_holder (struct inspect_target *target, struct wait *wait, uint64_t tid,
            bool is_shared)
{
  wait->holder = thread_by_tid (target, tid);
  if (wait->holder || !tid || !system_state (target)->has_all_tids
      || target->state.damage)
    {
      wait->holder_status = wait->holder ? HOLDER_KNOWN : HOLDER_NOT_RECORDED;
      return;
    }
  wait->holder_status = is_shared ? HOLDER_ELSEWHERE : HOLDER_ENDED;
  wait->holder_lwp = tid;
}

void
set_local (const struct waiter *waiter, struct wait *wait)
{
  wait->open_ended = wait->timed;
  wait->asleep = waiter->futex.unchanged && !wait->timed;
}

uint64_t
address_in_frame (const struct thread *thread, size_t index)
{
  return frame_address (&thread->frames.items[index]);
}

bool
frame_matches (struct inspect_target *target, const struct thread *thread,
               size_t index, const char *pattern)
{
  const char *symbol
      = elf_symbol_at (target, address_in_frame (thread, index));
  if (starts_with (symbol, "__GI_"))
    symbol += strlen ("__GI_");
  return symbol && fnmatch (pattern, symbol + strspn (symbol, "_"), 0) == 0;
}

struct span
frame_span (const struct thread *thread, size_t index)
{
  uint64_t start = thread->frames.items[index].sp;
  uint64_t size = index + 1 < thread->frames.count
                      ? thread->frames.items[index + 1].sp - start
                      : 0;
  return (struct span){ start, start + (size < MAX_SPAN ? size : MAX_SPAN) };
}

bool
span_has_pointer (struct inspect_target *target, struct span span,
                  uint64_t pointer)
{
  for (uint64_t at = span.start; at < span.end && at >= span.start;
       at += target->pointer_size)
    if (pointer_at (target, at) == pointer)
      return true;
  return false;
}

static bool
has_libc_linked_in (struct inspect_target *target, uint64_t address)
{
  struct addresses start = find_symbol (target, "__libc_start_main");
  return start.count
         && module_at (target, start.items[0]) == module_at (target, address);
}

static void
examine_frames (struct waiter *waiter)
{
  struct inspect_target *target = waiter->target;
  struct thread *thread = waiter->thread;
  if (waiter->frames_examined)
    return;
  waiter->frames_examined = true;

  /* One frame more tells where the last one's memory ends.  */
  load_frames (target, thread, NEAR_FRAMES + 1);
  size_t count = 0, libc = 0;
  while (count < thread->frames.count && count < NEAR_FRAMES
         && !(thread->frames.items[count].flags & INSPECT_FRAME_SIGNAL))
    count++;
  while (libc < count
         && is_system_code (target, address_in_frame (thread, libc)))
    libc++;
  size_t near = libc ? libc + 1 : 0;
  /* On i386 even a static program enters the kernel through the vDSO.  */
  if (libc <= 1 && libc < count
      && has_libc_linked_in (target, address_in_frame (thread, libc)))
    {
      near = libc + STATIC_NEAR_FRAMES;
      libc = 0;
    }
  waiter->libc_frames = libc;
  waiter->near_frames = near < count ? near : count;
}

static int
find_between (struct waiter *waiter, size_t first, size_t end,
              const char *pattern)
{
  for (size_t i = first; i < end; i++)
    if (frame_matches (waiter->target, waiter->thread, i, pattern))
      return (int)i;
  return -1;
}

int
find_frame (struct waiter *waiter, const char *pattern)
{
  examine_frames (waiter);
  return find_between (waiter, 0,
                       waiter->libc_frames ? waiter->libc_frames
                                           : waiter->near_frames,
                       pattern);
}

int
find_caller (struct waiter *waiter, const char *pattern)
{
  examine_frames (waiter);
  return find_between (waiter, waiter->libc_frames, waiter->near_frames,
                       pattern);
}

bool
is_libc_wait (struct waiter *waiter)
{
  examine_frames (waiter);
  if (!waiter->libc_frames)
    return is_inside (waiter, "lll_lock_wait*")
           || is_inside (waiter, "futex_abstimed_wait*");
  /* The vDSO's is not enough.  */
  return !is_inside (waiter, "syscall")
         && !frame_matches (waiter->target, waiter->thread,
                            waiter->libc_frames - 1, "kernel_*");
}

bool
is_unnamed_libc_wait (struct waiter *waiter)
{
  return is_libc_wait (waiter) && waiter->libc_frames
         && !frame_matches (waiter->target, waiter->thread,
                            waiter->libc_frames - 1, "*");
}

uint64_t
caller_of (struct waiter *waiter)
{
  examine_frames (waiter);
  /* In a static program, the outermost of the near frames stands in.  */
  size_t index
      = waiter->libc_frames ? waiter->libc_frames : waiter->near_frames - 1;
  return index < waiter->near_frames ? address_in_frame (waiter->thread, index)
                                     : 0;
}

const char *
name_variable (struct inspect_target *target, const struct wait *wait,
               const char *noun)
{
  return SAY (target, "%s %s", noun, data_at (target, wait->object));
}
