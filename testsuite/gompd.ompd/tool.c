/* The callbacks of the test tool, and the target that they read.  */

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/uio.h>

#include "tool.h"

struct _ompd_aspace_cont target;
struct counters counters;

static bool
is_to_fail (void)
{
  return ++counters.callbacks == counters.failing_callback;
}

static ompd_rc_t
alloc_memory (ompd_size_t size, void **block)
{
  if (is_to_fail ())
    return ompd_rc_nomem;
  CHECK (size > 0);
  if (size > counters.largest_block)
    counters.largest_block = size;
  CHECK ((*block = malloc (size)));
  memset (*block, 0xa5, size < 65536 ? size : 65536);
  counters.blocks++;
  return ompd_rc_ok;
}

void
free_result (const void *block)
{
  CHECK (block && counters.blocks-- > 0);
  free ((void *)block);
}

static ompd_rc_t
free_memory (void *block)
{
  free_result (block);
  return is_to_fail () ? ompd_rc_error : ompd_rc_ok;
}

/* Like some real tools, this one gives its own sizes.  */
static ompd_rc_t
sizeof_type (ompd_address_space_context_t *context,
             ompd_device_type_sizes_t *sizes)
{
  if (context != &target)
    return ompd_rc_stale_handle;
  *sizes = (ompd_device_type_sizes_t){ 1, 2, 4, 8, 8, 8 };
  return is_to_fail () ? ompd_rc_error : ompd_rc_ok;
}

static ompd_rc_t
find_symbol (ompd_address_space_context_t *context,
             ompd_thread_context_t *thread, const char *name,
             ompd_address_t *address, const char *file)
{
  (void)file;
  CHECK (!thread);
  counters.lookups++;
  if (strcmp (name, "GOMP_library_description") == 0)
    address->address = context->descriptor;
  for (size_t i = 0; i < context->symbol_count; i++)
    if (strcmp (name, context->symbols[i].name) == 0)
      address->address = context->symbols[i].address;
  return is_to_fail () || !address->address ? ompd_rc_error : ompd_rc_ok;
}

static bool
read_process (uint64_t address, size_t size, void *buffer)
{
  struct iovec to = { buffer, size };
  struct iovec from = { (void *)(uintptr_t)address, size };
  return target.pid
         && process_vm_readv (target.pid, &to, 1, &from, 1, 0)
                == (ssize_t)size;
}

