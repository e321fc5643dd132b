/* The frame through which a debugger passes from one thread's stack to
   another's; see gomp_unwind_bridge in records.h.  */

#include "records.h"

#if defined __x86_64__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa rbp, 0\n"                                                     \
  ".cfi_offset rip, 0\n"                                                      \
  ".cfi_offset rsp, 8\n"                                                      \
  ".cfi_offset rbp, 16\n"
#elif defined __i386__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa ebp, 0\n"                                                     \
  ".cfi_offset eip, 0\n"                                                      \
  ".cfi_offset esp, 4\n"                                                      \
  ".cfi_offset ebp, 8\n"
#elif defined __aarch64__
#define BRIDGE_CFI                                                            \
  ".cfi_def_cfa x29, 0\n"                                                     \
  ".cfi_offset x30, 0\n"                                                      \
  ".cfi_offset 31, 8\n"                                                       \
  ".cfi_offset x29, 16\n"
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
