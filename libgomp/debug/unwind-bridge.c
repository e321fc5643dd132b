/* The frame through which a debugger passes from one thread's stack to
   another's; see gomp_unwind_bridge in records.h.  */

#include "base.h"

/* DWARF register REG is saved OFFSET bytes past the frame pointer, register
   FP. The frame's own address stays on the old stack, where a debugger expects
   to find it.  */
#define SAVED(reg, fp, offset)                                                \
  ".cfi_escape 0x10, " #reg ", 2, 0x70 + " #fp ", " #offset "\n"

#if defined __x86_64__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa 7, 16\n" SAVED (16, 6, 0) SAVED (7, 6, 8) SAVED (6, 6, 16)
#elif defined __i386__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa 4, 16\n" SAVED (8, 5, 0) SAVED (4, 5, 4) SAVED (5, 5, 8)
#elif defined __aarch64__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa 31, 16\n" SAVED (30, 29, 0) SAVED (31, 29, 8)                 \
      SAVED (29, 29, 16)
#elif defined __powerpc64__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa 1, 32\n" SAVED (65, 31, 0) SAVED (1, 31, 8) SAVED (31, 31, 16)
#elif defined __riscv && __riscv_xlen == 64
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa 2, 16\n" SAVED (1, 8, 0) SAVED (2, 8, 8) SAVED (8, 8, 16)
#else
#define BRIDGE_CFI ""
#endif

__asm__(".pushsection .text\n"
        ".balign 8\n"
        ".globl gomp_unwind_bridge\n"
        ".hidden gomp_unwind_bridge\n"
        ".type gomp_unwind_bridge, %function\n"
        "gomp_unwind_bridge:\n"
        ".cfi_startproc simple\n"
        ".cfi_signal_frame\n" BRIDGE_CFI ".fill 8, 1, 0\n"
        ".cfi_endproc\n"
        ".size gomp_unwind_bridge, . - gomp_unwind_bridge\n"
        ".popsection");
