/* Recognizing a thread that spins.

   Before it sleeps, a waiter polls its word in a loop of a few instructions,
   and under OMP_WAIT_POLICY=active it does so for hours.  Only its registers
   then say which word.  So we follow the code from its pc until that returns
   there, and look at what the loop compares.  */

#include <elf.h>

#include "instruction.h"
#include "spin.h"

/* The longest loop is i386's, which counts in 64 bits.  */
#define MAX_LOOP_LENGTH 16

struct loop
{
  const struct target *target;
  const struct image *image;
  ompd_addr_t start;
  struct instruction body[MAX_LOOP_LENGTH];
  size_t length;

  /* Once it is known to poll: the word lies at OFFSET from POINTER, and is
     compared with VALUE.  */
  bool polls;
  struct operand pointer, value;
  int64_t offset;
};

static bool
is_on_stack (const struct loop *loop, struct operand operand)
{
  return operand.in_memory && operand.base == stack_register (loop->image);
}

/* Whether OPERAND is the same in each round, or in memory at the same place.
 */
static bool
is_invariant (const struct loop *loop, struct operand operand)
{
  for (size_t i = 0; operand.base != NO_REGISTER && i < loop->length; i++)
    if (loop->body[i].destination == operand.base)
      return false;
  return true;
}

/* The position in LOOP of its only access to memory other than the stack, or
   its length if it is no spin loop.  */
static size_t
find_access (const struct loop *loop)
{
  size_t accesses = 0, at = 0;
  /* libgomp has no such hint for AArch64.  */
  bool pauses = loop->image->machine == EM_AARCH64;
  for (size_t i = 0; i < loop->length; i++)
    {
      struct operand first = loop->body[i].first;
      pauses |= loop->body[i].operation == OP_PAUSE;
      if (first.in_memory && !is_on_stack (loop, first))
        {
          accesses++;
          at = i;
        }
    }
  return accesses == 1 && pauses ? at : loop->length;
}

/* Set *VALUE to what LOOP compares with the word that it reads AT a position.
   Return false if it does anything else with that.  */
static bool
find_comparison (const struct loop *loop, size_t at, struct operand *value)
{
  const struct instruction *access = &loop->body[at];
  *value = access->second;
  for (size_t i = 1; access->operation == OP_MOVE && i < loop->length; i++)
    {
      const struct instruction *test = &loop->body[(at + i) % loop->length];
      bool is_first = test->first.base == access->destination;
      if (!is_first && test->second.base != access->destination)
        continue;
      /* A branch that uses a register compares it with 0.  */
      *value = test->operation == OP_BRANCH
                   ? (struct operand){ .base = NO_REGISTER }
               : is_first ? test->second
                          : test->first;
      return test->operation == OP_COMPARE || test->operation == OP_BRANCH;
    }
  return access->operation == OP_COMPARE;
}

/* Fill in the rest of LOOP if it does nothing but poll one word.  */
static void
examine_loop (struct loop *loop)
{
  size_t at = find_access (loop);
  if (at == loop->length || !find_comparison (loop, at, &loop->value))
    return;
  struct operand word = loop->body[at].first;
  loop->offset = word.offset;
  loop->pointer = (struct operand){ .base = word.base };
  /* i386 is short of registers, and may keep the pointer on the stack.  */
  const struct instruction *before
      = &loop->body[(at + loop->length - 1) % loop->length];
  if (before->operation == OP_MOVE && before->destination == word.base
      && is_on_stack (loop, before->first))
    loop->pointer = before->first;
  loop->polls = word.base != NO_REGISTER && is_invariant (loop, loop->pointer)
                && is_invariant (loop, loop->value);
}

/* Extend LOOP, whose first LENGTH instructions lead to ADDRESS, along every
   path, until one closes a loop that polls.  */
static ompd_rc_t
close_loop (struct loop *loop, size_t length, ompd_addr_t address)
{
  if (length != 0 && address == loop->start)
    {
      loop->length = length;
      examine_loop (loop);
      return ompd_rc_ok;
    }
  if (length == MAX_LOOP_LENGTH)
    return ompd_rc_ok;
  struct instruction *next = &loop->body[length];
  TRY (decode_instruction (loop->target, loop->image, address, next));
  enum operation operation = next->operation;
  if (operation == OP_UNKNOWN || operation == OP_CALL
      || operation == OP_RETURN)
    return ompd_rc_ok;
  if (operation == OP_BRANCH || operation == OP_JUMP)
    TRY (close_loop (loop, length + 1, next->first.offset));
  if (!loop->polls && operation != OP_JUMP)
    TRY (close_loop (loop, length + 1, next->next));
  return ompd_rc_ok;
}

/* Set *VALUE to that of OPERAND.  If it is in memory, it is as wide as a
   pointer, as only i386 has it there.  */
static ompd_rc_t
evaluate (const struct target *target, const gompd_position_t *position,
          struct operand operand, uint64_t *value)
{
  *value = operand.offset;
  if (operand.base != NO_REGISTER)
    *value += position->registers[operand.base];
  if (target->pointer_size == 4)
    *value = (uint32_t)*value;
  return operand.in_memory
             ? read_integer (target, *value, target->pointer_size, value)
             : ompd_rc_ok;
}

ompd_rc_t
find_spin (const struct target *target, const struct image *image,
           const gompd_position_t *position, struct watch *watch)
{
  struct loop loop
      = { .target = target, .image = image, .start = position->pc };
  TRY (close_loop (&loop, 0, position->pc));
  if (!loop.polls)
    return ompd_rc_ok;
  TRY (evaluate (target, position, loop.pointer, &watch->address));
  watch->address += loop.offset;
  return evaluate (target, position, loop.value, &watch->value);
}
