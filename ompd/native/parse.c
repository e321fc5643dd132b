/* Reading and checking the runtime's descriptor.  Once it has passed, no field
   lies outside its record, and no record is larger than MAX_RECORD_SIZE.  */

#include <stdlib.h>
#include <string.h>

#include "parse.h"

#define MAX_DESCRIPTOR_SIZE 65536

#define ACCEPT(condition) REQUIRE (condition, ompd_rc_incompatible)

#define HEADER_BYTES (HEADER_WORDS * sizeof (uint32_t))

/* How many of an entry's values we can use.  A later runtime may have more. */
#define MAX_VALUES (1 + 2 * MAX_FIELDS)

/* What the first layout had.  Every descriptor must have these rows, and may
   lack any that layout.h has gained since.  Never change these numbers.  */
#define REQUIRED_VARIABLES 6
#define REQUIRED_PATHS 21
static const uint8_t required_fields[]
    = { 5, 2, 2, 11, 3, 18, 4, 4, 16, 11, 7, 4, 3, 3, 3, 5, 5, 3, 1, 9, 2 };

/* The fields that we know in each record.  */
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
  int required
      = record < COUNT_OF (required_fields) ? required_fields[record] : 0;
  ACCEPT (shape->size == 0 && count > 2 * required);
  ACCEPT (values[0] > 0 && values[0] <= MAX_RECORD_SIZE);
  shape->size = values[0];
  shape->field_count = field_count;
  for (int i = 0; i < field_count; i++)
    {
      shape->fields[i] = (struct field){ 0, WIDTH_ABSENT };
      if (2 + 2 * i >= count)
        continue;
      int64_t offset = values[1 + 2 * i], width = values[2 + 2 * i];
      if (width == WIDTH_RETIRED && !expected[record].is_position[i])
        continue;
      ACCEPT (expected[record].is_position[i] ? width == WIDTH_POSITION
                                              : is_width (width));
      ACCEPT (is_offset (offset) && offset + abs ((int)width) <= shape->size);
      shape->fields[i] = (struct field){ offset, (int8_t)width };
    }
  measure_shape (shape);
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
parse_entries (struct native *native, struct input input)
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
                          &native->shapes[tag - TAG_RECORD]));
      else if (tag >= TAG_ICV && tag < TAG_ICV + PATH_COUNT)
        TRY (parse_path (values, count, &native->paths[tag - TAG_ICV]));
    }

  for (size_t i = 0; i < COUNT_OF (required_fields); i++)
    ACCEPT (native->shapes[i].size != 0);
  for (int i = 0; i < REQUIRED_PATHS; i++)
    ACCEPT (native->paths[i].width != 0);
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
parse_addresses (space_t *space, ompd_addr_t descriptor,
                 const uint32_t *header, const unsigned char *table)
{
  const struct target *target = &space->target;
  int width = address_width (header);
  uint32_t count = MIN (header[HEADER_ADDRESS_COUNT], VARIABLE_COUNT);
  for (uint32_t i = 0; i < count; i++, table += abs (width))
    {
      uint64_t value;
      TRY (decode_integer (target, table, width, &value));
      if (header[HEADER_ADDRESS_FORM] == FORM_OFFSETS)
        value += descriptor;
      space->native->variables[i]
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
  ACCEPT (count >= REQUIRED_VARIABLES
          && table + count * abs (address_width (header)) <= size);
  return ompd_rc_ok;
}

ompd_rc_t
load_descriptor (space_t *space, ompd_addr_t address)
{
  struct target *target = &space->target;
  uint32_t header[HEADER_WORDS];
  TRY (load_header (target, address, header));
  space->native->layout_version = header[HEADER_VERSION];
  space->openmp_version = header[HEADER_OPENMP];
  target->pointer_size = (int)header[HEADER_POINTER_SIZE];
  target->shapes = space->native->shapes;

  SCOPED unsigned char *bytes = NULL;
  TRY (allocate (header[HEADER_SIZE], &bytes));
  TRY (read_part (target, address, header[HEADER_SIZE], bytes));
  const unsigned char *table = bytes + header[HEADER_ADDRESS_TABLE];
  TRY (parse_entries (space->native,
                      (struct input){ bytes + HEADER_BYTES, table }));
  return parse_addresses (space, address, header, table);
}
