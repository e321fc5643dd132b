/* A thread's registers, and what follows from them.

   To stop a thread or to dump it, the kernel interrupts the call that it is
   blocked in.  Depending on the CPU and the moment, we then find it

   - at the call's instruction, ready to make the call again;
   - after the instruction, with a result that marks the interruption;
   - after the instruction with no result yet, if it runs under QEMU.  */

#include "inspect/model/registers.h"

#include <elf.h>
#include <errno.h>
#include <linux/futex.h>

#include "inspect/model/nptl.h"

/* Results by which the kernel marks a call that it will start again.  */
#define ERESTARTSYS 512
#define ERESTARTNOINTR 513
#define ERESTART_RESTARTBLOCK 516

/* Linux 5.14 added this, and the headers may be older.  */
#define LOCK_PI2 13

/* How far from the kernel the C library's function for a call can be.  */
#define WRAPPER_FRAMES 4

struct registers
{
  const struct call_abi *abi;
  uint64_t known; /* A bit for each of VALUES.  */
  uint64_t values[MAX_ABI_REGISTERS];
  int64_t number; /* Of the call, if the front end gave that.  */
  bool number_given, decoded;
  struct system_call call;
  bool pthread_sought;
  uint64_t pthread; /* From glibc's lists.  */
};

static int
register_index (const struct call_abi *abi, const char *name)
{
  for (int i = 0; abi && *name && abi->registers[i]; i++)
    if (strcmp (abi->registers[i], name) == 0)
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
  int index = register_index (registers->abi, name);
  if (index < 0)
    return;
  registers->known |= UINT64_C (1) << index;
  registers->values[index] = as_word (target, value);
}

void
inspect_reply_system_call (struct inspect_target *target, int64_t number,
                           const uint64_t *arguments)
{
  struct registers *registers = target->reply;
  registers->number = number;
  registers->number_given = true;
  for (int i = 0; number >= 0 && i < 6; i++)
    registers->call.arguments[i] = as_word (target, arguments[i]);
}

static struct registers *
registers_of (struct inspect_target *target, struct thread *thread)
{
  if (thread->registers)
    return thread->registers;
  struct arena *arena = &target->state.arena;
  struct registers *registers = NEW (arena, struct registers);
  thread->registers = registers;
  const struct call_abi *abi
      = find_call_abi (target->machine, target->pointer_size);
  registers->abi = abi;
  if (!abi || !thread->listed || !target->callbacks.list_registers)
    return registers;

  const char *names[MAX_ABI_REGISTERS] = { 0 };
  for (int i = 0, count = 0; abi->registers[i]; i++)
    if (*abi->registers[i])
      names[count++] = abi->registers[i];
  target->reply = registers;
  target->callbacks.list_registers (target->context, thread->ids.id, names);
  return registers;
}

/* Return whether the instruction at ADDRESS makes a system call.  If it has
   the call's number in it, set *NUMBER.  */
static bool
is_call_instruction (struct inspect_target *target, const struct call_abi *abi,
                     uint64_t address, int64_t *number)
{
  int size = abi->instruction_size;
  uint64_t found, operand = decode_integer (abi->operand, size, true);
  uint8_t bytes[4] = { 0 };
  if (!read_target (target, address, bytes, size))
    return false;
  found = decode_integer (bytes, size, true);
  for (size_t i = 0; i < LENGTH (abi->instructions); i++)
    if (found
        && (found & ~operand)
               == decode_integer (abi->instructions[i], size, true))
      {
        *number = found & operand ? (int64_t)(found & operand) : *number;
        return true;
      }
  return false;
}

static bool
is_interruption (uint64_t error)
{
  /* The result is ENOSYS from entering the kernel until the call ends.  */
  return error == EINTR || error == ENOSYS
         || (error >= ERESTARTSYS && error <= ERESTART_RESTARTBLOCK);
}

static bool
is_pi_command (uint64_t operation)
{
  int command = (int)operation & FUTEX_CMD_MASK;
  return command == FUTEX_LOCK_PI || command == LOCK_PI2;
}

static bool
is_wait_command (uint64_t operation)
{
  int command = (int)operation & FUTEX_CMD_MASK;
  return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET
         || command == FUTEX_WAIT_REQUEUE_PI || is_pi_command (operation);
}

/* Whether ARGUMENTS are those of a futex wait, which IS_TIMED or not.  The
   other calls that the kernel resumes in the same way have no address first,
   or else nothing like the operation and the word's value after it.  */
static bool
looks_like_futex_wait (struct inspect_target *target,
                       const uint64_t *arguments, bool is_timed)
{
  uint64_t word;
  return arguments[1] <= UINT16_MAX && is_wait_command (arguments[1])
         && arguments[0] % 4 == 0
         && read_integer (target, arguments[0], 4, &word)
         && (is_timed ? arguments[3] && word == (uint32_t)arguments[2]
                      : !arguments[3] || is_pi_command (arguments[1]));
}

