/* Decoding a few kinds of instruction.  The encodings are those of Intel's and
   Arm's architecture manuals.  */

#include <elf.h>

#include "instruction.h"

#define MAX_X86_LENGTH 15

static struct operand
constant (int64_t value)
{
  return (struct operand){ NO_REGISTER, value, false };
}

static struct operand
in_register (int number)
{
  return (struct operand){ number, 0, false };
}

/* The signed field of WIDTH bits that starts at bit LOW of WORD.  */
static int64_t
signed_bits (uint64_t word, int low, int width)
{
  return (int64_t)(word << (64 - low - width)) >> (64 - width);
}

/* An x86 instruction that is being decoded.  */
struct x86
{
  const unsigned char *next;
  bool is_64_bit;
  int rex;
  bool is_pc_relative; /* The memory operand counts from the next one.  */
};

static int64_t
take_signed (struct x86 *x86, int size)
{
  x86->next += size;
  return signed_bits (little_endian (x86->next - size, size), 0, 8 * size);
}

/* The register with the three bits CODE, and the bit REX_BIT of the prefix. */
static int
x86_register (const struct x86 *x86, int code, int rex_bit)
{
  static const int8_t dwarf_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5 };
  code &= 7;
  return x86->rex & rex_bit ? 8 + code
         : x86->is_64_bit   ? dwarf_numbers[code]
                            : code;
}

/* Decode a ModRM byte and what belongs to it.  Return its register or memory
   operand, and set *MIDDLE to the byte's middle field.  */
static struct operand
take_modrm (struct x86 *x86, int *middle)
{
  int modrm = *x86->next++, mode = modrm >> 6, base = modrm & 7;
  *middle = modrm >> 3 & 7;
  if (mode == 3)
    return in_register (x86_register (x86, base, 1));
  /* An index is left out: these functions have one only in padding, and to add
     the thread pointer.  */
  bool has_index = base == 4;
  if (has_index)
    base = *x86->next++ & 7;
  bool has_base = mode != 0 || base != 5;
  x86->is_pc_relative = !has_base && !has_index && x86->is_64_bit;
  int64_t offset = mode == 1                ? take_signed (x86, 1)
                   : mode == 2 || !has_base ? take_signed (x86, 4)
                                            : 0;
  return (struct operand){ has_base ? x86_register (x86, base, 1)
                                    : NO_REGISTER,
                           offset, true };
}

/* Decode an instruction with a ModRM byte.  OPCODE has 0x0f00 added if it is
   the second byte.  */
static enum operation
decode_x86_modrm (struct x86 *x86, int opcode, struct instruction *result)
{
  int middle;
  struct operand operand = result->first = take_modrm (x86, &middle);
  int reg = x86_register (x86, middle, 4);
  int written = operand.in_memory ? NO_REGISTER : operand.base;
  result->second = in_register (reg);
  if (opcode == 0x81 || opcode == 0x83) /* Arithmetic with a constant.  */
    {
      int64_t value = take_signed (x86, opcode == 0x81 ? 4 : 1);
      result->second = constant (value);
      if (middle == 7)
        return OP_COMPARE;
      result->destination = written;
      if (operand.in_memory || (middle != 0 && middle != 5))
        return OP_OTHER;
      result->first.offset = middle == 0 ? value : -value; /* add, sub */
      return OP_MOVE;
    }
  if (opcode == 0x39 || opcode == 0x3b)
    return OP_COMPARE;
  if (opcode == 0x85 && reg == written) /* test, against itself */
    {
      result->second = constant (0);
      return OP_COMPARE;
    }
  if (opcode == 0x8b || opcode == 0x8d || opcode == 0x63 || opcode == 0x0fb6
      || opcode == 0x0fbe) /* mov, lea, movslq, movzbl, movsbl */
    {
      result->destination = reg;
      result->first.in_memory &= opcode != 0x8d;
      return OP_MOVE;
    }
  if (opcode == 0x0f1e || opcode == 0x0f1f) /* endbr, nop */
    result->first = constant (0);
  else if (opcode == 0x84 || opcode == 0x85) /* test */
    result->destination = NO_REGISTER;
  else if (opcode < 0x38 && (opcode & 5) == 1) /* Arithmetic.  */
    result->destination = opcode & 2 ? reg : written;
  else if (opcode == 0x87 || (opcode & 0xfff0) == 0x0f40) /* xchg, cmov */
    result->destination = reg;
  else if (opcode == 0x89 || (opcode == 0xff && middle < 2)) /* mov, inc */
    result->destination = written;
  else
    return OP_UNKNOWN;
  return OP_OTHER;
}

static enum operation
decode_x86_opcode (struct x86 *x86, int opcode, struct instruction *result)
{
  if (opcode == 0xc3)
    return OP_RETURN;
  if (opcode == 0xe8 || opcode == 0xe9 || opcode == 0xeb
      || (opcode & 0xfff0) == 0x70 || (opcode & 0xfff0) == 0x0f80)
    {
      bool is_short = opcode == 0xeb || opcode < 0x80;
      result->first = constant (take_signed (x86, is_short ? 1 : 4));
      x86->is_pc_relative = true;
      return opcode == 0xe8                     ? OP_CALL
             : opcode == 0xe9 || opcode == 0xeb ? OP_JUMP
                                                : OP_BRANCH;
    }
  if (opcode == 0x05) /* add $N, %eax */
    {
      result->destination = 0;
      result->first = (struct operand){ 0, take_signed (x86, 4), false };
      return OP_MOVE;
    }
  if (opcode == 0x3d) /* cmp $N, %eax */
    {
      result->first = in_register (0);
      result->second = constant (take_signed (x86, 4));
      return OP_COMPARE;
    }
  if ((opcode & 0xfff8) == 0xb8 && !(x86->rex & 8)) /* mov $N */
    take_signed (x86, 4);
  else if (opcode == 0x90 || opcode == 0xc9 || (opcode & 0xfff8) == 0x50)
    return OP_OTHER;                        /* nop, leave, push */
  else if (opcode < 0x40 || opcode >= 0x60) /* Not inc, dec or pop.  */
    return decode_x86_modrm (x86, opcode, result);
  result->destination = x86_register (x86, opcode, 1);
  return OP_OTHER;
}

