/* A thread's own frames, from its registers and libdwfl.  */

#include "process/unwind.h"

#include <signal.h>

#include "process/files/modules.h"

/* libdwfl's thread ids are ours plus one, and nobody asks it for a list.  */
static pid_t
next_thread (Dwfl *dwfl, void *context, void **thread)
{
  (void)dwfl, (void)context, (void)thread;
  return 0;
}

static bool
get_thread (Dwfl *dwfl, pid_t id, void *context, void **thread)
{
  (void)dwfl, (void)id;
  *thread = context;
  return true;
}

/* If VALUE is a return address with a signature, return it without.  libdwfl
   does that only since elfutils 0.192, and needs a note that QEMU omits.  */
static uint64_t
without_signature (struct process *process, uint64_t value)
{
  uint64_t address = value & process->cpu->address_mask;
  return address && find_module (process, address) ? address : value;
}

static bool
read_saved_word (Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word,
                 void *context)
{
  (void)dwfl;
  if (!read_word (context, address, word))
    return false;
  *word = without_signature (context, *word);
  return true;
}

/* Whether THREAD has crashed by calling a bad function pointer.  There is no
   unwind information there, but nothing has changed since the call.  */
static bool
made_wild_call (struct process *process, const struct os_thread *thread,
                uint64_t pc)
{
  return thread->signal.number == SIGSEGV && pc == thread->signal.address
         && !find_module (process, pc);
}

/* Move *PC and *SP from the first instruction of a function into its call.  */
static void
undo_call (struct process *process, const struct os_thread *thread,
           uint64_t *pc, uint64_t *sp)
{
  const struct cpu *cpu = process->cpu;
  if (cpu->link)
    get_register (thread, find_register (cpu, cpu->link), pc);
  else if (read_word (process, *sp, pc))
    *sp += cpu->word_size;
  --*pc;
}

static bool
set_registers (Dwfl_Thread *unwound, void *context)
{
  struct process *process = context;
  const struct cpu *cpu = process->cpu;
  const struct os_thread *thread
      = process->threads.items[dwfl_thread_tid (unwound) - 1];
  uint64_t pc, sp, value;
  if (!get_register (thread, PC_REGISTER (cpu), &pc)
      || !get_register (thread, SP_REGISTER (cpu), &sp))
    return false;
  for (const struct cpu_register *each = cpu->registers; each->name; each++)
    if (each->dwarf >= 0 && get_register (thread, each, &value))
      dwfl_thread_state_registers (
          unwound, each->dwarf, 1,
          &(Dwarf_Word){ without_signature (process, value) });
  if (made_wild_call (process, thread, pc))
    {
      inspect_reply_frame (process->target, pc, sp, INSPECT_FRAME_EXACT);
      undo_call (process, thread, &pc, &sp);
      dwfl_thread_state_registers (unwound, SP_REGISTER (cpu)->dwarf, 1, &sp);
    }
  dwfl_thread_state_register_pc (unwound, pc);
  return true;
}

void
start_unwinder (struct process *process, Elf *elf)
{
  static const Dwfl_Thread_Callbacks callbacks
      = { .next_thread = next_thread,
          .get_thread = get_thread,
          .memory_read = read_saved_word,
          .set_initial_registers = set_registers };
  if (process->cpu
      && dwfl_attach_state (process->dwfl, elf, process->pid, &callbacks,
                            process))
    return;
  process->cpu = NULL;
  WARN_ALWAYS (process, "Stacks cannot be unwound on this kind of CPU.");
}

struct walk
{
  struct process *process;
  int count, limit;
  struct inspect_frame last;
};

static int
visit_frame (Dwfl_Frame *state, void *data)
{
  struct walk *walk = data;
  struct inspect_frame frame = { 0 };
  bool exact;
  if (!dwfl_frame_pc (state, &frame.pc, &exact)
      || dwfl_frame_reg (state, SP_REGISTER (walk->process->cpu)->dwarf,
                         &frame.sp)
             != 0
      || (walk->count && frame.pc == walk->last.pc
          && frame.sp == walk->last.sp))
    return DWARF_CB_ABORT;
  /* libdwfl calls both a trampoline and the frame it interrupted exact.  */
  if (exact)
    frame.flags = walk->count && !(walk->last.flags & INSPECT_FRAME_SIGNAL)
                      ? INSPECT_FRAME_EXACT | INSPECT_FRAME_SIGNAL
                      : INSPECT_FRAME_EXACT;
  inspect_reply_frame (walk->process->target, frame.pc, frame.sp, frame.flags);
  walk->last = frame;
  return ++walk->count < walk->limit ? DWARF_CB_OK : DWARF_CB_ABORT;
}

void
list_frames (void *context, uint64_t id, int limit)
{
  struct process *process = context;
  if (process->cpu)
    dwfl_getthread_frames (process->dwfl, id + 1, visit_frame,
                           &(struct walk){ process, .limit = limit });
}