/* Find out a call whose number is lost, because the kernel has resumed it or
   because LLDB does not show that register.  ERROR is its result, negated.  */
static const struct blocking_call *
infer_call (struct inspect_target *target, struct thread *thread,
            uint64_t error)
{
  if ((error == ERESTARTSYS || error == ERESTARTNOINTR
       || error == ERESTART_RESTARTBLOCK)
      && looks_like_futex_wait (target, thread->registers->call.arguments,
                                error == ERESTART_RESTARTBLOCK))
    return call_by_function ("futex");

  load_frames (target, thread, WRAPPER_FRAMES);
  for (size_t i = 0; i < thread->frames.count && i < WRAPPER_FRAMES; i++)
    {
      uint64_t pc = thread->frames.items[i].pc - (i > 0);
      if (!is_system_code (target, pc))
        break;
      const char *symbol = elf_symbol_at (target, pc);
      if (symbol && call_by_function (symbol))
        return call_by_function (symbol);
    }
  return NULL;
}

static void
set_kind (struct system_call *call, const struct blocking_call *blocking)
{
  int timeout = blocking ? blocking->timeout : 0;
  call->kind = blocking ? blocking->kind : CALL_OTHER;
  call->timed = timeout > 0   ? call->arguments[timeout - 1] != 0
                : timeout < 0 ? (int32_t)call->arguments[-timeout - 1] >= 0
                              : false;
  /* To watch no descriptors is how Python sleeps, and how some CPUs pause.  */
  if (call->kind == CALL_POLL && !call->arguments[0] && !call->arguments[1])
    call->kind = call->timed ? CALL_SLEEP : CALL_PAUSE;
}

static void
set_number (struct inspect_target *target, struct thread *thread,
            int64_t number)
{
  struct system_call *call = &thread->registers->call;
  set_kind (call, call_by_number (thread->registers->abi, number));
  const struct blocking_call *resumed
      = call->kind == CALL_RESTART
            ? infer_call (target, thread, ERESTART_RESTARTBLOCK)
            : NULL;
  if (resumed)
    set_kind (call, resumed);
  if (number < 0)
    call->kind = CALL_NONE;
}

/* THREAD is just after a call, whose result takes the place of its number.  */
static void
decode_number_overwritten (struct inspect_target *target,
                           struct thread *thread)
{
  struct registers *registers = thread->registers;
  uint64_t result = registers->values[CALL_NUMBER];
  uint64_t error = as_word (target, -result);
  uint64_t number = registers->values[OVERWRITTEN];
  if (!is_known (registers, OVERWRITTEN))
    {
      if (is_interruption (error))
        set_kind (&registers->call, infer_call (target, thread, error));
      return;
    }
  /* QEMU's cores have the number in both registers.  */
  bool emulated = result == number && result;
  set_number (target, thread, (int32_t)number);
  registers->call.finished = !is_interruption (error) && !emulated;
}

/* Likewise, if the result takes the place of the first argument.  */
static void
decode_argument_overwritten (struct inspect_target *target,
                             struct thread *thread, int64_t number)
{
  struct registers *registers = thread->registers;
  struct system_call *call = &registers->call;
  uint64_t result = registers->values[FIRST_ARGUMENT];
  /* After PowerPC's sc, an error is positive.  */
  uint64_t error
      = target->machine == EM_PPC64 && (int64_t)result > 0 ? result : -result;
  bool interrupted = is_interruption (error);
  /* QEMU keeps no copy, and interrupts only the thread that gets a signal.  */
  if (interrupted && is_known (registers, OVERWRITTEN)
      && (error != EINTR || registers->values[OVERWRITTEN]))
    call->arguments[0] = registers->values[OVERWRITTEN];
  else
    call->first_is_lost = true;
  set_number (target, thread, number);
  /* Whether this is a result or QEMU's argument cannot be told in general, but
     a futex call never returns an address.  */
  if (!interrupted)
    call->finished
        = call->kind == CALL_OTHER
          || (call->kind == CALL_FUTEX && result <= UINT16_MAX)
          || (result && -result <= UINT16_MAX && call->kind != CALL_WAIT4);
}

