/* A thread's registers, and what follows from them.  */

#include "inspect/model/registers.h"

#include <elf.h>
#include <errno.h>
#include <linux/futex.h>

#define MAX_REGISTERS 36
#define MAX_CALLS 14

/* Results by which the kernel marks a call that it will start again.  */
#define ERESTARTSYS 512
#define ERESTART_RESTARTBLOCK 516

/* AArch64's "svc #0", and x86-64's "syscall".  */
#define SVC_INSTRUCTION 0xd4000001
#define SYSCALL_INSTRUCTION 0x050f

/* The first registers of every CPU's list have these roles.  */
enum
{
  FIRST_ARGUMENT,
  CALL_NUMBER = FIRST_ARGUMENT + 6,
  PROGRAM_COUNTER,
  THREAD_POINTER,
  CALL_RESULT /* Only on x86.  */
};

static const struct cpu
{
  int machine;
  const char *registers[MAX_REGISTERS];
  struct
  {
    int number;
    enum call_kind kind;
  } calls[MAX_CALLS];
} cpus[] = {
  { EM_X86_64,
    { "rdi", "rsi", "rdx", "r10", "r8", "r9", "orig_rax", "rip", "fs_base",
      "rax", "rbx", "rcx", "rbp", "rsp", "r11", "r12", "r13", "r14", "r15" },
    { { 202, CALL_FUTEX },
      { 61, CALL_WAIT4 },
      { 247, CALL_WAITID },
      { 35, CALL_SLEEP },
      { 230, CALL_SLEEP },
      { 34, CALL_PAUSE },
      { 130, CALL_PAUSE },
      { 219, CALL_RESTART } } },
  { EM_386,
    { "ebx", "ecx", "edx", "esi", "edi", "ebp", "orig_eax", "eip", "gs_base",
      "eax", "esp" },
    { { 240, CALL_FUTEX },
      { 422, CALL_FUTEX },
      { 7, CALL_WAIT4 },
      { 114, CALL_WAIT4 },
      { 284, CALL_WAITID },
      { 162, CALL_SLEEP },
      { 267, CALL_SLEEP },
      { 407, CALL_SLEEP },
      { 29, CALL_PAUSE },
      { 179, CALL_PAUSE },
      { 0, CALL_RESTART } } },
  { EM_AARCH64,
    { "x0",    "x1",  "x2",  "x3",  "x4",  "x5",  "x8",  "pc",
      "tpidr", "sp",  "x6",  "x7",  "x19", "x20", "x21", "x22",
      "x23",   "x24", "x25", "x26", "x27", "x28", "x29", "x30" },
    { { 98, CALL_FUTEX },
      { 260, CALL_WAIT4 },
      { 95, CALL_WAITID },
      { 101, CALL_SLEEP },
      { 115, CALL_SLEEP },
      { 133, CALL_PAUSE },
      { 128, CALL_RESTART } } },
};

struct registers
{
  const struct cpu *cpu;
  uint64_t known; /* A bit for each of VALUES.  */
  uint64_t values[MAX_REGISTERS];
  struct system_call call;
};

static int
register_index (const struct cpu *cpu, const char *name)
{
  for (int i = 0; cpu && cpu->registers[i]; i++)
    if (strcmp (cpu->registers[i], name) == 0)
      return i;
  return -1;
}

static bool
is_known (const struct registers *registers, int index)
{
  return index >= 0 && registers->known >> index & 1;
}

static uint64_t
as_word (const struct inspect_target *target, uint64_t value)
{
  return target->pointer_size == 4 ? (uint32_t)value : value;
}

void
inspect_reply_register (struct inspect_target *target, const char *name,
                        uint64_t value)
{
  struct registers *registers = target->reply;
  int index = register_index (registers->cpu, name);
  if (index < 0)
    return;
  registers->known |= UINT64_C (1) << index;
  registers->values[index] = as_word (target, value);
}

static enum call_kind
kind_of_call (const struct cpu *cpu, int64_t number)
{
  for (int i = 0; cpu->calls[i].kind; i++)
    if (cpu->calls[i].number == number)
      return cpu->calls[i].kind;
  return number < 0 ? CALL_NONE : CALL_OTHER;
}

void
inspect_reply_system_call (struct inspect_target *target, int64_t number,
                           const uint64_t *arguments)
{
  struct registers *registers = target->reply;
  registers->call.kind = kind_of_call (registers->cpu, number);
  for (int i = 0; number >= 0 && i < 6; i++)
    registers->call.arguments[i] = as_word (target, arguments[i]);
}

static bool
is_futex_wait_operation (uint64_t operation)
{
  int command = (int)operation & FUTEX_CMD_MASK;
  return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
}

static bool
has_instruction (struct inspect_target *target, uint64_t address, int size,
                 uint64_t instruction)
{
  uint64_t found;
  return read_integer (target, address, size, &found) && found == instruction;
}

/* To stop a thread, the kernel interrupts its call.  On x86 the result then
   says so, and the call's number is in a register of its own.  */
