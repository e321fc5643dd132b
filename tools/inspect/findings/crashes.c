/* Threads that have got a fatal signal.  */

#include "inspect/findings/crashes.h"

#include <elf.h>
#include <inttypes.h>
#include <signal.h>

#include "inspect/findings/exceptions.h"
#include "inspect/findings/stack-faults.h"
#include "inspect/stacks/fold.h"
#include "inspect/stacks/location.h"
#include "inspect/stacks/regions.h"
#include "inspect/views/words.h"

/* Enough for a handler that prints a backtrace and raises the signal again. */
#define HANDLER_FRAMES 32

/* No object lies this low, so a fault there is through a null pointer.  */
#define NULL_PAGE 4096

/* Where the kernel saves a fault's address in a signal frame, from the stack
   pointer of the trampoline.  It does so whether or not the handler has asked
   for a siginfo_t.  */
static const struct
{
  int machine;
  unsigned offset;
} saved_addresses[] = {
  { EM_X86_64, 216 }, /* ucontext_t's uc_mcontext.gregs[REG_CR2].  */
  { EM_AARCH64, 304 } /* After a siginfo_t, uc_mcontext.fault_address.  */
};

static bool
is_memory_fault (const struct thread *thread)
{
  return thread->ids.signal == SIGSEGV || thread->ids.signal == SIGBUS;
}

static struct fault
original_fault (struct inspect_target *target, struct thread *thread)
{
  load_frames (target, thread, HANDLER_FRAMES);
  const struct inspect_frame *frames = thread->frames.items;
  struct fault fault = {
    .sp = thread->frames.count ? frames[0].sp : 0,
    /* With SI_KERNEL the CPU has named no address.  */
    .has_address
    = is_memory_fault (thread)
      && (thread->ids.fault_address
          || (thread->signal_code > 0 && thread->signal_code != SI_KERNEL)),
    .address = thread->ids.fault_address,
  };
  for (size_t i = 0; i + 1 < thread->frames.count && i < HANDLER_FRAMES; i++)
    {
      if (!(frames[i].flags & INSPECT_FRAME_SIGNAL))
        continue;
      fault.sp = frames[i + 1].sp;
      /* A handler has raised the signal again, as gfortran's does, or has
         aborted.  */
      for (size_t row = 0; row < LENGTH (saved_addresses); row++)
        if (saved_addresses[row].machine == target->machine
            && thread->signal_code == SI_TKILL)
          fault.has_address = read_pointer (
              target, frames[i].sp + saved_addresses[row].offset,
              &fault.address);
    }
  return fault;
}

/* If THREAD runs a deferred task whose creator has finished or has got to a
   barrier, say when that is.  Otherwise return null.  */
static const char *
lateness (const struct thread *thread)
{
  struct task *task = thread->omp ? thread->omp->task : NULL;
  if (!task || is_implicit (task)
      || (task->info.flags & gompd_task_undeferred))
    return NULL;
  locate_tasks (thread->omp);
  struct task *parent = get_task (task->runtime, task->info.parent);
  /* GCC's libgomp forgets a parent that has finished.  */
  if (!task->info.parent
      || (parent && parent->info.status == gompd_task_finished))
    return "after its creator has finished";
  if (!parent || !is_barrier_wait (wait_of (parent)))
    return NULL;
  return wait_of (parent) == gompd_wait_closing_barrier
             ? "at the region's closing barrier, after its creator's scope "
               "has ended"
             : "at a barrier, where its creator's scope may have ended";
}

static struct finding *
add_crash (struct inspect_target *target, struct thread *thread)
{
  struct fault *fault = NEW (&target->state.arena, struct fault);
  *fault = original_fault (target, thread);
  enum cause cause = CAUSE_STACK_OVERFLOW;
  const void *facts = is_memory_fault (thread) || fault->has_address
                          ? find_overflow (target, thread, fault)
                          : NULL;
  /* Under an abort, the saved address may be that of an earlier fault.  */
  fault->has_address &= is_memory_fault (thread);
  /* A waiting thread was sent the signal, to get a core of a hang.  */
  if (!facts && (thread->blocked || is_idle (thread)))
    return NULL;
  if (!facts && (facts = find_escaped_exception (target, thread)))
    cause = CAUSE_ESCAPED_EXCEPTION;
  if (!facts)
    {
      facts = fault;
      if (fault->has_address && fault->address >= NULL_PAGE)
        fault->lateness = lateness (thread);
      cause = fault->lateness ? CAUSE_LATE_TASK : CAUSE_SIGNAL;
    }
  struct finding *finding = add_finding (target, cause);
  finding->facts = facts;
  return finding;
}

/* Whether libgfortran is ending the process on THREAD, and not for a STOP.  A
   debugger can stop there.  */
static bool
exits_for_fortran_error (struct inspect_target *target, struct thread *thread)
{
  if (thread->wait->kind || is_idle (thread)
      || !find_symbol (target, "_gfortran_runtime_error").count)
    return false;
  const char *routine = entry_call (target, thread).routine;
  if (!starts_with (routine, "_gfortran_") || strstr (routine, "stop")
      || strstr (routine, "exit"))
    return false;
  for (size_t i = 0; i < thread->frames.count && i < HANDLER_FRAMES; i++)
    {
      const char *symbol
          = elf_symbol_at (target, frame_address (&thread->frames.items[i]));
      if (symbol
          && (!strcmp (symbol, "exit") || !strcmp (symbol, "__GI_exit")))
        return true;
    }
  return false;
}

void
find_crashes (struct inspect_target *target, struct graph *graph)
{
  FOR_EACH (struct thread, thread, target->state.threads)
    {
      struct finding *finding = NULL;
      if (thread->ids.signal)
        finding = add_crash (target, thread);
      else if (exits_for_fortran_error (target, thread))
        finding = add_finding (target, CAUSE_FORTRAN_ERROR);
      if (!finding)
        continue;
      add_root (target, finding, thread);
      claim_waiters (target, graph, finding);
    }
}

const char *
say_signal (struct inspect_target *target, const struct finding *finding)
{
  const struct fault *fault = finding->facts;
  struct thread *thread = first_root (finding);
  const char *text = SAY (
      target, "%s got %s%s", thread_name (target, thread, true),
      signal_name (target, thread->ids.signal), in_location (target, thread));
  if (!fault->has_address)
    return text;
  const char *variable = variable_at (target, fault->address);
  return SAY (target, "%s, at address 0x%" PRIx64 "%s", text, fault->address,
              variable ? SAY (target, " (%s)", variable) : "");
}

const char *
say_late_task (struct inspect_target *target, const struct finding *finding)
{
  const struct fault *fault = finding->facts;
  return SAY (target,
              "%s; the %s runs %s; if it uses its creator's data, a taskwait "
              "is missing",
              say_signal (target, finding),
              task_name (first_root (finding)->omp->task), fault->lateness);
}

const char *
say_fortran_error (struct inspect_target *target,
                   const struct finding *finding)
{
  struct thread *thread = first_root (finding);
  return SAY (
      target,
      "%s has met a Fortran runtime error%s, and is ending the process",
      thread_name (target, thread, true), in_location (target, thread));
}
