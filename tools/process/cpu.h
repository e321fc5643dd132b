/* The registers of each CPU whose stacks we can unwind.  */

#ifndef CPU_H
#define CPU_H

#include <stdint.h>

/* A register's slot is its index in the kernel's NT_PRSTATUS set.  */
#define MAX_REGISTERS 64
/* Where we put a thread pointer that comes in a set of its own.  */
#define THREAD_POINTER_SLOT (MAX_REGISTERS - 1)

struct cpu_register
{
  const char *name; /* As in GDB.  */
  uint8_t slot;
  int8_t dwarf; /* Its number in unwind information, or -1.  */
};

struct cpu
{
  int machine, word_size;
  /* The program counter, the stack pointer, and the others; the last has no
     name.  */
  const struct cpu_register *registers;
  /* Where a call puts the return address; null if it pushes that.  */
  const char *link;
  /* The bits of a return address that are no signature; 0 for all.  */
  uint64_t address_mask;
  uint32_t thread_pointer_set; /* Its NT_ number, or 0.  */
};

#define PC_REGISTER(cpu) (&(cpu)->registers[0])
#define SP_REGISTER(cpu) (&(cpu)->registers[1])

/* These return null if there is no such thing.  */
const struct cpu *find_cpu (int machine, int word_size);
const struct cpu_register *find_register (const struct cpu *,
                                          const char *name);

#endif
