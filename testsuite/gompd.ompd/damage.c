/* Usage: damage IMAGE callbacks [STEP]
          damage IMAGE words
          damage IMAGE memory RUNS

   Runs sessions on an image that client.c has saved, failing each callback in
   turn, or with the target's memory corrupted word by word or at random.  */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

/* A session on a few kilobytes of target has no excuse to go beyond these.  */
#define MAX_READS 200000
#define MAX_BLOCK (32 << 20)

/* Longer pieces are arrays, whose first items stand for the rest.  */
#define MAX_RECORD 256

/* Such a session reports an error, and says nothing untrue.  */
static void
fail_callbacks (long step)
{
  struct description truth, partial;
  describe (&truth);
  long total = counters.callbacks, noticed = 0;
  CHECK (truth.errors == 0 && hcreate (2 * truth.count));
  for (size_t i = 0; i < truth.count; i++)
    hsearch ((ENTRY){ truth.lines[i], NULL }, ENTER);

  for (long failing = 1; failing <= total; failing += step)
    {
      counters = (struct counters){ .failing_callback = failing };
      describe (&partial);
      /* Only a failure to free its own scratch memory may pass.  GCC's runtime
         has pointers to freed memory, so there a failed read only leaves
         something unknown, and we ask for no more than survival.  */
      bool is_stock = !target.descriptor;
      CHECK (is_stock || partial.errors > 0 || partial.count == truth.count);
      noticed += partial.errors > 0;
      for (size_t i = 0; !is_stock && i < partial.count; i++)
        if (!hsearch ((ENTRY){ partial.lines[i], NULL }, FIND))
          {
            printf ("callback %ld led to: %s\n", failing, partial.lines[i]);
            exit (1);
          }
      free_description (&partial);
    }
  printf ("%ld callbacks failed in turn, %ld with an error\n", total, noticed);
  hdestroy ();
  free_description (&truth);
}

/* The distinct pieces that an undamaged session reads.  */
static struct
{
  uint64_t address;
  size_t size;
} pieces[4096];
static size_t piece_count;

static void
note_piece (uint64_t address, size_t size)
{
  for (size_t i = 0; i < piece_count; i++)
    if (pieces[i].address == address)
      return;
  CHECK (piece_count < COUNT_OF (pieces));
  pieces[piece_count].address = address;
  pieces[piece_count++].size = size;
}

static void
limit_reads (uint64_t address, size_t size)
{
  (void)address, (void)size;
  CHECK (counters.reads < MAX_READS);
}

static uint64_t
random_place (size_t width)
{
  size_t i = random () % piece_count;
  return (pieces[i].address + random () % pieces[i].size) & -(uint64_t)width;
}

/* Pointers to other records make cycles and confuse types.  */
static uint64_t
random_value (uint64_t place)
{
  uint64_t value;
  switch (random () % 7)
    {
    case 0:
      return random () % 20;
    case 1:
      return UINT64_MAX >> random () % 64;
    case 2:
      return (uint64_t)random () << 33 ^ random ();
    case 3:
      return pieces[random () % piece_count].address & -(uint64_t)64;
    case 4:
      return place & -(uint64_t)64;
    default:
      memcpy (&value, target_byte (random_place (8)), 8);
      return value;
    }
}

static void
find_pieces (void)
{
  struct description description;
  counters.on_read = note_piece;
  describe (&description);
  free_description (&description);
}

/* Run a session on the damaged target.  Return whether it met an error.  */
static bool
survive (void)
{
  struct description description;
  counters = (struct counters){ .on_read = limit_reads };
  describe (&description);
  CHECK (counters.largest_block <= MAX_BLOCK);
  free_description (&description);
  return description.errors > 0;
}

/* Take each count beyond every limit, and make each pointer a cycle.  */
static void
corrupt_each_word (void)
{
  long runs = 0, noticed = 0;
  find_pieces ();
  for (size_t i = 0; i < piece_count; i++)
    for (size_t offset = 0; offset < pieces[i].size && offset < MAX_RECORD;
         offset += 4, runs++)
      {
        uint64_t place = (pieces[i].address + offset) & -(uint64_t)4;
        uint64_t intact, record = pieces[i].address & -(uint64_t)16;
        unsigned char *word = target_byte (place & -(uint64_t)8);
        memcpy (&intact, word, 8);
        memcpy (target_byte (place), &(int32_t){ INT32_MAX }, 4);
        noticed += survive ();
        memcpy (word, &record, 8);
        if (place % 8 == 0)
          survive ();
        memcpy (word, &intact, 8);
      }
  printf ("%ld huge words, %ld with an error\n", runs, noticed);
}

static void
corrupt_memory (long runs)
{
  find_pieces ();
  size_t size = target.block_count * sizeof *target.blocks;
  void *intact = memcpy (malloc (size), target.blocks, size);

  long noticed = 0;
  for (long seed = 1; seed <= runs; seed++)
    {
      srandom (seed);
      for (long count = 1L << random () % 6; count > 0; count--)
        {
          size_t width = (size_t[]){ 1, 4, 8, 8 }[random () % 4];
          uint64_t place = random_place (width), value = random_value (place);
          memcpy (target_byte (place), &value, width);
        }
      noticed += survive ();
      memcpy (target.blocks, intact, size);
    }
  printf ("%ld corrupted sessions, %ld with an error\n", runs, noticed);
  free (intact);
}

int
main (int argc, char **argv)
{
  CHECK (argc > 2);
  load_target (argv[1]);
  if (strcmp (argv[2], "callbacks") == 0)
    fail_callbacks (argc > 3 ? strtol (argv[3], NULL, 0) : 1);
  else if (strcmp (argv[2], "words") == 0)
    corrupt_each_word ();
  else
    corrupt_memory (strtol (argv[3], NULL, 0));
  return 0;
}
