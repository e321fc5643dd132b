/* For programs that single-step the threads of another, on x86-64.  */

#ifndef STEPPING_H
#define STEPPING_H

#include <linux/futex.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>

#include "check.h"

#define SYSCALL_INSTRUCTION 0x050f

/* A futex wait would block the stepper with the thread.  So if LWP, which has
   REGISTERS, is about to make one, wake it for no reason and return true.  */
static inline bool
skip_futex_wait (pid_t lwp, struct user_regs_struct registers)
{
  int command = (int)registers.rsi & FUTEX_CMD_MASK;
  if (registers.rax != SYS_futex
      || (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
      || (uint16_t)ptrace (PTRACE_PEEKTEXT, lwp, registers.rip, NULL)
             != SYSCALL_INSTRUCTION)
    return false;
  registers.rip += sizeof (uint16_t);
  registers.rax = 0;
  CHECK (ptrace (PTRACE_SETREGS, lwp, NULL, &registers) == 0);
  return true;
}

#endif
