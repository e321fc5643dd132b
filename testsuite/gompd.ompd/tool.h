/* A tool for the tests: callbacks that count, and that can be made to fail,
   and a description of all that libgompd says about the target.  */

#ifndef TOOL_H
#define TOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include <omp-tools.h>

#include "check.h"

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])
#define OK(call) CHECK ((call) == ompd_rc_ok)

#define THREAD_PTHREAD 0
#define THREAD_LWP 1

/* A copy of a piece of the target's memory.  */
#define BLOCK_SIZE 256
struct block
{
  uint64_t address;
  unsigned char bytes[BLOCK_SIZE];
};

struct symbol
{
  uint64_t address;
  char name[64];
};

/* Where a thread is on x86-64.  */
struct position
{
  uint64_t lwp, pc, futex, futex_value, registers[16];
};

struct _ompd_aspace_cont
{
  pid_t pid; /* Where memory comes from that is not in BLOCKS; may be 0.  */
  bool swapped;
  uint64_t descriptor;

  /* For GCC's own libgomp, which has no descriptor.  */
  struct symbol symbols[16];
  size_t symbol_count;
  struct position positions[64];
  size_t position_count;

  bool keep_blocks; /* Whether to add what is read to BLOCKS.  */
  struct block *blocks;
  size_t block_count;

  /* The threads to ask about.  */
  int64_t lwps[64];
  size_t lwp_count;
};

struct counters
{
  long callbacks, reads, lookups, blocks;
  size_t largest_block;
  /* If not 0, the callback with this number fails.  */
  long failing_callback;
  /* If set, called for each read that worked.  */
  void (*on_read) (uint64_t address, size_t size);
};

extern struct _ompd_aspace_cont target;
extern struct counters counters;
extern const ompd_callbacks_t callbacks;

/* tool.c.  */

/* The copy of the byte at ADDRESS, or null if there is none to be had.  */
unsigned char *target_byte (uint64_t address);

/* Free what the library has allocated for us.  */
void free_result (const void *block);

/* Start ARGV as the target, with pipes to its input and from its output.  */
void start_target (char **argv, FILE **input, FILE **output);

/* Take in LINE if it is one of these, and say whether it was:

     descriptor ADDRESS ORDER    ORDER is the first byte of (short) 1
     symbol ADDRESS NAME
     position NUMBER...          the members of that structure
     lwp NUMBER
     memory ADDRESS HEX          one block  */
bool learn (const char *line);

/* Learn from an image that client.c has saved.  */
void load_target (const char *path);

/* Print the lines from which learn would rebuild the target.  */
void save_target (FILE *file);

/* describe.c.  */

/* Lines of the form "SUBJECT PROPERTY = VALUE".  */
struct description
{
  char **lines;
  size_t count;
  /* Results other than ompd_rc_ok, ompd_rc_unavailable and the like.  */
  int errors;
};

/* Run a whole session, from ompd_initialize to ompd_finalize.  */
void describe (struct description *description);
void free_description (struct description *description);

/* The value in the line that starts with KEY and " = ", or null.  */
const char *value_of (const struct description *description, const char *key);

/* For describe and describe_extensions.  Whether RC is ompd_rc_ok.  */
bool works (ompd_rc_t rc);
void say (const char *format, ...) __attribute__ ((format (printf, 1, 2)));

/* extensions.c, unless the tool is to use nothing but omp-tools.h.  */
void describe_extensions (ompd_address_space_handle_t *space)
    __attribute__ ((weak));

#endif
