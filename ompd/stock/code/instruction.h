/* Decoding the few kinds of instruction that libgomp's smallest functions and
   its spin loops are made of, for x86-64, i386 and AArch64.  */

#ifndef OMPD_STOCK_INSTRUCTION_H
#define OMPD_STOCK_INSTRUCTION_H

#include "image.h"

/* Registers have their DWARF numbers.  */
#define REGISTER_COUNT 32
#define NO_REGISTER (-1)

/* The value of the register BASE, if any, plus OFFSET; or if IN_MEMORY, what
   is stored at that address.  */
struct operand
{
  int base;
  int64_t offset;
  bool in_memory;
};

enum operation
{
  OP_UNKNOWN, /* Not even its length is known.  */
  OP_OTHER,   /* Reads FIRST and SECOND, and changes DESTINATION, if any.  */
  OP_MOVE,    /* Sets DESTINATION to FIRST.  */
  OP_COMPARE, /* Compares FIRST with SECOND.  */
  OP_PAUSE,
  OP_BRANCH, /* These three go to the OFFSET of FIRST; this one only may.  */
  OP_JUMP,
  OP_CALL,
  OP_RETURN
};

struct instruction
{
  enum operation operation;
  ompd_addr_t next; /* The address of the one that follows.  */
  int destination;
  struct operand first, second;
};

ompd_rc_t decode_instruction (const struct target *target,
                              const struct image *image, ompd_addr_t address,
                              struct instruction *instruction);

/* The number of the stack pointer.  */
int stack_register (const struct image *image);

#endif
