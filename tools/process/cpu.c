/* The registers of each CPU.  The slots are those of user_regs_struct or
   pt_regs in the kernel's headers, and the DWARF numbers are the psABI's.  */

#include "process/cpu.h"

#include <elf.h>
#include <string.h>

#include "inspect/containers.h"

/* clang-format off */

/* Registers whose DWARF number N is in their name, and whose slot is FIRST + N.  */
#define ONE(prefix, first, n) { prefix #n, (first) + (n), n }
#define FROM_3_TO_14(p, f)                                                    \
  ONE (p, f, 3), ONE (p, f, 4), ONE (p, f, 5), ONE (p, f, 6), ONE (p, f, 7),  \
  ONE (p, f, 8), ONE (p, f, 9), ONE (p, f, 10), ONE (p, f, 11),               \
  ONE (p, f, 12), ONE (p, f, 13), ONE (p, f, 14)
#define FROM_15_TO_30(p, f)                                                   \
  ONE (p, f, 15), ONE (p, f, 16), ONE (p, f, 17), ONE (p, f, 18),             \
  ONE (p, f, 19), ONE (p, f, 20), ONE (p, f, 21), ONE (p, f, 22),             \
  ONE (p, f, 23), ONE (p, f, 24), ONE (p, f, 25), ONE (p, f, 26),             \
  ONE (p, f, 27), ONE (p, f, 28), ONE (p, f, 29), ONE (p, f, 30)

static const struct cpu_register x86_64[] = {
  { "rip", 16, 16 }, { "rsp", 19, 7 },
  { "rax", 10, 0 }, { "rdx", 12, 1 }, { "rcx", 11, 2 }, { "rbx", 5, 3 },
  { "rsi", 13, 4 }, { "rdi", 14, 5 }, { "rbp", 4, 6 }, { "r8", 9, 8 },
  { "r9", 8, 9 }, { "r10", 7, 10 }, { "r11", 6, 11 }, { "r12", 3, 12 },
  { "r13", 2, 13 }, { "r14", 1, 14 }, { "r15", 0, 15 },
  { "orig_rax", 15, -1 }, { "fs_base", 21, -1 }, { 0 }
};

static const struct cpu_register x86_32[] = {
  { "eip", 12, 8 }, { "esp", 15, 4 },
  { "eax", 6, 0 }, { "ecx", 1, 1 }, { "edx", 2, 2 }, { "ebx", 0, 3 },
  { "ebp", 5, 5 }, { "esi", 3, 6 }, { "edi", 4, 7 },
  { "orig_eax", 11, -1 }, { "gs", 10, -1 },
  { "gs_base", THREAD_POINTER_SLOT, -1 }, { 0 }
};

static const struct cpu_register aarch64[] = {
  { "pc", 32, -1 }, { "sp", 31, 31 },
  ONE ("x", 0, 0), ONE ("x", 0, 1), ONE ("x", 0, 2),
  FROM_3_TO_14 ("x", 0), FROM_15_TO_30 ("x", 0),
  { "tpidr", THREAD_POINTER_SLOT, -1 }, { 0 }
};

/* Sixteen access registers of four bytes lie before orig_r2.  */
static const struct cpu_register s390x[] = {
  { "pc", 1, -1 }, ONE ("r", 2, 15),
  ONE ("r", 2, 0), ONE ("r", 2, 1), ONE ("r", 2, 2),
  FROM_3_TO_14 ("r", 2), { "orig_r2", 26, -1 }, { 0 }
};

static const struct cpu_register ppc64[] = {
  { "pc", 32, -1 }, ONE ("r", 0, 1),
  ONE ("r", 0, 0), ONE ("r", 0, 2),
  FROM_3_TO_14 ("r", 0), FROM_15_TO_30 ("r", 0), ONE ("r", 0, 31),
  { "lr", 36, 65 }, { "orig_r3", 34, -1 }, { "trap", 40, -1 }, { 0 }
};

static const struct cpu_register riscv64[] = {
  { "pc", 0, -1 }, { "sp", 2, 2 },
  { "ra", 1, 1 }, { "gp", 3, 3 }, { "tp", 4, 4 }, { "t0", 5, 5 },
  { "t1", 6, 6 }, { "t2", 7, 7 }, { "fp", 8, 8 }, { "s1", 9, 9 },
  { "a0", 10, 10 }, { "a1", 11, 11 }, { "a2", 12, 12 }, { "a3", 13, 13 },
  { "a4", 14, 14 }, { "a5", 15, 15 }, { "a6", 16, 16 }, { "a7", 17, 17 },
  { "s2", 18, 18 }, { "s3", 19, 19 }, { "s4", 20, 20 }, { "s5", 21, 21 },
  { "s6", 22, 22 }, { "s7", 23, 23 }, { "s8", 24, 24 }, { "s9", 25, 25 },
  { "s10", 26, 26 }, { "s11", 27, 27 }, { "t3", 28, 28 }, { "t4", 29, 29 },
  { "t5", 30, 30 }, { "t6", 31, 31 }, { 0 }
};

/* clang-format on */

/* AArch64's pointer authentication signs return addresses in the bits that
   addresses do not use.  Linux maps no code above 48 bits unless asked to.  */
#define AARCH64_ADDRESSES (((uint64_t)1 << 48) - 1)

static const struct cpu cpus[] = {
  { EM_X86_64, 8, x86_64, NULL, 0, 0 },
  { EM_386, 4, x86_32, NULL, 0, NT_386_TLS },
  { EM_AARCH64, 8, aarch64, "x30", AARCH64_ADDRESSES, NT_ARM_TLS },
  { EM_S390, 8, s390x, "r14", 0, 0 },
  { EM_PPC64, 8, ppc64, "lr", 0, 0 },
  { EM_RISCV, 8, riscv64, "ra", 0, 0 },
};

const struct cpu *
find_cpu (int machine, int word_size)
{
  for (size_t i = 0; i < LENGTH (cpus); i++)
    if (cpus[i].machine == machine && cpus[i].word_size == word_size)
      return &cpus[i];
  return NULL;
}

const struct cpu_register *
find_register (const struct cpu *cpu, const char *name)
{
  for (const struct cpu_register *known = cpu->registers; known->name; known++)
    if (strcmp (known->name, name) == 0)
      return known;
  return NULL;
}