/* Where the block at ADDRESS is or belongs.  They are kept sorted.  */
static size_t
block_position (uint64_t address)
{
  size_t low = 0, high = target.block_count;
  while (low < high)
    if (target.blocks[(low + high) / 2].address < address)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

static void
add_block (const struct block *block)
{
  size_t i = block_position (block->address);
  CHECK ((target.blocks = reallocarray (target.blocks, target.block_count + 1,
                                        sizeof *block)));
  memmove (&target.blocks[i + 1], &target.blocks[i],
           (target.block_count++ - i) * sizeof *block);
  target.blocks[i] = *block;
}

unsigned char *
target_byte (uint64_t address)
{
  uint64_t start = address - address % BLOCK_SIZE;
  size_t i = block_position (start);
  if (i == target.block_count || target.blocks[i].address != start)
    {
      struct block block = { .address = start };
      if (!read_process (start, BLOCK_SIZE, block.bytes))
        return NULL;
      add_block (&block);
    }
  return &target.blocks[i].bytes[address - start];
}

static bool
read_blocks (uint64_t address, size_t size, char *buffer)
{
  for (size_t done = 0, part; done < size; done += part)
    {
      const unsigned char *bytes = target_byte (address + done);
      if (!bytes)
        return false;
      part = BLOCK_SIZE - (address + done) % BLOCK_SIZE;
      part = part < size - done ? part : size - done;
      memcpy (buffer + done, bytes, part);
    }
  return true;
}

static ompd_rc_t
read_memory (ompd_address_space_context_t *context,
             ompd_thread_context_t *thread, const ompd_address_t *address,
             ompd_size_t size, void *buffer)
{
  CHECK (!thread && address->segment == 0 && address->address && size > 0);
  counters.reads++;
  /* What a failed read leaves behind must not matter.  */
  memset (buffer, 0x5a, size);
  if (is_to_fail ()
      || !(context->keep_blocks
               ? read_blocks (address->address, size, buffer)
               : read_process (address->address, size, buffer)))
    return ompd_rc_error;
  if (counters.on_read)
    counters.on_read (address->address, size);
  return ompd_rc_ok;
}

static ompd_rc_t
device_to_host (ompd_address_space_context_t *context, const void *input,
                ompd_size_t unit, ompd_size_t count, void *output)
{
  if (is_to_fail ())
    return ompd_rc_error;
  size_t flip = context->swapped ? unit - 1 : 0;
  for (size_t i = 0; i < unit * count; i++)
    ((char *)output)[i] = ((const char *)input)[i ^ flip];
  return ompd_rc_ok;
}

const ompd_callbacks_t callbacks = { .alloc_memory = alloc_memory,
                                     .free_memory = free_memory,
                                     .sizeof_type = sizeof_type,
                                     .symbol_addr_lookup = find_symbol,
                                     .read_memory = read_memory,
                                     .device_to_host = device_to_host };

void
start_target (char **argv, FILE **input, FILE **output)
{
  int in[2], out[2];
  CHECK (pipe (in) == 0 && pipe (out) == 0 && (target.pid = fork ()) >= 0);
  if (target.pid == 0)
    {
      prctl (PR_SET_PDEATHSIG, SIGKILL);
      dup2 (in[0], STDIN_FILENO);
      dup2 (out[1], STDOUT_FILENO);
      close (in[1]);
      CHECK (execvp (argv[0], argv) == 0);
    }
  close (in[0]);
  close (out[1]);
  *input = fdopen (in[1], "w");
  *output = fdopen (out[0], "r");
}

static unsigned char
first_byte_of_one (void)
{
  return *(unsigned char *)&(short){ 1 };
}

bool
learn (const char *line)
{
  char *rest = strchrnul (line, ' ');
  uint64_t number = strtoull (rest, &rest, 0);
  if (strncmp (line, "descriptor ", 11) == 0)
    {
      target.descriptor = number;
      target.swapped = strtol (rest, NULL, 0) != first_byte_of_one ();
    }
  else if (strncmp (line, "symbol ", 7) == 0)
    {
      CHECK (target.symbol_count < COUNT_OF (target.symbols));
      struct symbol *symbol = &target.symbols[target.symbol_count++];
      symbol->address = number;
      CHECK (sscanf (rest, "%63s", symbol->name) == 1);
    }
  else if (strncmp (line, "position ", 9) == 0)
    {
      uint64_t words[sizeof (struct position) / 8] = { number };
      for (size_t i = 1; i < COUNT_OF (words); i++)
        words[i] = strtoull (rest, &rest, 0);
      CHECK (target.position_count < COUNT_OF (target.positions));
      memcpy (&target.positions[target.position_count++], words, sizeof words);
    }
  else if (strncmp (line, "lwp ", 4) == 0)
    {
      for (size_t i = 0; i < target.lwp_count; i++)
        if (target.lwps[i] == (int64_t)number)
          return true;
      CHECK (target.lwp_count < COUNT_OF (target.lwps));
      target.lwps[target.lwp_count++] = (int64_t)number;
    }
  else if (strncmp (line, "memory ", 7) == 0)
    {
      struct block block = { .address = number };
      for (size_t i = 0; i < BLOCK_SIZE && rest[2 * i + 1] > ' '; i++)
        block.bytes[i] = strtol (
            (char[]){ rest[2 * i + 1], rest[2 * i + 2], '\0' }, NULL, 16);
      add_block (&block);
    }
  else
    return false;
  return true;
}

void
load_target (const char *path)
{
  char line[1024];
  FILE *file = fopen (path, "r");
  CHECK (file);
  while (fgets (line, sizeof line, file))
    learn (line);
  fclose (file);
  target.keep_blocks = true;
}

void
save_target (FILE *file)
{
  fprintf (file, "descriptor %#" PRIx64 " %d\n", target.descriptor,
           first_byte_of_one () ^ target.swapped);
  for (size_t i = 0; i < target.symbol_count; i++)
    fprintf (file, "symbol %#" PRIx64 " %s\n", target.symbols[i].address,
             target.symbols[i].name);
  for (size_t i = 0; i < target.position_count; i++)
    {
      uint64_t words[sizeof (struct position) / 8];
      memcpy (words, &target.positions[i], sizeof words);
      fputs ("position", file);
      for (size_t j = 0; j < COUNT_OF (words); j++)
        fprintf (file, " %#" PRIx64, words[j]);
      fputc ('\n', file);
    }
  for (size_t i = 0; i < target.lwp_count; i++)
    fprintf (file, "lwp %" PRId64 "\n", target.lwps[i]);
  for (size_t i = 0; i < target.block_count; i++)
    {
      const struct block *block = &target.blocks[i];
      size_t length = BLOCK_SIZE;
      while (length > 1 && block->bytes[length - 1] == 0)
        length--;
      fprintf (file, "memory %#" PRIx64 " ", block->address);
      for (size_t j = 0; j < length; j++)
        fprintf (file, "%02x", block->bytes[j]);
      fputc ('\n', file);
    }
}
