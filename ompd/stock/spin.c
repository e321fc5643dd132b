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

/* Whether LOOP does nothing but poll one word.  If so, set *WORD to that, and
 *VALUE to what it is compared with.  */
static bool
is_polling (const struct loop *loop, struct operand *word,
            struct operand *value)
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
  if (accesses != 1 || !pauses)
    return false;

  const struct instruction *access = &loop->body[at], *test = access;
  *word = access->first;
  *value = access->second;
  if (access->operation == OP_MOVE)
    {
      /* The next instruction that uses the loaded register tests it.  A branch
         that does so compares it with 0.  */
      int loaded = access->destination;
      for (size_t i = 1; i < loop->length; i++)
        {
          test = &loop->body[(at + i) % loop->length];
          if (test->first.base == loaded || test->second.base == loaded)
            break;
        }
      *value = test->operation == OP_BRANCH
                   ? (struct operand){ .base = NO_REGISTER }
               : test->first.base == loaded ? test->second
                                            : test->first;
      if (test->first.base != loaded && test->second.base != loaded)
        return false;
    }
  return (test->operation == OP_COMPARE || test->operation == OP_BRANCH)
         && word->base != NO_REGISTER && is_invariant (loop, *word)
         && is_invariant (loop, *value);
}

/* Extend LOOP, whose first LENGTH instructions lead to ADDRESS, along every
   path.  Stop, with *FOUND set, at one that closes a loop that polls.  */
static ompd_rc_t
close_loop (struct loop *loop, size_t length, ompd_addr_t address,
            struct operand *word, struct operand *value, bool *found)
{
  if (length != 0 && address == loop->start)
    {
      loop->length = length;
      *found = is_polling (loop, word, value);
      return ompd_rc_ok;
    }
  if (length == MAX_LOOP_LENGTH)
    return ompd_rc_ok;
  const struct instruction *next = &loop->body[length];
  TRY (decode_instruction (loop->target, loop->image, address,
                           &loop->body[length]));
  enum operation operation = next->operation;
  if (operation == OP_UNKNOWN || operation == OP_CALL
      || operation == OP_RETURN)
    return ompd_rc_ok;
  if (operation == OP_BRANCH || operation == OP_JUMP)
    TRY (
        close_loop (loop, length + 1, next->first.offset, word, value, found));
  if (!*found && operation != OP_JUMP)
    TRY (close_loop (loop, length + 1, next->next, word, value, found));
  return ompd_rc_ok;
}

/* The value of OPERAND, or its address if it is in memory.  */
static uint64_t
evaluate (const struct target *target, const gompd_position_t *position,
          struct operand operand)
{
  uint64_t value = operand.offset;
  if (operand.base != NO_REGISTER)
    value += position->registers[operand.base];
  return target->pointer_size == 4 ? (uint32_t)value : value;
}

ompd_rc_t
find_spin (const struct target *target, const struct image *image,
           const gompd_position_t *position, struct watch *watch)
{
  struct loop loop
      = { .target = target, .image = image, .start = position->pc };
  struct operand word, value;
  bool found = false;
  TRY (close_loop (&loop, 0, position->pc, &word, &value, &found));
  if (!found)
    return ompd_rc_ok;
  watch->address = evaluate (target, position, word);
  watch->value = evaluate (target, position, value);
  return value.in_memory
             ? read_integer (target, watch->value, 4, &watch->value)
             : ompd_rc_ok;
}
