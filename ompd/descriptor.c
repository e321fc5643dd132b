/* Generates GOMP_library_description, which is part of the runtime.

   C has no constant for the distance between two variables, nor integers of
   varying length.  So the compiler hands each number to the assembler, which
   lays out the bytes.  No target code runs, and cross builds need nothing
   special.  */

#include <config.h>

#include "libgomp/records.h"
#include "ompd/layout.h"

#define OPENMP_VERSION 202111

#define TEXT(value) #value
#define STRING(value) TEXT (value)
#define SELF DESCRIPTOR_SYMBOL

#ifdef DESCRIPTOR_HAS_OFFSETS
#define ADDRESS_FORM FORM_OFFSETS
#define SECTION ".rodata.gomp_description,\"a\""
#define AS_ADDRESS(name, symbol) ".4byte " #symbol " - " SELF "\n"
#else
#define ADDRESS_FORM FORM_POINTERS
#define SECTION ".data.rel.ro.gomp_description,\"aw\""
#define AS_ADDRESS(name, symbol) ".dc.a " #symbol "\n"
#endif

#define IN_SECTION(code) ".pushsection " SECTION "\n" code "\n.popsection"
#define EMIT(code) __asm__ volatile(IN_SECTION (code) : :)

/* Only "%c" prints a bare number on every CPU, and on s390x it keeps just the
   low byte.  So VALUE, which must fit 22 bits, goes in three pieces.  */
#define EMIT_NUMBER(directive, value)                                         \
  __asm__ volatile(IN_SECTION (directive " %c0 + 128 * %c1 + 16384 * %c2")    \
                   :                                                          \
                   : "i"((int)(value)&127), "i"((int)(value) >> 7 & 127),     \
                     "i"((int)(value) >> 14))
#define WORD(value) EMIT_NUMBER (".4byte", value)
#define VALUE(value) EMIT_NUMBER (".sleb128", value)
#define ENTRY(tag, values)                                                    \
  EMIT_NUMBER (".uleb128", tag);                                              \
  EMIT_NUMBER (".uleb128", values)

#define MEMBER(type, member) ((type *)0)->member

/* The size of LVALUE, negated if it is signed.  */
/* clang-format off */
#define WIDTH(lvalue)                                                         \
  ((int)sizeof (lvalue)                                                       \
   * _Generic ((lvalue), int8_t: -1, int16_t: -1, int32_t: -1, int64_t: -1,   \
               default: 1))
/* clang-format on */

#define AS_VALUE_FIELD(name, member)                                          \
  VALUE (offsetof (record, member));                                          \
  VALUE (WIDTH (MEMBER (record, member)));
#define AS_POSITION_FIELD(name, member)                                       \
  VALUE (offsetof (record, member));                                          \
  VALUE (0);
#undef RETIRED
#define RETIRED(V, name) V##_RETIRED
#define AS_COUNT_RETIRED +1
#define AS_VALUE_FIELD_RETIRED                                                \
  VALUE (0);                                                                  \
  VALUE (WIDTH_RETIRED);
#define AS_RECORD(name, type)                                                 \
  {                                                                           \
    typedef type record;                                                      \
    ENTRY (TAG_RECORD + RECORD_##name, 1 + 2 * FIELD_COUNT (name));           \
    VALUE (sizeof (record));                                                  \
    name##_FIELDS (AS_VALUE_FIELD, AS_POSITION_FIELD)                         \
  }

typedef struct gomp_settings settings_home;
typedef struct gomp_icvs icvs_home;
typedef struct gomp_team team_home;
typedef struct
{
  __typeof__ (gompd_enabled) value;
} enabled_home;

#define AS_DIRECT_PATH(name, home, member)                                    \
  ENTRY (TAG_ICV + PATH_##name, 4);                                           \
  VALUE (HOME_##home);                                                        \
  VALUE (WIDTH (MEMBER (home##_home, member)));                               \
  VALUE (0);                                                                  \
  VALUE (offsetof (home##_home, member));
#define AS_INDIRECT_PATH(name, home, pointer, member)                         \
  ENTRY (TAG_ICV + PATH_##name, 5);                                           \
  VALUE (HOME_##home);                                                        \
  VALUE (WIDTH (MEMBER (home##_home, pointer)->member));                      \
  VALUE (1);                                                                  \
  VALUE (offsetof (home##_home, pointer));                                    \
  VALUE (offsetof (__typeof__ (*MEMBER (home##_home, pointer)), member));

/* Never called.  Only inside a function can assembly have operands.  */
static __attribute__ ((used)) void
lay_out_descriptor (void)
{
  EMIT (".balign 8\n"
        ".globl " SELF "\n"
        ".type " SELF ", STT_OBJECT\n" SELF ":");

  EMIT (".4byte " STRING (DESCRIPTOR_MAGIC));
  WORD (LAYOUT_VERSION);
  WORD (OPENMP_VERSION);
  EMIT (".4byte .Ldescriptor_end - " SELF);
  WORD (sizeof (void *));
  WORD (ADDRESS_FORM);
  WORD (VARIABLE_COUNT);
  EMIT (".4byte .Ldescriptor_addresses - " SELF);

  RECORDS (AS_RECORD)
  ICV_PATHS (AS_DIRECT_PATH, AS_INDIRECT_PATH)
  ENTRY (TAG_END, 0);

  EMIT (".balign 8\n"
        ".Ldescriptor_addresses:\n" VARIABLES (AS_ADDRESS));
  EMIT (".Ldescriptor_end:\n"
        ".size " SELF ", . - " SELF);
}
