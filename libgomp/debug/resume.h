/* Recording where a debugger can go on unwinding; see struct gomp_resume.  */

#ifndef GOMP_RESUME_H
#define GOMP_RESUME_H

#include "records.h"

/* Set *RESUME to this point of the calling function, and make that function
   save every callee-saved register, so that its unwind information alone
   recovers its caller's.  */
INLINE void
gomp_record_resume (struct gomp_resume *resume)
{
  void *pc = NULL, *sp = NULL, *fp = __builtin_frame_address (0);
  __builtin_unwind_init ();

  /* Depending on FP keeps these behind the prologue.  */
#if defined __x86_64__
  __asm__ volatile("lea 0(%%rip), %0; mov %%rsp, %1"
                   : "=r"(pc), "=r"(sp)
                   : "r"(fp));
#elif defined __i386__
  __asm__ volatile("call 1f; 1: pop %0; mov %%esp, %1; add $3, %0"
                   : "=r"(pc), "=r"(sp)
                   : "r"(fp)
                   : "cc");
#elif defined __aarch64__
  __asm__ volatile("mov %1, sp; adr %0, ." : "=r"(pc), "=r"(sp) : "r"(fp));
#elif defined __powerpc64__
  /* Here the stores that save registers need not come before FP is set.  */
  __asm__ volatile("bcl 20, 31, 1f; 1: mflr %0; mr %1, 1"
                   : "=r"(pc), "=r"(sp)
                   : "r"(fp)
                   : "lr", "memory");
#elif defined __riscv && __riscv_xlen == 64
  __asm__ volatile("mv %1, sp; auipc %0, 0"
                   : "=r"(pc), "=r"(sp)
                   : "r"(fp)
                   : "memory");
#endif

  resume->sp = sp;
  resume->fp = fp;
  in_program_order ();
  resume->pc = pc;
}

#endif
