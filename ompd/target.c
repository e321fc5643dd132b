/* Reading and decoding the target's memory.  */

#include <stdlib.h>
#include <string.h>

#include "target.h"

/* How much a cursor reads at a time.  */
#define CURSOR_BYTES 65536

ompd_rc_t
find_symbol_address (const struct target *target, const char *name,
                     ompd_addr_t *address)
{
  ompd_address_t found = { 0 };
  TRY (callback_result (tool.symbol_addr_lookup (target->context, NULL, name,
                                                 &found, target->file),
                        ompd_rc_incompatible));
  /* Some tools report a missing symbol as found at -1.  */
  REQUIRE (found.address != 0 && found.address != UINT64_MAX,
           ompd_rc_incompatible);
  *address = found.address;
  return ompd_rc_ok;
}

ompd_rc_t
read_bytes (const struct target *target, ompd_addr_t address, size_t size,
            void *buffer)
{
  /* Some tools crash on an unreadable address, so spare them null ones.  */
  EXPECT (address >= MAX_RECORD_SIZE && address <= UINT64_MAX - size);
  ompd_address_t from = { ompd_segment_none, address };
  return callback_result (
      tool.read_memory (target->context, NULL, &from, size, buffer),
      ompd_rc_device_read_error);
}

/* Widen the integer at BYTES, which is in our own byte order.  */
static inline uint64_t
widen (const void *bytes, int width)
{
#define LOAD(type)                                                            \
  {                                                                           \
    type value;                                                               \
    memcpy (&value, bytes, sizeof value);                                     \
    return (uint64_t)value;                                                   \
  }
  if (width == 8)
    LOAD (uint64_t)
  if (width == 4)
    LOAD (uint32_t)
  if (width == 1)
    LOAD (uint8_t)
  if (width == -4)
    LOAD (int32_t)
  if (width == 2)
    LOAD (uint16_t)
  if (width == -2)
    LOAD (int16_t)
  if (width == -1)
    LOAD (int8_t)
  LOAD (int64_t)
}

static ompd_rc_t
convert (const struct target *target, const void *bytes, int width,
         uint64_t *value)
{
  /* The callback may expect both to be aligned.  */
  uint64_t raw = 0, converted = 0;
  size_t size = abs (width);
  memcpy (&raw, bytes, size);
  TRY (callback_result (
      tool.device_to_host (target->context, &raw, size, 1, &converted),
      ompd_rc_callback_error));
  *value = widen (&converted, width);
  return ompd_rc_ok;
}

ompd_rc_t
decode_integer (const struct target *target, const void *bytes, int width,
                uint64_t *value)
{
  if (target->needs_conversion)
    return convert (target, bytes, width, value);
  *value = widen (bytes, width);
  return ompd_rc_ok;
}

ompd_rc_t
read_integer (const struct target *target, ompd_addr_t address, int width,
              uint64_t *value)
{
  unsigned char bytes[sizeof *value];
  TRY (read_bytes (target, address, abs (width), bytes));
  return decode_integer (target, bytes, width, value);
}

ompd_rc_t
read_pointer_item (const struct target *target, ompd_addr_t array,
                   uint64_t index, uint64_t *value)
{
  return read_integer (target, array + index * target->pointer_size,
                       target->pointer_size, value);
}

void
measure_shape (struct shape *shape)
{
  shape->begin = shape->size;
  shape->end = 0;
  for (size_t i = 0; i < shape->field_count; i++)
    {
      struct field field = shape->fields[i];
      if (field.width == WIDTH_POSITION || field.width == WIDTH_ABSENT)
        continue;
      shape->begin = MIN (shape->begin, field.offset);
      if (field.offset + abs (field.width) > shape->end)
        shape->end = field.offset + abs (field.width);
    }
  shape->begin = MIN (shape->begin, shape->end);
}

/* Fill in RESULT from BYTES, a copy of the record at ADDRESS.  */
static ompd_rc_t
decode_record (const struct target *target, int record, ompd_addr_t address,
               const unsigned char *bytes, void *result)
{
  const struct shape *shape = &target->shapes[record];
  char *output = result;
  memcpy (output, &address, sizeof address);
  for (size_t i = 0; i < shape->field_count; i++)
    {
      struct field field = shape->fields[i];
      uint64_t value;
      if (field.width == WIDTH_POSITION)
        value = address + field.offset;
      else if (field.width == WIDTH_ABSENT)
        value = 0;
      else if (!target->needs_conversion)
        value = widen (bytes + field.offset, field.width);
      else
        TRY (convert (target, bytes + field.offset, field.width, &value));
      output += sizeof value;
      memcpy (output, &value, sizeof value);
    }
  return ompd_rc_ok;
}

ompd_rc_t
read_record (const struct target *target, int record, ompd_addr_t address,
             void *result)
{
  const struct shape *shape = &target->shapes[record];
  unsigned char bytes[MAX_RECORD_SIZE];
  REQUIRE (shape->size != 0, ompd_rc_unavailable);
  TRY (read_bytes (target, address + shape->begin, shape->end - shape->begin,
                   bytes + shape->begin));
  return decode_record (target, record, address, bytes, result);
}

struct cursor
open_cursor (const struct target *target, ompd_addr_t address, size_t stride,
             uint64_t count)
{
  return (struct cursor){
    .target = target, .address = address, .left = count, .stride = stride
  };
}

void
close_cursor (struct cursor *cursor)
{
  release (cursor->buffer);
}

/* Set *BYTES to a copy of the next item.  */
static ompd_rc_t
advance (struct cursor *cursor, const unsigned char **bytes)
{
  REQUIRE (cursor->stride != 0, ompd_rc_unavailable);
  if (cursor->position == cursor->filled)
    {
      /* No later batch is larger than the first.  */
      size_t size
          = MIN (cursor->left, CURSOR_BYTES / cursor->stride) * cursor->stride;
      if (!cursor->buffer)
        TRY (allocate (size, &cursor->buffer));
      TRY (read_bytes (cursor->target, cursor->address, size, cursor->buffer));
      cursor->position = 0;
      cursor->filled = size;
    }
  *bytes = cursor->buffer + cursor->position;
  cursor->position += cursor->stride;
  cursor->address += cursor->stride;
  cursor->left--;
  return ompd_rc_ok;
}

ompd_rc_t
next_record (struct cursor *cursor, int record, void *result)
{
  ompd_addr_t address = cursor->address;
  const unsigned char *bytes;
  TRY (advance (cursor, &bytes));
  return decode_record (cursor->target, record, address, bytes, result);
}

ompd_rc_t
next_integer (struct cursor *cursor, uint64_t *value)
{
  const unsigned char *bytes;
  TRY (advance (cursor, &bytes));
  return decode_integer (cursor->target, bytes, (int)cursor->stride, value);
}
