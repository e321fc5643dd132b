/* Reading a target whose layout, word size and byte order are not ours.  */

#ifndef OMPD_TARGET_H
#define OMPD_TARGET_H

#include "layout.h"
#include "libgomp/codes.h"
#include "library.h"

/* Limits, far above real use.  Data beyond them counts as damaged.  */
#define MAX_DESCRIPTOR_SIZE 65536
#define MAX_RECORD_SIZE 4096
#define MAX_THREADS (1u << 22) /* Linux has no more.  */
#define MAX_TASKS (1u << 30)
#define MAX_LIST_LENGTH (1u << 20) /* Of an ICV, or a task's dependences.  */
#define MAX_TEXT_LENGTH (1u << 24)

#define MAX_FIELDS 24
#define MAX_PATH_POINTERS 3

/* For each record in layout.h, a struct NAME_record with its address and the
   value of each field.  That of a position is the member's address.  */
#define AS_MEMBER(name, member) uint64_t name;
#define AS_STRUCT(name, type)                                                 \
  struct name##_record                                                        \
  {                                                                           \
    ompd_addr_t address;                                                      \
    name##_FIELDS (AS_MEMBER, AS_MEMBER)                                      \
  };                                                                          \
  _Static_assert(FIELD_COUNT (name) <= MAX_FIELDS, "raise MAX_FIELDS");
RECORDS (AS_STRUCT)

struct field
{
  uint16_t offset;
  int8_t width; /* Negative if signed, and 0 for a position.  */
};

struct shape
{
  uint16_t size;
  uint16_t begin, end; /* The bytes that hold the values.  */
  uint16_t field_count;
  struct field fields[MAX_FIELDS];
};

/* Add the first offset to the home's address.  Then, for each pointer, read it
   there and add the next offset.  */
struct path
{
  enum icv_home home;
  int8_t width;
  uint8_t pointers;
  uint16_t offsets[MAX_PATH_POINTERS + 1];
};

struct target
{
  ompd_address_space_context_t *context;
  bool needs_conversion; /* Whether device_to_host changes anything.  */
  bool big_endian;
  int pointer_size;
  uint32_t layout_version, openmp_version;
  ompd_addr_t variables[VARIABLE_COUNT];
  struct shape shapes[RECORD_COUNT];
  struct path paths[PATH_COUNT];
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

#pragma GCC visibility push(hidden)

/* parse.c.  Fill in TARGET, which is zeros but for its context, from the
   descriptor at ADDRESS.  */
ompd_rc_t load_descriptor (struct target *target, ompd_addr_t address);

ompd_rc_t read_bytes (const struct target *target, ompd_addr_t address,
                      size_t size, void *buffer);

/* WIDTH is as in a field, but not 0.  */
ompd_rc_t decode_integer (const struct target *target, const void *bytes,
                          int width, uint64_t *value);
ompd_rc_t read_integer (const struct target *target, ompd_addr_t address,
                        int width, uint64_t *value);

/* Fill in RESULT from BYTES, a copy of the record at ADDRESS.  */
ompd_rc_t decode_record (const struct target *target, enum record record,
                         ompd_addr_t address, const unsigned char *bytes,
                         void *result);
ompd_rc_t read_record (const struct target *target, enum record record,
                       ompd_addr_t address, void *result);

/* Read the ICV that PATH leads to, given the address of its home.  */
ompd_rc_t read_path (const struct target *target, enum icv_path path,
                     ompd_addr_t home, uint64_t *value);

struct cursor open_cursor (const struct target *target, ompd_addr_t address,
                           size_t stride, uint64_t count);
void close_cursor (struct cursor *cursor);
ompd_rc_t next_record (struct cursor *cursor, enum record record,
                       void *result);
ompd_rc_t next_integer (struct cursor *cursor, uint64_t *value);

#pragma GCC visibility pop

/* For each record, read_NAME, next_NAME and open_NAME_array.  */
#define AS_READERS(name, type)                                                \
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

/* The target's sizeof and offsetof.  */
#define SIZE_OF(target, record)                                               \
  ((size_t)(target)->shapes[RECORD_##record].size)
#define OFFSET_OF(target, record, name)                                       \
  ((target)                                                                   \
       ->shapes[RECORD_##record]                                              \
       .fields[offsetof (struct record##_record, name) / 8 - 1]               \
       .offset)

RECORDS (AS_READERS)

#endif
