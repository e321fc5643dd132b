/* Reading and checking the runtime's descriptor.  Once it has passed, no field
   lies outside its record, and no record is larger than MAX_RECORD_SIZE.  */

#include <stdlib.h>
#include <string.h>

#include "target.h"

#define ACCEPT(condition) REQUIRE (condition, ompd_rc_incompatible)

#define HEADER_BYTES (HEADER_WORDS * sizeof (uint32_t))

/* The values of an entry that we can use.  Any more are from a later runtime.
 */
#define MAX_VALUES (1 + 2 * MAX_FIELDS)

/* What each record must have.  */
#define AS_NO(name, member) false,
#define AS_YES(name, member) true,
#define AS_EXPECTATION(name, type)                                            \
  { FIELD_COUNT (name), { name##_FIELDS (AS_NO, AS_YES) } },
static const struct
{
  uint16_t field_count;
  bool is_position[MAX_FIELDS];
} expected[] = { RECORDS (AS_EXPECTATION) };

struct input
{
  const unsigned char *next, *end;
};

static ompd_rc_t
parse_leb128 (struct input *input, bool is_signed, int64_t *result)
{
  uint64_t value = 0;
  unsigned shift = 0, byte;
  do
    {
      ACCEPT (input->next < input->end && shift < 64);
      byte = *input->next++;
      value |= (uint64_t)(byte & 0x7f) << shift;
      shift += 7;
    }
  while (byte & 0x80);
  if (is_signed && shift < 64 && (byte & 0x40))
    value |= UINT64_MAX << shift;
  *result = (int64_t)value;
  return ompd_rc_ok;
}

static bool
is_width (int64_t width)
{
  return width >= -8 && width <= 8
         && __builtin_popcount (abs ((int)width)) == 1;
}

static bool
is_offset (int64_t offset)
{
  return offset >= 0 && offset <= MAX_RECORD_SIZE;
}

static ompd_rc_t
parse_shape (enum record record, const int64_t *values, int64_t count,
             struct shape *shape)
{
  uint16_t field_count = expected[record].field_count;
  ACCEPT (shape->size == 0 && count > 2 * field_count);
  ACCEPT (values[0] > 0 && values[0] <= MAX_RECORD_SIZE);
  shape->size = shape->begin = values[0];
  shape->field_count = field_count;
  for (int i = 0; i < field_count; i++)
    {
      int64_t offset = values[1 + 2 * i], width = values[2 + 2 * i];
      ACCEPT (expected[record].is_position[i] ? width == 0 : is_width (width));
      ACCEPT (is_offset (offset));
      int64_t end = offset + abs ((int)width);
      ACCEPT (end <= shape->size);
      shape->fields[i] = (struct field){ offset, (int8_t)width };
      if (width != 0 && offset < shape->begin)
        shape->begin = offset;
      if (width != 0 && end > shape->end)
        shape->end = end;
    }
  return ompd_rc_ok;
}

static ompd_rc_t
parse_path (const int64_t *values, int64_t count, struct path *path)
{
  ACCEPT (path->width == 0 && count > 3);
  int64_t home = values[0], width = values[1], pointers = values[2];
  ACCEPT (home >= 0 && home < HOME_COUNT && is_width (width));
  ACCEPT (pointers >= 0 && pointers <= MAX_PATH_POINTERS
          && count > 3 + pointers);
  *path = (struct path){ home, (int8_t)width, pointers, { 0 } };
  for (int i = 0; i <= pointers; i++)
    {
      ACCEPT (is_offset (values[3 + i]));
      path->offsets[i] = values[3 + i];
    }
  return ompd_rc_ok;
}

static ompd_rc_t
parse_entries (struct target *target, struct input input)
{
  for (;;)
    {
      int64_t tag, count, values[MAX_VALUES] = { 0 }, ignored;
      TRY (parse_leb128 (&input, false, &tag));
      if (tag == TAG_END)
        break;
      TRY (parse_leb128 (&input, false, &count));
      ACCEPT (count >= 0);
      for (int64_t i = 0; i < count; i++)
        TRY (parse_leb128 (&input, true,
                           i < MAX_VALUES ? &values[i] : &ignored));

      if (tag >= TAG_RECORD && tag < TAG_RECORD + RECORD_COUNT)
        TRY (parse_shape (tag - TAG_RECORD, values, count,
                          &target->shapes[tag - TAG_RECORD]));
      else if (tag >= TAG_ICV && tag < TAG_ICV + PATH_COUNT)
        TRY (parse_path (values, count, &target->paths[tag - TAG_ICV]));
    }

  for (int i = 0; i < RECORD_COUNT; i++)
    ACCEPT (target->shapes[i].size != 0);
  for (int i = 0; i < PATH_COUNT; i++)
    ACCEPT (target->paths[i].width != 0);
  return ompd_rc_ok;
}

/* The width of an item in the table of addresses.  */
static int
address_width (const uint32_t *header)
{
  return header[HEADER_ADDRESS_FORM] == FORM_OFFSETS
             ? -4
             : (int)header[HEADER_POINTER_SIZE];
}

static ompd_rc_t
parse_addresses (struct target *target, ompd_addr_t descriptor,
                 const uint32_t *header, const unsigned char *table)
{
  int width = address_width (header);
  for (int i = 0; i < VARIABLE_COUNT; i++, table += abs (width))
    {
      uint64_t value;
      TRY (decode_integer (target, table, width, &value));
      if (header[HEADER_ADDRESS_FORM] == FORM_OFFSETS)
        value += descriptor;
      target->variables[i]
          = target->pointer_size == 4 ? (uint32_t)value : value;
    }
  return ompd_rc_ok;
}

/* What cannot be read to its stated end is no descriptor of ours.  */
static ompd_rc_t
read_part (const struct target *target, ompd_addr_t address, size_t size,
           void *buffer)
{
  return callback_result (read_bytes (target, address, size, buffer),
                          ompd_rc_incompatible);
}

static ompd_rc_t
load_header (struct target *target, ompd_addr_t address, uint32_t *header)
{
  uint32_t raw[HEADER_WORDS];
  TRY (read_bytes (target, address, sizeof *raw, raw));
  TRY (callback_result (
      tool.device_to_host (target->context, raw, sizeof *raw, 1, header),
      ompd_rc_callback_error));
  ACCEPT (header[HEADER_MAGIC] == DESCRIPTOR_MAGIC);
  /* The magic's four bytes differ, so it shows whether the tool reorders.  */
  target->needs_conversion = raw[HEADER_MAGIC] != DESCRIPTOR_MAGIC;
  target->big_endian = *(unsigned char *)raw == DESCRIPTOR_MAGIC >> 24;

  TRY (read_part (target, address, sizeof raw, raw));
  TRY (callback_result (tool.device_to_host (target->context, raw, sizeof *raw,
                                             HEADER_WORDS, header),
                        ompd_rc_callback_error));
  uint64_t size = header[HEADER_SIZE], table = header[HEADER_ADDRESS_TABLE];
  uint64_t count = header[HEADER_ADDRESS_COUNT];
  ACCEPT (header[HEADER_VERSION] >= 1
          && header[HEADER_VERSION] <= LAYOUT_VERSION);
  ACCEPT (header[HEADER_POINTER_SIZE] == 4
          || header[HEADER_POINTER_SIZE] == 8);
  ACCEPT (header[HEADER_ADDRESS_FORM] == FORM_OFFSETS
          || header[HEADER_ADDRESS_FORM] == FORM_POINTERS);
  ACCEPT (size <= MAX_DESCRIPTOR_SIZE && table >= HEADER_BYTES);
  ACCEPT (count >= VARIABLE_COUNT
          && table + count * abs (address_width (header)) <= size);
  return ompd_rc_ok;
}

ompd_rc_t
load_descriptor (struct target *target, ompd_addr_t address)
{
  uint32_t header[HEADER_WORDS];
  TRY (load_header (target, address, header));
  target->layout_version = header[HEADER_VERSION];
  target->openmp_version = header[HEADER_OPENMP];
  target->pointer_size = (int)header[HEADER_POINTER_SIZE];

  SCOPED unsigned char *bytes = NULL;
  TRY (allocate (header[HEADER_SIZE], &bytes));
  TRY (read_part (target, address, header[HEADER_SIZE], bytes));
  const unsigned char *table = bytes + header[HEADER_ADDRESS_TABLE];
  TRY (parse_entries (target, (struct input){ bytes + HEADER_BYTES, table }));
  return parse_addresses (target, address, header, table);
}
