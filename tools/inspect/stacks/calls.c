/* What a return address tells of its call.  */

#include "inspect/stacks/calls.h"

#include <elf.h>

#include "inspect/stacks/imports.h"

/* How many bytes ahead of a call its first argument may be loaded.  */
#define ARGUMENT_DISTANCE 48

/* A call goes to an address in its own file, or to the one in a slot of the
   global offset table, or to a stub that jumps through such a slot.  */
struct call
{
  uint64_t destination, slot;
};

/* Whether the code at ADDRESS starts with BYTES, of which none is 0.  */
static bool
has_bytes (struct inspect_target *target, uint64_t address, const char *bytes)
{
  char found[8];
  return read_target (target, address, found, strlen (bytes))
         && memcmp (found, bytes, strlen (bytes)) == 0;
}

/* The four bytes at ADDRESS, as a signed little-endian number, or 0.  */
static int64_t
code_word (struct inspect_target *target, uint64_t address)
{
  char bytes[4];
  return read_target (target, address, bytes, sizeof bytes)
             ? (int32_t)decode_integer (bytes, sizeof bytes, false)
             : 0;
}

/* What an x86 instruction that ends at END refers to, relative to that.  */
static uint64_t
relative_operand (struct inspect_target *target, uint64_t end)
{
  uint64_t address = end + code_word (target, end - 4);
  return target->pointer_size == 4 ? (uint32_t)address : address;
}

/* The slot that the indirect call or jump at ADDRESS in FILE reads, or 0.
   OPERATION is the middle field of the instruction's second byte.  */
static uint64_t
x86_slot (struct inspect_target *target, const struct loaded_file *file,
          uint64_t address, int operation)
{
  uint8_t code[2];
  if (!read_target (target, address, code, sizeof code) || code[0] != 0xff
      || (code[1] >> 3 & 7) != operation)
    return 0;
  bool has_no_base = (code[1] & 0xc7) == 0x05;
  if (target->machine == EM_X86_64)
    return has_no_base ? relative_operand (target, address + 6) : 0;
  if (!has_no_base && code[1] >> 6 != 2)
    return 0;
  /* Position-independent code keeps the table's address in a register.  */
  return (uint32_t)((has_no_base ? 0 : offset_table_of (target, file))
                    + code_word (target, address + 2));
}

static struct call
read_x86_call (struct inspect_target *target, const struct loaded_file *file,
               uint64_t return_address)
{
  enum
  {
    CALL = 2,
    JUMP = 4
  };
  if (!has_bytes (target, return_address - 5, "\xe8"))
    return (struct call){ 0,
                          x86_slot (target, file, return_address - 6, CALL) };

  uint64_t destination = relative_operand (target, return_address);
  uint64_t jump = destination;
  if (has_bytes (target, jump, "\xf3\x0f\x1e")) /* endbr64, endbr32 */
    jump += 4;
  if (has_bytes (target, jump, "\x41\xbb")) /* mov $N, %r11d, from mold */
    jump += 6;
  if (has_bytes (target, jump, "\xf2")) /* bnd */
    jump++;
  return (struct call){ destination, x86_slot (target, file, jump, JUMP) };
}

/* The signed field of WIDTH bits that starts at bit LOW of INSTRUCTION.  */
static int64_t
signed_field (uint64_t instruction, int low, int width)
{
  return (int64_t)(instruction << (64 - low - width)) >> (64 - width);
}

static struct call
read_aarch64_call (struct inspect_target *target, uint64_t return_address)
{
  uint32_t branch = code_word (target, return_address - 4);
  if ((branch & 0xfc000000) != 0x94000000) /* bl */
    return (struct call){ 0 };
  struct call call
      = { return_address - 4 + 4 * signed_field (branch, 0, 26), 0 };

  uint64_t stub = call.destination;
  if ((uint32_t)code_word (target, stub) == 0xd503245f) /* bti c */
    stub += 4;
  uint32_t page = code_word (target, stub),
           load = code_word (target, stub + 4);
  if ((page & 0x9f00001f) == 0x90000010     /* adrp x16, PAGE */
      && (load & 0xffc003ff) == 0xf9400211) /* ldr x17, [x16, OFFSET] */
    call.slot = (stub & ~UINT64_C (0xfff))
                + 4096 * (4 * signed_field (page, 5, 19) + (page >> 29 & 3))
                + UINT64_C (8) * (load >> 10 & 0xfff);
  return call;
}

bool
can_read_calls (const struct inspect_target *target)
{
  return target->machine == EM_X86_64 || target->machine == EM_386
         || target->machine == EM_AARCH64;
}

/* The symbol that starts exactly at ADDRESS, or null.  */
static const char *
function_at (struct inspect_target *target, uint64_t address)
{
  return address && symbol_start (target, address) == address
             ? elf_symbol_at (target, address)
             : NULL;
}

static const char *
read_call (struct inspect_target *target, uint64_t return_address)
{
  const struct loaded_file *file = file_at (target, return_address - 1);
  if (!file || !can_read_calls (target))
    return NULL;
  struct call call = target->machine == EM_AARCH64
                         ? read_aarch64_call (target, return_address)
                         : read_x86_call (target, file, return_address);
  return call.slot ? import_at (target, file, call.slot)
                   : function_at (target, call.destination);
}

const char *
called_routine (struct inspect_target *target, uint64_t return_address)
{
  struct symbols *symbols = &target->symbols;
  const char *name = map_get (&symbols->calls, return_address);
  if (!name)
    {
      name = read_call (target, return_address);
      name = name ? name : "";
      map_put (&symbols->arena, &symbols->calls, return_address, (void *)name);
    }
  return *name ? name : NULL;
}

bool
is_indirect_call (struct inspect_target *target, uint64_t return_address)
{
  const struct loaded_file *file = file_at (target, return_address - 1);
  if (!file || !can_read_calls (target))
    return false;
  if (target->machine == EM_AARCH64) /* blr */
    return (code_word (target, return_address - 4) & 0xfffffc1f) == 0xd63f0000;
  /* GDB makes up frames for tail calls, whose pcs follow a jump.  */
  if (has_bytes (target, return_address - 5, "\xe8")
      || has_bytes (target, return_address - 5, "\xe9"))
    if (file_at (target, relative_operand (target, return_address)) == file)
      return false;
  return !has_bytes (target, return_address - 2, "\xeb")
         && !called_routine (target, return_address);
}

uint64_t
body_argument (struct inspect_target *target, uint64_t return_address)
{
  for (int back = 5; target->machine == EM_X86_64 && back < ARGUMENT_DISTANCE;
       back++)
    {
      uint64_t end = return_address - back, argument = 0;
      if (has_bytes (target, end - 7, "\x48\x8d\x3d")      /* lea BODY, %rdi */
          || (has_bytes (target, end - 7, "\x48\x8d\x05")  /* The same, by */
              && has_bytes (target, end, "\x48\x89\xc7"))) /* way of %rax */
        argument = relative_operand (target, end);
      else if (has_bytes (target, end - 5, "\xbf")) /* mov $BODY, %edi */
        argument = (uint32_t)code_word (target, end - 4);
      const char *symbol = function_at (target, argument);
      if (symbol && strstr (symbol, "._omp_fn."))
        return argument;
      /* What lies before an earlier construct's call belongs to that.  */
      if (has_bytes (target, end - 5, "\xe8")
          && starts_with (called_routine (target, end), "GOMP_"))
        break;
    }
  return 0;
}
