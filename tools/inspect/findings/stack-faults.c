/* Threads that have run out of their stack, or have left it.  */

#include "inspect/findings/stack-faults.h"

#include <inttypes.h>

#include "inspect/model/registers.h"
#include "inspect/stacks/fold.h"
#include "inspect/views/words.h"
#include "inspect/waits/openmp.h"

/* How far below the stack pointer a function may write.  */
#define RED_ZONE 512
#define PAGE UINT64_C (4096)
#define KIB UINT64_C (1024)
#define MIB (KIB * KIB)

/* A frame of this size is an overflow's cause, rather than its last straw.  */
#define LARGE_FRAME (64 * KIB)
/* The usual size of a stack, and one that none exceeds.  */
#define USUAL_STACK (8 * MIB)
#define LARGEST_STACK (64 * KIB * MIB)
/* How far a thread's outermost frame may lie below the top of its stack.  The
   C library keeps thread-local data there.  */
#define TOP_SLACK (64 * KIB)
/* The same for the initial thread, either way from __libc_stack_end.  */
#define END_SLACK 256

static bool
is_worker (const struct thread *thread)
{
  return thread->omp && thread->omp->info.is_worker;
}

static bool
is_initial (const struct inspect_target *target, const struct thread *thread)
{
  return thread->ids.lwp == target->pid;
}

/* An address at the top of THREAD's own stack, or 0 if none is known.  */
static uint64_t
stack_top (struct inspect_target *target, struct thread *thread)
{
  if (is_worker (thread) && thread->omp->info.root_sp)
    return thread->omp->info.root_sp;
  if (!is_initial (target, thread))
    return pthread_of (target, thread);
  struct addresses end = find_symbol (target, "__libc_stack_end");
  uint64_t top;
  return end.count && read_pointer (target, end.items[0], &top) ? top : 0;
}

struct overflow
{
  uint64_t used;    /* Of the stack, with the frame that failed; or 0.  */
  bool large_frame; /* One of the innermost frames is large.  */
};

/* Whether THREAD has a large frame between SP and TOP.  */
static bool
has_large_frame (const struct thread *thread, uint64_t sp, uint64_t top)
{
  for (size_t i = 0; i < thread->frames.count; i++)
    {
      uint64_t next = thread->frames.items[i].sp;
      if (next <= sp || next > top)
        continue;
      if (next - sp >= LARGE_FRAME)
        return true;
      sp = next;
    }
  return false;
}

const void *
find_overflow (struct inspect_target *target, struct thread *thread,
               const struct fault *fault)
{
  uint64_t sp = fault->sp, top = stack_top (target, thread), word;
  if (!sp)
    return NULL;
  /* It may be on a coroutine's stack, or on another thread's.  */
  bool below_top = sp < top && top - sp < LARGEST_STACK;
  uint64_t size = is_worker (thread) ? thread->omp->info.stack_size : 0;
  /* A large frame may have leapt over the guard page, and even far enough to
     land in other memory.  */
  bool leapt = below_top && has_large_frame (thread, sp, top);
  uint64_t live_end = below_top
                              && (leapt || top - sp <= size + PAGE
                                  || top - sp <= USUAL_STACK + PAGE)
                          ? top
                          : sp + PAGE;
  /* Live stack can only fault if it is not there.  */
  bool overflowed
      = fault->has_address
            ? fault->address + RED_ZONE >= sp && fault->address < live_end
                  && (leapt || fault->address < sp + LARGE_FRAME)
            : below_top && !read_pointer (target, sp - RED_ZONE, &word);
  if (size && below_top && (leapt || !fault->has_address))
    overflowed |= top - sp + 2 * PAGE > size;
  if (!overflowed)
    return NULL;
  struct overflow *overflow = NEW (&target->state.arena, struct overflow);
  if (below_top)
    *overflow = (struct overflow){ top - sp, leapt };
  return overflow;
}

/* SIZE, rounded up.  */
static const char *
format_size (struct inspect_target *target, uint64_t size)
{
  return size >= 2 * MIB
             ? SAY (target, "%" PRIu64 " MiB", (size + MIB - 1) / MIB)
             : SAY (target, "%" PRIu64 " KiB", (size + KIB - 1) / KIB);
}

const char *
say_overflow (struct inspect_target *target, const struct finding *finding)
{
  const struct overflow *overflow = finding->facts;
  struct thread *thread = first_root (finding);
  const char *name = thread_name (target, thread, true), *text;
  uint64_t size = is_worker (thread) ? thread->omp->info.stack_size : 0;
  if (is_worker (thread))
    text = SAY (target,
                "%s, a worker, overflowed its stack%s; raise "
                "OMP_STACKSIZE",
                name,
                size ? SAY (target, " of %" PRIu64 " KiB", size / KIB) : "");
  else if (is_initial (target, thread))
    text = SAY (target,
                "%s, the initial thread, overflowed its stack; raise "
                "'ulimit -s'",
                name);
  else
    text = SAY (target,
                "%s overflowed its stack; raise the size given to "
                "pthread_create, or 'ulimit -s'",
                name);
  if (overflow->large_frame)
    return SAY (target, "%s to at least %s, for large local variables", text,
                format_size (target, overflow->used + LARGE_FRAME));
  return overflow->used ? SAY (target,
                               "%s, unless it recurses without end: it needs "
                               "more than %s",
                               text, format_size (target, overflow->used))
                        : text;
}