static void
decode_call (struct inspect_target *target, struct thread *thread)
{
  struct registers *registers = thread->registers;
  const struct call_abi *abi = registers->abi;
  struct system_call *call = &registers->call;
  if (registers->number_given)
    {
      set_number (target, thread, registers->number);
      return;
    }
  for (int i = FIRST_ARGUMENT; i <= CALL_NUMBER; i++)
    if (!is_known (registers, i) || !is_known (registers, PROGRAM_COUNTER))
      return;

  memcpy (call->arguments, registers->values, sizeof call->arguments);
  call->kind = CALL_NONE;
  uint64_t pc = registers->values[PROGRAM_COUNTER];
  int64_t number = (int32_t)registers->values[CALL_NUMBER];
  if (is_call_instruction (target, abi, pc, &number))
    set_number (target, thread, number);
  else if (!is_call_instruction (target, abi, pc - abi->instruction_size,
                                 &number))
    return;
  else if (abi->result == CALL_NUMBER)
    decode_number_overwritten (target, thread);
  else
    decode_argument_overwritten (target, thread, number);
  /* On a loaded machine, a thread that polls is often woken but not yet run.
   */
  bool has_slept = call->kind == CALL_SLEEP || call->kind == CALL_RESTART
                   || (call->kind == CALL_POLL && call->timed);
  if (call->finished && call->kind != CALL_FUTEX && !has_slept)
    call->kind = CALL_NONE;
}

const struct system_call *
system_call_of (struct inspect_target *target, struct thread *thread)
{
  struct registers *registers = registers_of (target, thread);
  if (!registers->decoded)
    decode_call (target, thread);
  registers->decoded = true;
  return &registers->call;
}

bool
futex_wait_of (struct inspect_target *target, struct thread *thread,
               struct futex_wait *wait)
{
  const struct system_call *call = system_call_of (target, thread);
  uint64_t operation = call->arguments[1], word;
  if (call->kind != CALL_FUTEX || !is_wait_command (operation)
      || !read_integer (target, call->arguments[0], 4, &word))
    return false;
  *wait = (struct futex_wait){
    .address = call->arguments[0],
    .expected = call->arguments[2],
    .timed = call->timed,
    .is_private = operation & FUTEX_PRIVATE_FLAG,
    .is_pi = is_pi_command (operation),
    .unchanged = word == (uint32_t)call->arguments[2],
  };
  if (wait->is_pi)
    {
      /* The kernel hands the mutex over before it wakes the thread.  */
      uint64_t owner = word & FUTEX_TID_MASK;
      wait->unchanged = owner && owner != own_tid (target, thread);
    }
  wait->unchanged &= !call->finished;
  return true;
}

bool
read_register (struct inspect_target *target, struct thread *thread,
               const char *name, uint64_t *value)
{
  const struct registers *registers = registers_of (target, thread);
  int index = register_index (registers->abi, name);
  if (!is_known (registers, index))
    return false;
  *value = registers->values[index];
  return true;
}

static uint64_t
thread_register (struct inspect_target *target, struct thread *thread)
{
  const uint64_t *values = registers_of (target, thread)->values;
  return values[THREAD_POINTER_HIGH] << 32 | values[THREAD_POINTER];
}

/* The last resort, where a core or a debugger lacks the register.  */
static uint64_t
listed_pthread (struct inspect_target *target, struct thread *thread)
{
  struct registers *registers = registers_of (target, thread);
  if (registers->pthread_sought || !thread->listed)
    return registers->pthread;
  FOR_EACH (struct thread, other, *all_threads (target))
    registers_of (target, other)->pthread_sought = true;
  struct addresses pthreads = list_pthreads (target);
  for (size_t i = 0; i < pthreads.count; i++)
    {
      uint64_t tid;
      struct thread *owner = read_tid (target, pthreads.items[i], &tid)
                                 ? thread_by_lwp (target, tid)
                                 : NULL;
      if (owner)
        registers_of (target, owner)->pthread = pthreads.items[i];
    }
  return registers->pthread;
}

uint64_t
pthread_of (struct inspect_target *target, struct thread *thread)
{
  if (thread->ids.pthread)
    return thread->ids.pthread;
  uint64_t offset, pointer = thread_register (target, thread);
  return pointer && thread_pointer_offset (target, &offset)
             ? pointer - offset
             : listed_pthread (target, thread);
}

uint64_t
thread_pointer (struct inspect_target *target, struct thread *thread)
{
  /* A debugger has the pthread_t at hand, while registers cost it more.  */
  uint64_t offset, pointer;
  if (thread->ids.pthread && thread_pointer_offset (target, &offset))
    return thread->ids.pthread + offset;
  if ((pointer = thread_register (target, thread)))
    return pointer;
  uint64_t pthread = pthread_of (target, thread);
  return pthread && thread_pointer_offset (target, &offset) ? pthread + offset
                                                            : 0;
}

uint64_t
recorded_tid (struct inspect_target *target, struct thread *thread)
{
  uint64_t tid, pthread;
  if (thread->ids.inner_lwp)
    return thread->ids.inner_lwp;
  return (pthread = pthread_of (target, thread))
                 && read_tid (target, pthread, &tid) && tid <= MAX_TID
             ? tid
             : 0;
}

uint64_t
own_tid (struct inspect_target *target, struct thread *thread)
{
  uint64_t tid = recorded_tid (target, thread);
  return tid ? tid : thread->ids.lwp;
}