static void
decode_x86 (const unsigned char *code, bool is_64_bit, ompd_addr_t address,
            struct instruction *result)
{
  struct x86 x86 = { .next = code, .is_64_bit = is_64_bit };
  int prefix = 0;
  while (x86.next < code + 4
         && (*x86.next == 0xf3 || *x86.next == 0x2e
             || (*x86.next >= 0x64 && *x86.next <= 0x66)))
    prefix = *x86.next++;
  if (is_64_bit && (*x86.next & 0xf0) == 0x40)
    x86.rex = *x86.next++;
  int opcode = *x86.next++;
  if (opcode == 0x0f)
    opcode = 0x0f00 | *x86.next++;
  result->operation = prefix == 0xf3 && opcode == 0x90
                          ? OP_PAUSE
                          : decode_x86_opcode (&x86, opcode, result);
  result->next = address + (x86.next - code);
  if (x86.is_pc_relative)
    result->first.offset += (int64_t)result->next;
}

static enum operation
decode_aarch64_branch (uint32_t word, ompd_addr_t address,
                       struct instruction *result)
{
  if ((word & 0x7c000000) == 0x14000000) /* b, bl */
    {
      result->first = constant (address + 4 * signed_bits (word, 0, 26));
      return word >> 31 ? OP_CALL : OP_JUMP;
    }
  result->first = constant (address + 4 * signed_bits (word, 5, 19));
  if ((word & 0xff000000) == 0x54000000) /* b.cond */
    return OP_BRANCH;
  if ((word & 0x7e000000) == 0x34000000) /* cbz, cbnz */
    {
      result->second = in_register ((int)(word & 31));
      return OP_BRANCH;
    }
  result->first = constant (0);
  return (word & 0xfffff000) == 0xd5032000   ? OP_OTHER /* Hints.  */
         : (word & 0xffff0000) == 0xd65f0000 ? OP_RETURN
                                             : OP_UNKNOWN;
}

static enum operation
decode_aarch64 (uint32_t word, ompd_addr_t address, struct instruction *result)
{
  int destination = (int)(word & 31), base = (int)(word >> 5 & 31);
  int64_t immediate = word >> 10 & 0xfff;
  bool is_mrs = (word & 0xfff00000) == 0xd5300000;
  if ((word & 0x1c000000) == 0x14000000 && !is_mrs)
    return decode_aarch64_branch (word, address, result);

  bool is_access = (word & 0x0a000000) == 0x08000000;
  if (!is_access || word >> 22 & 3) /* Not a store.  */
    result->destination = destination;
  if (is_access)
    {
      bool has_offset = (word & 0x3f000000) == 0x39000000;
      result->first
          = (struct operand){ base, has_offset ? immediate << (word >> 30) : 0,
                              true };
      return has_offset && word >> 22 & 3 ? OP_MOVE : OP_OTHER;
    }
  if ((word & 0x9f000000) == 0x90000000) /* adrp */
    {
      int64_t pages = 4 * signed_bits (word, 5, 19) + (word >> 29 & 3);
      result->first = constant ((address & -UINT64_C (4096)) + 4096 * pages);
      return OP_MOVE;
    }
  if ((word & 0x7fc00000) == 0x11000000) /* add #N */
    {
      result->first = (struct operand){ base, immediate, false };
      return OP_MOVE;
    }
  if ((word & 0x3fc0001f) == 0x3100001f) /* cmp #N, cmn #N */
    result->second = constant (word >> 30 & 1 ? immediate : -immediate);
  else if ((word & 0x7fe0fc1f) == 0x6b00001f) /* cmp */
    result->second = in_register ((int)(word >> 16 & 31));
  else
    return OP_OTHER;
  result->first = in_register (base);
  result->destination = NO_REGISTER;
  return OP_COMPARE;
}

ompd_rc_t
decode_instruction (const struct target *target, const struct image *image,
                    ompd_addr_t address, struct instruction *instruction)
{
  /* Beyond the longest valid instruction, for one that is not.  */
  unsigned char code[2 * MAX_X86_LENGTH] = { 0 };
  *instruction = (struct instruction){ OP_UNKNOWN, address + 4, NO_REGISTER,
                                       constant (0), constant (0) };
  if (!image_contains (image, address))
    return ompd_rc_ok;
  TRY (read_bytes (target, address, MAX_X86_LENGTH, code));
  if (image->machine == EM_AARCH64)
    instruction->operation
        = decode_aarch64 (little_endian (code, 4), address, instruction);
  else
    decode_x86 (code, image->machine == EM_X86_64, address, instruction);
  return ompd_rc_ok;
}

int
stack_register (const struct image *image)
{
  return image->machine == EM_AARCH64 ? 31 : image->machine == EM_386 ? 4 : 7;
}
