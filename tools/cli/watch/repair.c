/* Undoing what the kernel does differently for a traced thread.

   It delivers even ignored signals to one, such as SIGCHLD and SIGWINCH, so
   that the tracer hears of them.  Most system calls are then restarted, but
   epoll_wait and a few others fail.  And it lets a traced process gain no
   privileges from a setuid program.  */

#include "cli/watch/repair.h"

#ifdef __x86_64__

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <unistd.h>

/* The kernel's own result for a call that only a handler interrupts.  */
#define ERESTARTNOHAND 514
/* The code segment of 64-bit programs.  */
#define USER_CS 0x33
#define SYS_CLOSE_I386 6

bool
restart_interrupted_call (pid_t lwp)
{
  struct user_regs_struct registers;
  if (ptrace (PTRACE_GETREGS, lwp, NULL, &registers) != 0)
    return false;
  /* The call is -1 outside of any.  After close, the file is gone even so.  */
  int call = registers.orig_rax;
  if (call < 0 || (long)registers.rax != -EINTR
      || call == (registers.cs == USER_CS ? SYS_close : SYS_CLOSE_I386))
    return false;
  registers.rax = -ERESTARTNOHAND;
  return ptrace (PTRACE_SETREGS, lwp, NULL, &registers) == 0;
}

bool
repeat_exec (pid_t lwp)
{
  /* mov $SYS_execve, %eax; syscall; hlt.  */
  static const unsigned char code[]
      = { 0xb8, SYS_execve, 0, 0, 0, 0x0f, 0x05, 0xf4 };
  struct user_regs_struct registers;
  char name[32], path[PATH_MAX] = "";
  snprintf (name, sizeof name, "/proc/%d/exe", lwp);
  if (ptrace (PTRACE_GETREGS, lwp, NULL, &registers) != 0
      || registers.cs != USER_CS || readlink (name, path, sizeof path - 1) < 0)
    return false;

  /* The stack starts with argc, argv and the environment, and is free below.
     The code goes last, so that a failure leaves the program able to run.  */
  long argc = 0;
  snprintf (name, sizeof name, "/proc/%d/mem", lwp);
  int memory = open (name, O_RDWR | O_CLOEXEC);
  registers.rdi = registers.rsp - sizeof path;
  bool done = pread (memory, &argc, sizeof argc, registers.rsp) > 0
              && pwrite (memory, path, sizeof path, registers.rdi) > 0
              && pwrite (memory, code, sizeof code, registers.rip) > 0;
  close (memory);
  registers.rsi = registers.rsp + sizeof argc;
  registers.rdx = registers.rsi + (argc + 1) * sizeof (char *);
  return done && ptrace (PTRACE_SETREGS, lwp, NULL, &registers) == 0;
}

#else

bool
restart_interrupted_call (pid_t lwp)
{
  (void)lwp;
  return false;
}

bool
repeat_exec (pid_t lwp)
{
  (void)lwp;
  return false;
}

#endif
