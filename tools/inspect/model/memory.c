/* The target's memory, through a cache, and the callbacks of libgompd.  */

#include "inspect/model/memory.h"

#include <stdlib.h>
#include <string.h>

#include "inspect/model/target.h"

/* No CPU has smaller pages, so one of these is readable whole or not at all,
   except at the ragged edges of a core file.  */
#define PAGE ((size_t)4096)

/* Enough for the records of some thousand threads.  A million tasks stream
   through.  */
#define CACHE_BITS 12

struct page
{
  uint64_t address;
  bool readable;
  char bytes[PAGE];
};

bool
read_directly (struct inspect_target *target, uint64_t address, void *buffer,
               size_t size)
{
  return !target->callbacks.read_memory (target->context, address, buffer,
                                         size);
}

static const struct page *
page_at (struct inspect_target *target, uint64_t address)
{
  struct state *state = &target->state;
  if (!state->pages)
    state->pages = NEW_ARRAY (&state->arena, struct page *, 1 << CACHE_BITS);
  struct page **slot = &state->pages[(address / PAGE * 0x9e3779b97f4a7c15u)
                                     >> (64 - CACHE_BITS)];
  if (*slot && (*slot)->address == address)
    return *slot;
  struct page *page = *slot ? *slot : NEW (&state->arena, struct page);
  page->address = address;
  page->readable = read_directly (target, address, page->bytes, PAGE);
  return *slot = page;
}

bool
read_target (struct inspect_target *target, uint64_t address, void *buffer,
             size_t size)
{
  if (address + size < address)
    return false;
  if (size > 2 * PAGE)
    return read_directly (target, address, buffer, size);
  for (char *to = buffer; size;)
    {
      size_t offset = address % PAGE;
      size_t part = size < PAGE - offset ? size : PAGE - offset;
      const struct page *page = page_at (target, address - offset);
      if (page->readable)
        memcpy (to, page->bytes + offset, part);
      else if (!read_directly (target, address, to, part))
        return false;
      address += part;
      to += part;
      size -= part;
    }
  return true;
}

uint64_t
decode_integer (const void *bytes, int size, bool big_endian)
{
  uint64_t value = 0;
  for (int i = 0; i < size; i++)
    value
        = value << 8 | ((const uint8_t *)bytes)[big_endian ? i : size - 1 - i];
  return value;
}

bool
read_integer (struct inspect_target *target, uint64_t address, int size,
              uint64_t *value)
{
  char bytes[8] = { 0 };
  if (!read_target (target, address, bytes, size))
    return false;
  *value = decode_integer (bytes, size, target->big_endian);
  return true;
}

bool
read_pointer (struct inspect_target *target, uint64_t address, uint64_t *value)
{
  return read_integer (target, address, target->pointer_size, value);
}

static struct inspect_target *
target_of (ompd_address_space_context_t *context)
{
  return ((struct runtime *)context)->target;
}

static ompd_rc_t
alloc_memory (ompd_size_t size, void **pointer)
{
  *pointer = malloc (size ? size : 1);
  return *pointer ? ompd_rc_ok : ompd_rc_nomem;
}

static ompd_rc_t
free_memory (void *pointer)
{
  free (pointer);
  return ompd_rc_ok;
}

static ompd_rc_t
sizeof_type (ompd_address_space_context_t *context,
             ompd_device_type_sizes_t *sizes)
{
  uint8_t word = target_of (context)->pointer_size;
  *sizes = (ompd_device_type_sizes_t){ 1, 2, 4, word, 8, word };
  return ompd_rc_ok;
}

static ompd_rc_t
look_up_symbol (ompd_address_space_context_t *context,
                ompd_thread_context_t *thread, const char *name,
                ompd_address_t *address, const char *file)
{
  (void)thread, (void)file;
  *address
      = (ompd_address_t){ ompd_segment_none,
                          runtime_symbol ((struct runtime *)context, name) };
  return address->address ? ompd_rc_ok : ompd_rc_error;
}

static ompd_rc_t
read_memory (ompd_address_space_context_t *context,
             ompd_thread_context_t *thread, const ompd_address_t *address,
             ompd_size_t size, void *buffer)
{
  (void)thread;
  return read_target (target_of (context), address->address, buffer, size)
             ? ompd_rc_ok
             : ompd_rc_error;
}

static ompd_rc_t
write_memory (ompd_address_space_context_t *context,
              ompd_thread_context_t *thread, const ompd_address_t *address,
              ompd_size_t size, const void *buffer)
{
  (void)thread;
  struct inspect_target *target = target_of (context);
  return target->callbacks.write_memory
                 && !target->callbacks.write_memory (
                     target->context, address->address, buffer, size)
             ? ompd_rc_ok
             : ompd_rc_error;
}

static ompd_rc_t
convert (ompd_address_space_context_t *context, const void *input,
         ompd_size_t size, ompd_size_t count, void *output)
{
  memmove (output, input, size * count);
  if (target_of (context)->big_endian
      != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
    for (char *item = output; count--; item += size)
      for (size_t i = 0; i < size / 2; i++)
        {
          char byte = item[i];
          item[i] = item[size - 1 - i];
          item[size - 1 - i] = byte;
        }
  return ompd_rc_ok;
}

const ompd_callbacks_t ompd_callbacks = {
  .alloc_memory = alloc_memory,
  .free_memory = free_memory,
  .sizeof_type = sizeof_type,
  .symbol_addr_lookup = look_up_symbol,
  .read_memory = read_memory,
  .write_memory = write_memory,
  .device_to_host = convert,
  .host_to_device = convert,
};