/* THREAD's outermost frame, or null.  */
static const struct inspect_frame *
last_frame (struct inspect_target *target, struct thread *thread)
{
  load_frames (target, thread, MAX_FRAMES);
  return thread->frames.count ? &thread->frames.items[thread->frames.count - 1]
                              : NULL;
}

/* Whether FRAME is the one that OWNER started with.  The frames of a coroutine
   or a handler whose stack lies inside OWNER's end further down, or in other
   code than those of any other thread.  */
static bool
is_first_frame_of (struct inspect_target *target, struct thread *owner,
                   const struct inspect_frame *frame, uint64_t start_pc)
{
  if (is_initial (target, owner))
    {
      /* A debugger's backtrace ends at main.  */
      const char *symbol = elf_symbol_at (target, frame_address (frame));
      uint64_t end = stack_top (target, owner);
      return (symbol && strcmp (symbol, "main") == 0)
             || (end && frame->sp + END_SLACK >= end
                 && frame->sp <= end + END_SLACK);
    }
  uint64_t top = pthread_of (target, owner);
  return frame->pc == start_pc && frame->sp < top
         && top - frame->sp < TOP_SLACK;
}

/* The pc at which the stack of some thread other than THREAD ends, in the C
   library's start of a thread; or 0.  */
static uint64_t
start_pc_beside (struct inspect_target *target, const struct thread *thread)
{
  FOR_EACH (struct thread, other, target->state.threads)
    {
      const struct inspect_frame *frame
          = other == thread || is_initial (target, other)
                ? NULL
                : last_frame (target, other);
      if (frame && is_system_code (target, frame->pc))
        return frame->pc;
    }
  return 0;
}

/* Whether the worker THREAD's stack pointer may be outside its own stack.  */
static bool
has_strayed (struct inspect_target *target, struct thread *thread)
{
  load_frames (target, thread, 1);
  uint64_t top = stack_top (target, thread);
  uint64_t size = thread->omp->info.stack_size;
  return thread->frames.count && top
         && top - thread->frames.items[0].sp > (size ? size : USUAL_STACK / 2);
}

/* The thread whose frames THREAD's stack ends in, if not its own.  A longjmp
   leads to a thread that has met one of its regions.  */
static struct thread *
owner_of_stack (struct inspect_target *target, struct thread *thread)
{
  const struct inspect_frame *frame = last_frame (target, thread);
  struct list tasks = task_stack (thread->omp->task, true);
  uint64_t start_pc = start_pc_beside (target, thread);
  FOR_EACH (struct task, task, tasks)
    {
      struct thread *owner = thread_of (task->runtime, task->info.thread);
      if (owner && owner != thread
          && is_first_frame_of (target, owner, frame, start_pc))
        return owner;
    }
  return NULL;
}

/* The overflow of a worker that has had no fault, as a large frame has carried
   it past its guard page into other memory; or null.  */
static const void *
silent_overflow (struct inspect_target *target, struct thread *thread)
{
  uint64_t top = stack_top (target, thread), sp = thread->frames.items[0].sp;
  uint64_t size = thread->omp->info.stack_size;
  /* A handler may have a stack of its own, as has a coroutine.  */
  if (!size || thread->ids.signal || is_in_signal_handler (target, thread)
      || !has_large_frame (thread, sp, top))
    return NULL;
  for (size_t i = 0; i < thread->frames.count; i++)
    if (top - thread->frames.items[i].sp < size)
      return find_overflow (target, thread, &(struct fault){ .sp = sp });
  return NULL;
}

static bool
has_crashed (const struct inspect_target *target)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    if (thread->ids.signal)
      return true;
  return false;
}

void
find_stray_workers (struct inspect_target *target, struct graph *graph)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      if (!is_worker (thread) || !thread->omp->task || waits_in_openmp (thread)
          || !has_strayed (target, thread))
        continue;
      const struct thread *owner = owner_of_stack (target, thread);
      const void *facts = owner ? owner : silent_overflow (target, thread);
      if (!facts)
        continue;
      struct finding *finding = add_finding (
          target, owner ? CAUSE_FOREIGN_STACK : CAUSE_STACK_OVERFLOW);
      if (!has_crashed (target))
        finding->kind = KIND_ERROR;
      finding->facts = facts;
      add_root (target, finding, thread);
      claim_waiters (target, graph, finding);
    }
}

const char *
say_foreign_stack (struct inspect_target *target,
                   const struct finding *finding)
{
  struct thread *thread = first_root (finding);
  return SAY (
      target,
      "%s has left the %s, as by a longjmp, and runs%s on the stack of "
      "%s, overwriting its frames",
      thread_name (target, thread, true), region_name (thread->omp->region),
      in_location (target, thread),
      thread_name (target, finding->facts, false));
}
