/* A thread's own frames, from its registers and libdwfl.  */

#include <signal.h>

#include "process/process.h"

#define MAX_DWARF_REGISTERS 32

/* Where a CPU's registers are in the kernel's NT_PRSTATUS set, in words.  */
static const struct cpu
{
  int machine, word_size;
  int pc_slot;
  int sp;    /* Its DWARF number.  */
  int link;  /* Likewise of the return address; 0 if a call pushes that.  */
  int count; /* Of DWARF registers, from 0.  */
  /* Their slots, or, if they are in order, null and the first's.  */
  const uint8_t *slots;
  int first_slot;
} cpus[] = {
  { EM_X86_64, 8, 16, 7, 0, 17,
    (const uint8_t[]){ 10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0,
                       16 },
    0 },
  { EM_386, 4, 12, 4, 0, 9, (const uint8_t[]){ 6, 1, 2, 0, 15, 5, 3, 4, 12 },
    0 },
  { EM_AARCH64, 8, 32, 31, 30, 32, NULL, 0 },
  { EM_S390, 8, 1, 15, 14, 16, NULL, 2 },
};

static const struct cpu *
cpu_of (const struct process *process)
{
  for (size_t i = 0; i < LENGTH (cpus); i++)
    if (cpus[i].machine == process->machine
        && cpus[i].word_size == process->word_size)
      return &cpus[i];
  return NULL;
}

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

static bool
read_word (Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *context)
{
  (void)dwfl;
  return read_pointer (((struct process *)context)->target, address, word);
}

static uint64_t
saved_register (const struct process *process, const struct os_thread *thread,
                int slot)
{
  return decode_integer (thread->registers + slot * process->word_size,
                         process->word_size, process->big_endian);
}

static uint64_t
dwarf_register (const struct process *process, const struct os_thread *thread,
                int number)
{
  const struct cpu *cpu = cpu_of (process);
  return saved_register (process, thread,
                         cpu->slots ? cpu->slots[number]
                                    : cpu->first_slot + number);
}

/* Whether THREAD has crashed by calling a bad function pointer.  There is no
   unwind information there, but nothing has changed since the call.  */
static bool
made_wild_call (struct process *process, const struct os_thread *thread)
{
  uint64_t pc = saved_register (process, thread, cpu_of (process)->pc_slot);
  return thread->ids.signal == SIGSEGV && pc == thread->ids.fault_address
         && !find_module (process, pc);
}

static bool
set_registers (Dwfl_Thread *unwound, void *context)
{
  struct process *process = context;
  const struct cpu *cpu = cpu_of (process);
  const struct os_thread *thread
      = process->threads.items[dwfl_thread_tid (unwound) - 1];
  Dwarf_Word values[MAX_DWARF_REGISTERS] = { 0 };
  for (int i = 0; i < cpu->count; i++)
    values[i] = dwarf_register (process, thread, i);
  uint64_t pc = saved_register (process, thread, cpu->pc_slot);
  if (made_wild_call (process, thread))
    {
      inspect_reply_frame (process->target, pc, values[cpu->sp],
                           INSPECT_FRAME_EXACT);
      if (cpu->link)
        pc = values[cpu->link];
      else if (read_pointer (process->target, values[cpu->sp], &pc))
        values[cpu->sp] += cpu->word_size;
      pc--;
    }
  dwfl_thread_state_register_pc (unwound, pc);
  return thread->register_bytes
         && dwfl_thread_state_registers (unwound, 0, cpu->count, values);
}

void
start_unwinder (struct process *process, Elf *elf)
{
  static const Dwfl_Thread_Callbacks callbacks
      = { .next_thread = next_thread,
          .get_thread = get_thread,
          .memory_read = read_word,
          .set_initial_registers = set_registers };
  process->can_unwind = cpu_of (process)
                        && dwfl_attach_state (process->dwfl, elf, process->pid,
                                              &callbacks, process);
  if (!process->can_unwind)
    WARN (process, "Stacks cannot be unwound on this kind of CPU.");
}

struct walk
{
  struct process *process;
  int sp_register, count, limit;
  struct inspect_frame last;
};

static int
visit_frame (Dwfl_Frame *state, void *data)
{
  struct walk *walk = data;
  struct inspect_frame frame = { 0 };
  bool exact;
  if (!dwfl_frame_pc (state, &frame.pc, &exact)
      || dwfl_frame_reg (state, walk->sp_register, &frame.sp) != 0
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
  if (process->can_unwind)
    dwfl_getthread_frames (
        process->dwfl, id + 1, visit_frame,
        &(struct walk){ process, cpu_of (process)->sp, .limit = limit });
}
