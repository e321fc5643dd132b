/* Waits for the C library's own locks: of streams, of malloc and others.  Each
   is one word.  A recursive one adds a count and its owner's pthread_t.  */

#include "inspect/waits/system/libc.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <unistd.h>

#include "inspect/model/nptl.h"
#include "inspect/stacks/calls.h"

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

/* WAIT's DETAIL is the name of the routine that was called, or 0.  */
static const char *
name_other_lock (struct inspect_target *target, const struct wait *wait)
{
  return wait->detail ? SAY (target, "a lock inside %s",
                             (const char *)(uintptr_t)wait->detail)
                      : NULL;
}

static const struct wait_kind other_lock
    = { "libc_lock", "for a lock inside the C library",
        .name_object = name_other_lock, "held by", .is_lock = true };

static bool
is_allocator (const char *symbol)
{
  static const char *const patterns[]
      = { "*malloc", "*calloc", "*realloc", "*free", "*memalign" };
  for (size_t i = 0; symbol && i < LENGTH (patterns); i++)
    if (fnmatch (patterns[i], symbol, 0) == 0)
      return true;
  return false;
}

/* What consecutive frames in the C library tell of their call.  */
struct libc_call
{
  const char *routine; /* As the caller names it; may be null.  */
  bool allocates;
};

static struct libc_call
read_call (struct inspect_target *target, const struct thread *thread,
           size_t first)
{
  struct libc_call call = { 0 };
  const struct inspect_frame *frames = thread->frames.items;
  for (size_t i = first;
       i < thread->frames.count && !(frames[i].flags & INSPECT_FRAME_SIGNAL);
       i++)
    {
      uint64_t address = address_in_frame (thread, i);
      if (is_system_code (target, address))
        {
          call.allocates |= is_allocator (elf_symbol_at (target, address));
          continue;
        }
      /* The routine's own frame is gone if it has ended in a tail call.  */
      call.routine = i > first ? called_routine (target, frames[i].pc) : NULL;
      call.allocates |= is_allocator (call.routine);
      break;
    }
  return call;
}

/* Whether THREAD makes CALL in a signal handler that interrupted the like.  */
static bool
interrupted_itself (struct inspect_target *target, struct thread *thread,
                    struct libc_call call)
{
  load_frames (target, thread, HANDLER_FRAMES);
  for (size_t i = 0; i < thread->frames.count && i < HANDLER_FRAMES; i++)
    if (thread->frames.items[i].flags & INSPECT_FRAME_SIGNAL)
      {
        struct libc_call below = read_call (target, thread, i + 1);
        return call.allocates
                   ? below.allocates
                   : call.routine && below.routine
                         && strcmp (call.routine, below.routine) == 0;
      }
  return false;
}

/* Fill in WAIT if it is for the lock of a stream, or of the list of them.  */
static bool
describe_stream_lock (struct waiter *waiter, struct wait *wait)
{
  static const char *const list_users[]
      = { "IO_link_in", "IO_un_link*", "IO_flush_all*", "IO_list_lock" };
  const struct stream *stream = stream_with (waiter->target, wait->object);
  if (stream)
    {
      wait->kind = &stream_lock;
      wait->detail = (uint64_t)stream->descriptor;
      return true;
    }
  for (size_t i = 0; i < LENGTH (list_users); i++)
    if (is_inside (waiter, list_users[i]))
      {
        wait->kind = &stream_list_lock;
        return true;
      }
  return false;
}

bool
find_libc_lock_wait (struct waiter *waiter, struct wait *wait)
{
  struct inspect_target *target = waiter->target;
  struct thread *thread = waiter->thread;
  const struct futex_wait *futex = &waiter->futex;
  if (futex->expected != CONTENDED || !futex->is_private || futex->timed
      || futex->is_pi)
    return false;
  uint64_t owner = int_at (target, futex->address)
                       ? pointer_at (target, futex->address + OWNER_OFFSET)
                       : 0;
  struct thread *holder = thread_by_descriptor (target, owner);
  /* A recursive lock never makes its owner wait.  */
  holder = holder == thread ? NULL : holder;
  if (!is_libc_wait (waiter) && !holder)
    return false;

  if (describe_stream_lock (waiter, wait))
    {
      wait->holder = holder;
      wait->holder_status = holder ? HOLDER_KNOWN
                            : is_ended_thread (target, owner)
                                ? HOLDER_ENDED
                                : HOLDER_NOT_RECORDED;
      wait->held_up |= holder != NULL;
      return true;
    }

  /* After a lock of one word may come anything, so the holder is a guess.  */
  struct libc_call call = read_call (target, thread, 0);
  wait->kind = call.allocates ? &malloc_lock : &other_lock;
  wait->detail = (uintptr_t)call.routine;
  wait->holder = holder && !call.allocates                   ? holder
                 : interrupted_itself (target, thread, call) ? thread
                                                             : NULL;
  wait->holder_status = wait->holder ? HOLDER_LIKELY : HOLDER_NOT_RECORDED;
  return true;
}
