/* Reading a target whose word size and byte order need not be ours: integers,
   records and arrays.  */

#ifndef OMPD_TARGET_H
#define OMPD_TARGET_H

#include "tool.h"

/* Limits, far above real use.  Data beyond them counts as damaged.  */
#define MAX_RECORD_SIZE 4096
#define MAX_THREADS (1u << 22) /* Linux has no more.  */
#define MAX_TASKS (1u << 30)
#define MAX_LIST_LENGTH (1u << 20) /* Of an ICV, or a task's dependences.  */
#define MAX_TEXT_LENGTH (1u << 24)

#define MAX_FIELDS 32

/* A field's WIDTH is its size in bytes, negated if it is signed, or one of
   these.  */
#define WIDTH_POSITION 0 /* Its value is its address, as for an array.  */
#define WIDTH_ABSENT 127 /* This runtime lacks it, and it reads as 0.  */

struct field
{
  uint16_t offset;
  int8_t width;
};

/* Where the fields of a record lie in one of the target's structures.  */
struct shape
{
  uint16_t size;       /* 0 if this runtime lacks the record.  */
  uint16_t begin, end; /* The bytes that hold the values.  */
  uint16_t field_count;
  struct field fields[MAX_FIELDS];
};

struct target
{
  ompd_address_space_context_t *context;
  const char *file;      /* The runtime's, if the tool has named it.  */
  bool needs_conversion; /* Whether device_to_host changes anything.  */
  bool big_endian;
  int pointer_size;
  const struct shape *shapes; /* One for each of the reader's records.  */
};

/* Reads an array of records or integers, many at a time.  */
struct cursor
{
  const struct target *target;
  ompd_addr_t address; /* Of the next item.  */
  uint64_t left;       /* Items not yet delivered.  */
  size_t stride;
  unsigned char *buffer;
  size_t position, filled; /* In BUFFER.  */
};

/* Marks a cursor that is closed at the end of its block.  */
#define SCOPED_CURSOR __attribute__ ((cleanup (close_cursor)))

/* Find the symbol NAME, looking first in the runtime's file.
   ompd_rc_incompatible if there is none.  */
ompd_rc_t find_symbol_address (const struct target *target, const char *name,
                               ompd_addr_t *address);

ompd_rc_t read_bytes (const struct target *target, ompd_addr_t address,
                      size_t size, void *buffer);

/* WIDTH is that of an integer field.  */
ompd_rc_t decode_integer (const struct target *target, const void *bytes,
                          int width, uint64_t *value);
ompd_rc_t read_integer (const struct target *target, ompd_addr_t address,
                        int width, uint64_t *value);

/* Read item INDEX of the array of pointers at ARRAY.  */
ompd_rc_t read_pointer_item (const struct target *target, ompd_addr_t array,
                             uint64_t index, uint64_t *value);

/* Set the BEGIN and END of SHAPE from its fields.  */
void measure_shape (struct shape *shape);

/* Fill in RESULT, the structure that DEFINE_RECORD made for RECORD, with one
   callback.  ompd_rc_unavailable if the runtime lacks that record.  */
ompd_rc_t read_record (const struct target *target, int record,
                       ompd_addr_t address, void *result);

struct cursor open_cursor (const struct target *target, ompd_addr_t address,
                           size_t stride, uint64_t count);
void close_cursor (struct cursor *cursor);
ompd_rc_t next_record (struct cursor *cursor, int record, void *result);
ompd_rc_t next_integer (struct cursor *cursor, uint64_t *value);

/* A reader lists the fields of its record NAME in a macro NAME_FIELDS, and
   numbers it RECORD_NAME.  This then defines struct NAME_record, with the
   address and the value of each field, and read_NAME, next_NAME and
   open_NAME_array.  */
#define AS_MEMBER(name, member) uint64_t name;
#define DEFINE_RECORD(name, type)                                             \
  struct name##_record                                                        \
  {                                                                           \
    ompd_addr_t address;                                                      \
    name##_FIELDS (AS_MEMBER, AS_MEMBER)                                      \
  };                                                                          \
  _Static_assert(sizeof (struct name##_record) / 8 - 1 <= MAX_FIELDS,         \
                 "raise MAX_FIELDS");                                         \
  static inline ompd_rc_t read_##name (const struct target *target,           \
                                       ompd_addr_t address,                   \
                                       struct name##_record *result)          \
  {                                                                           \
    return read_record (target, RECORD_##name, address, result);              \
  }                                                                           \
  static inline ompd_rc_t next_##name (struct cursor *cursor,                 \
                                       struct name##_record *result)          \
  {                                                                           \
    return next_record (cursor, RECORD_##name, result);                       \
  }                                                                           \
  static inline struct cursor open_##name##_array (                           \
      const struct target *target, ompd_addr_t address, uint64_t count)       \
  {                                                                           \
    return open_cursor (target, address, SIZE_OF (target, name), count);      \
  }

/* The target's sizeof and offsetof, and whether it has a field at all.  */
#define FIELD_INDEX(record, name)                                             \
  (offsetof (struct record##_record, name) / 8 - 1)
#define FIELD_OF(target, record, name)                                        \
  ((target)->shapes[RECORD_##record].fields[FIELD_INDEX (record, name)])
#define SIZE_OF(target, record)                                               \
  ((size_t)(target)->shapes[RECORD_##record].size)
#define OFFSET_OF(target, record, name) FIELD_OF (target, record, name).offset
#define HAS_FIELD(target, record, name)                                       \
  (SIZE_OF (target, record) != 0                                              \
   && FIELD_OF (target, record, name).width != WIDTH_ABSENT)

#endif
