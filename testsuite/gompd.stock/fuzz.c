/* Runs a whole session on the image that FUZZ_IMAGE in the environment names,
   after the changes that the input asks for.  They reach the library's headers
   and code, its records, and the threads' registers.  */

#include <stdlib.h>
#include <string.h>

#include "../gompd.ompd/tool.h"

struct change
{
  uint16_t block, other_block;
  uint8_t offset, other_offset, kind, byte;
};

static void
apply (struct change change)
{
  struct block *block = &target.blocks[change.block % target.block_count];
  const struct block *other
      = &target.blocks[change.other_block % target.block_count];
  uint64_t address = other->address + change.other_offset;
  unsigned char *word = block->bytes + (change.offset & -8);
  struct position *position
      = &target.positions[change.byte % target.position_count];
  switch (change.kind % 5)
    {
    case 0:
      block->bytes[change.offset] = change.byte;
      break;
    case 1:
      memmove (word, other->bytes + (change.other_offset & -8), 8);
      break;
    case 2:
      memcpy (word, &address, 8);
      break;
    case 3:
      position->futex = address;
      break;
    default:
      position->futex = 0;
      position->pc += (int16_t)change.block;
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static struct _ompd_aspace_cont intact;
  static struct block *blocks;
  if (!blocks)
    {
      load_target (getenv ("FUZZ_IMAGE"));
      /* The extensions visit the others.  */
      target.lwp_count = 2;
      intact = target;
      CHECK ((blocks = calloc (target.block_count, sizeof *blocks)));
    }
  target = intact;
  target.blocks
      = memcpy (blocks, intact.blocks, target.block_count * sizeof *blocks);
  struct change change;
  for (size_t i = 0; i + sizeof change <= size; i += sizeof change)
    {
      memcpy (&change, data + i, sizeof change);
      apply (change);
    }

  struct description description;
  describe (&description);
  free_description (&description);
  return 0;
}