static enum call_kind
interrupted_x86_call (struct inspect_target *target,
                      const struct registers *registers)
{
  const uint64_t *values = registers->values;
  uint64_t error = as_word (target, -values[CALL_RESULT]);
  if (!is_known (registers, CALL_RESULT))
    return CALL_UNKNOWN;
  if (error != EINTR && error != ENOSYS
      && (error < ERESTARTSYS || error > ERESTART_RESTARTBLOCK))
    return CALL_NONE;
  if (is_known (registers, CALL_NUMBER))
    return kind_of_call (registers->cpu, (int32_t)values[CALL_NUMBER]);

  /* LLDB does not show that register.  No other call that blocks has a futex's
     private operation as its second argument, and an address as its first.  */
  if (!has_instruction (target, values[PROGRAM_COUNTER] - 2, 2,
                        SYSCALL_INSTRUCTION))
    return CALL_UNKNOWN;
  uint64_t word, operation = values[FIRST_ARGUMENT + 1];
  return operation && operation <= UINT16_MAX
                 && is_futex_wait_operation (operation)
                 && read_integer (target, values[FIRST_ARGUMENT], 4, &word)
             ? CALL_FUTEX
             : CALL_OTHER;
}

/* On AArch64 the kernel has already put the thread back before the call.  An
   emulator leaves it after the call.  */
static enum call_kind
interrupted_aarch64_call (struct inspect_target *target,
                          const struct registers *registers)
{
  uint64_t pc = registers->values[PROGRAM_COUNTER];
  if (!is_known (registers, CALL_NUMBER))
    return CALL_UNKNOWN;
  /* After the call, the first argument has given way to the result.  */
  int64_t first = (int64_t)registers->values[FIRST_ARGUMENT];
  return has_instruction (target, pc, 4, SVC_INSTRUCTION)
                 || (first > UINT16_MAX
                     && has_instruction (target, pc - 4, 4, SVC_INSTRUCTION))
             ? kind_of_call (registers->cpu,
                             (int32_t)registers->values[CALL_NUMBER])
             : CALL_NONE;
}

static const struct registers *
registers_of (struct inspect_target *target, struct thread *thread)
{
  if (thread->registers)
    return thread->registers;
  struct registers *registers = NEW (&target->state.arena, struct registers);
  thread->registers = registers;
  for (size_t i = 0; i < LENGTH (cpus); i++)
    if (cpus[i].machine == target->machine)
      registers->cpu = &cpus[i];
  if (!registers->cpu || !thread->listed || !target->callbacks.list_registers)
    return registers;

  target->reply = registers;
  target->callbacks.list_registers (target->context, thread->ids.id,
                                    registers->cpu->registers);
  if (registers->call.kind == CALL_UNKNOWN)
    {
      registers->call.kind = target->machine == EM_AARCH64
                                 ? interrupted_aarch64_call (target, registers)
                                 : interrupted_x86_call (target, registers);
      memcpy (registers->call.arguments, &registers->values[FIRST_ARGUMENT],
              sizeof registers->call.arguments);
    }
  return registers;
}

const struct system_call *
system_call_of (struct inspect_target *target, struct thread *thread)
{
  return &registers_of (target, thread)->call;
}

bool
futex_wait_of (struct inspect_target *target, struct thread *thread,
               struct futex_wait *wait)
{
  const struct system_call *call = system_call_of (target, thread);
  uint64_t operation = call->arguments[1], word;
  int command = (int)operation & FUTEX_CMD_MASK;
  bool is_pi = command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2;
  /* The other calls that are resumed have no such operation there.  */
  bool resumed = call->kind == CALL_RESTART && operation > FUTEX_WAKE
                 && operation <= UINT16_MAX && call->arguments[3];
  if ((call->kind != CALL_FUTEX && !resumed)
      || !(is_pi || is_futex_wait_operation (operation))
      || !read_integer (target, call->arguments[0], 4, &word))
    return false;
  uint64_t owner = word & FUTEX_TID_MASK;
  *wait = (struct futex_wait){
    .address = call->arguments[0],
    .expected = call->arguments[2],
    .timed = call->arguments[3] != 0,
    .is_private = operation & FUTEX_PRIVATE_FLAG,
    .is_pi = is_pi,
    .unchanged = is_pi ? owner && thread_by_lwp (target, owner) != thread
                       : word == (uint32_t)call->arguments[2],
  };
  return true;
}

bool
read_register (struct inspect_target *target, struct thread *thread,
               const char *name, uint64_t *value)
{
  const struct registers *registers = registers_of (target, thread);
  int index = register_index (registers->cpu, name);
  if (!is_known (registers, index))
    return false;
  *value = registers->values[index];
  return true;
}

/* Set *OFFSET to how far the thread pointer lies above the pthread_t.  */
static bool
thread_pointer_offset (struct inspect_target *target, uint64_t *offset)
{
  *offset = 0;
  if (target->machine == EM_X86_64 || target->machine == EM_386)
    return true;
  if (target->machine != EM_AARCH64)
    return false;
  struct addresses size = find_symbol (target, "_thread_db_sizeof_pthread");
  return size.count && read_integer (target, size.items[0], 4, offset);
}

uint64_t
thread_pointer (struct inspect_target *target, struct thread *thread)
{
  uint64_t offset;
  if (thread->ids.pthread && thread_pointer_offset (target, &offset))
    return thread->ids.pthread + offset;
  return registers_of (target, thread)->values[THREAD_POINTER];
}

uint64_t
pthread_of (struct inspect_target *target, struct thread *thread)
{
  if (thread->ids.pthread)
    return thread->ids.pthread;
  uint64_t offset, pointer = thread_pointer (target, thread);
  return pointer && thread_pointer_offset (target, &offset) ? pointer - offset
                                                            : 0;
}
