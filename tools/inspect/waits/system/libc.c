/* Waits for the C library's own locks: of streams, of malloc and others.  Each
   is one word.  A recursive one adds a count and its owner's pthread_t.  */

#include "inspect/waits/system/libc.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <unistd.h>

#include "inspect/model/nptl.h"
#include "inspect/stacks/calls.h"

#define CONTENDED 2
#define OWNER_OFFSET 8

#define MAX_STREAMS ((size_t)1 << 20)

/* How far to look for a signal handler's frame.  */
#define HANDLER_FRAMES 64

struct stream
{
  int32_t descriptor;
};

/* Return the open stream that has LOCK, or null.  FILE is part of the ABI.  */
static const struct stream *
stream_with (struct inspect_target *target, uint64_t lock)
{
  struct system_state *state = system_state (target);
  struct map *streams = &state->streams_by_lock;
  if (state->streams_mapped)
    return map_get (streams, lock);
  state->streams_mapped = true;

  uint64_t word = target->pointer_size;
  uint64_t next_offset = 13 * word, descriptor_offset = 14 * word;
  uint64_t lock_offset = word == 8 ? 136 : 72;
  struct addresses list = find_symbol (target, "_IO_list_all");
  for (uint64_t file = list.count ? pointer_at (target, list.items[0]) : 0;
       file && file != UNREADABLE && streams->count < MAX_STREAMS;
       file = pointer_at (target, file + next_offset))
    {
      /* A stream that needs no lock goes by its own address, so that a cycle
         is noticed whatever it is made of.  */
      uint64_t key = pointer_at (target, file + lock_offset);
      key = key ? key : file;
      if (map_get (streams, key))
        break;
      struct stream *stream = NEW (&target->state.arena, struct stream);
      stream->descriptor = (int32_t)int_at (target, file + descriptor_offset);
      map_put (&target->state.arena, streams, key, stream);
    }
  return map_get (streams, lock);
}

static const char *
name_stream (struct inspect_target *target, const struct wait *wait)
{
  static const char *const standard[] = { "stdin", "stdout", "stderr" };
  int32_t descriptor = (int32_t)wait->detail;
  return descriptor < 0 ? NULL
         : descriptor <= STDERR_FILENO
             ? SAY (target, "the lock of %s", standard[descriptor])
             : SAY (target,
                    "the lock of the stream on file descriptor %" PRId32,
                    descriptor);
}

static const struct wait_kind stream_lock
    = { "stream", "for the lock of a stream", .name_object = name_stream,
        "held by", .is_lock = true };
static const struct wait_kind stream_list_lock
    = { "libc_lock", "for the lock of the list of open streams",
        .held_by = "held by", .is_lock = true };
static const struct wait_kind malloc_lock
    = { "libc_lock", "for malloc's lock", .held_by = "held by",
        .is_lock = true };
static const struct wait_kind other_lock
    = { "libc_lock", "for a lock inside the C library", .held_by = "held by",
        .is_lock = true };

static const char *const allocators[]
    = { "*malloc", "*calloc", "*realloc", "*free", "*memalign" };
static const char *const stream_list_users[]
    = { "IO_link_in", "IO_un_link*", "IO_flush_all*", "IO_list_lock" };

static bool
is_inside_any (struct waiter *waiter, const char *const *patterns,
               size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (is_inside (waiter, patterns[i]))
      return true;
  return false;
}

static bool
is_allocator (const char *symbol)
{
  for (size_t i = 0; symbol && i < LENGTH (allocators); i++)
    if (fnmatch (allocators[i], symbol, 0) == 0)
      return true;
  return false;
}

/* Whether WAITER is in a signal handler that interrupted the allocator.  */
static bool
interrupted_allocator (struct waiter *waiter)
{
  struct inspect_target *target = waiter->target;
  struct thread *thread = waiter->thread;
  load_frames (target, thread, HANDLER_FRAMES);
  const struct inspect_frame *frames = thread->frames.items;
  size_t count = thread->frames.count, i = 0;
  while (i < count && !(frames[i++].flags & INSPECT_FRAME_SIGNAL))
    ;
  for (; i < count && is_system_code (target, address_in_frame (thread, i));
       i++)
    if (is_allocator (elf_symbol_at (target, address_in_frame (thread, i))))
      return true;
  /* free may have ended in a tail call.  */
  return i < count && !(frames[i].flags & INSPECT_FRAME_EXACT)
         && is_allocator (called_routine (target, frames[i].pc));
}

bool
find_libc_lock_wait (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  const struct futex_wait *futex = &waiter->futex;
  if (futex->expected != CONTENDED || !futex->is_private || futex->timed
      || futex->is_pi)
    return false;
  uint64_t owner = pointer_at (target, futex->address + OWNER_OFFSET);
  struct thread *holder = thread_by_descriptor (target, owner);
  if (!holder && !is_libc_wait (waiter))
    return false;

  const struct stream *stream = stream_with (target, futex->address);
  wait->kind
      = stream ? &stream_lock
        : is_inside_any (waiter, stream_list_users, LENGTH (stream_list_users))
            ? &stream_list_lock
        : is_inside_any (waiter, allocators, LENGTH (allocators))
            ? &malloc_lock
            : &other_lock;
  wait->detail = stream ? (uint64_t)stream->descriptor : 0;
  wait->holder_status = HOLDER_NOT_RECORDED;
  /* A recursive lock never makes its owner wait, and after a lock of one word
     may come anything.  */
  bool is_recursive
      = wait->kind == &stream_lock || wait->kind == &stream_list_lock;
  if (wait->kind == &malloc_lock)
    holder = interrupted_allocator (waiter) ? waiter->thread : NULL;
  else if (holder == waiter->thread || !int_at (target, futex->address))
    return true;

  if (holder)
    {
      wait->holder = holder;
      wait->holder_status = is_recursive ? HOLDER_KNOWN : HOLDER_LIKELY;
      wait->held_up |= is_recursive;
    }
  else if (is_recursive && is_ended_thread (target, owner))
    wait->holder_status = HOLDER_ENDED;
  return true;
}
