/* Where a thread is: its registers, the futex that it sleeps on, and the
   routine by which it has entered the runtime.  */

#include "inspect/stock/position.h"

#include <elf.h>
#include <linux/futex.h>

#include "inspect/model/registers.h"
#include "inspect/stacks/calls.h"

/* The runtime is never this deep in its own calls while it waits.  */
#define MAX_RUNTIME_FRAMES 8

#define AARCH64_LINK_REGISTER 30

/* The general registers, in DWARF's order.  */
static const struct cpu
{
  int machine;
  const char *pc, *registers[32];
} cpus[]
    = {
        { EM_X86_64,
          "rip",
          { "rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", "r8", "r9",
            "r10", "r11", "r12", "r13", "r14", "r15" } },
        { EM_386,
          "eip",
          { "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi" } },
        { EM_AARCH64, "pc", { "x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",
                              "x7",  "x8",  "x9",  "x10", "x11", "x12", "x13",
                              "x14", "x15", "x16", "x17", "x18", "x19", "x20",
                              "x21", "x22", "x23", "x24", "x25", "x26", "x27",
                              "x28", "x29", "x30", "sp" } },
      };

/* Whether the call before RETURN_ADDRESS went through a register, as the
   runtime calls a body, and none of its own functions.  */
static bool
is_call_of_body (struct inspect_target *target, uint64_t return_address)
{
  uint8_t code[7];
  if (!read_target (target, return_address - sizeof code, code, sizeof code))
    return false;
  if (target->machine == EM_AARCH64) /* blr */
    return (decode_integer (code + 3, 4, false) & 0xfffffc1f) == 0xd63f0000;
  /* On x86 that is 0xff, a ModRM byte with 2 in the middle, and the rest of
     the operand.  One that is relative to the pc is a slot of the offset
     table.  */
  for (size_t length = 2; length <= sizeof code; length++)
    {
      const uint8_t *call = code + sizeof code - length;
      int mode = call[1] >> 6, base = call[1] & 7;
      size_t rest = (mode != 3 && base == 4) + (mode == 1) + 4 * (mode == 2);
      if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 && length == 2 + rest
          && (mode != 0 || base != 5))
        return true;
    }
  return false;
}

/* The ROUTINE of gompd_position_t, for a thread that is inside RUNTIME.  The
   routines end in tail calls and their helpers have no names, so we look at
   the call in the program, and not at the frames above it.  */
static const char *
find_routine (struct runtime *runtime, struct thread *thread)
{
  struct inspect_target *target = runtime->target;
  load_frames (target, thread, MAX_RUNTIME_FRAMES);
  for (size_t i = 1; i < thread->frames.count; i++)
    {
      uint64_t site = thread->frames.items[i].pc;
      if (is_runtime_code (runtime, site - 1))
        {
          if (is_call_of_body (target, site))
            return "";
          continue;
        }
      /* A worker that has returned from its body.  */
      if (is_system_code (target, site - 1))
        return "GOMP_parallel";
      const char *name = called_routine (target, site);
      return starts_with (name, "GOMP_") || starts_with (name, "omp_") ? name
                                                                       : NULL;
    }
  return NULL;
}

/* On AArch64 the result of an interrupted call may have replaced its first
   argument, as in QEMU's cores.  Return the futex's address from the
   callee-saved register that the runtime has passed to syscall, or 0.  */
static uint64_t
futex_before_call (struct inspect_target *target,
                   const gompd_position_t *position)
{
  uint64_t site = position->registers[AARCH64_LINK_REGISTER], word;
  for (uint64_t at = site - 8; at > site - 40; at -= 4)
    if (read_integer (target, at, 4, &word)
        && (word & 0xffe0ffff) == 0xaa0003e1) /* mov x1, SOURCE */
      {
        uint64_t source = word >> 16 & 31;
        return source >= 19 && source <= 28 ? position->registers[source] : 0;
      }
  return 0;
}

bool
find_position (struct runtime *runtime, struct thread *thread,
               gompd_position_t *position)
{
  struct inspect_target *target = runtime->target;
  const struct cpu *cpu = cpus;
  while (cpu->machine != target->machine)
    if (++cpu == cpus + LENGTH (cpus))
      return false;
  *position = (gompd_position_t){ 0 };
  if (thread->ids.running
      || !read_register (target, thread, cpu->pc, &position->pc))
    return false;
  for (size_t i = 0; i < LENGTH (cpu->registers) && cpu->registers[i]; i++)
    read_register (target, thread, cpu->registers[i], &position->registers[i]);

  /* On AArch64 the runtime sleeps in the C library's syscall.  */
  const struct system_call *call = system_call_of (target, thread);
  uint64_t caller = position->registers[AARCH64_LINK_REGISTER];
  bool in_syscall = call->kind == CALL_FUTEX && caller
                    && is_runtime_code (runtime, caller);
  struct futex_wait futex;
  if (futex_wait_of (target, thread, &futex))
    position->futex = futex.address;
  else if (in_syscall && (call->arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT)
    position->futex = futex_before_call (target, position);
  position->futex_value = call->arguments[2];
  if (in_syscall || is_runtime_code (runtime, position->pc))
    position->routine = find_routine (runtime, thread);
  return true;
}
