/* Affinity formats.  Strings come with a length, for Fortran. */

#ifndef GOMP_AFFINITY_FORMAT_H
#define GOMP_AFFINITY_FORMAT_H

#include "base/text.h"

/* Append the value of the field whose short name is LETTER.  */
typedef void gomp_field_writer (struct gomp_text *text, char letter);

#pragma GCC visibility push(hidden)

bool gomp_valid_affinity_format (const char *format, size_t length);
void gomp_set_affinity_format (const char *format, size_t length);
struct gomp_text gomp_copy_affinity_format (void);

/* Expand FORMAT into TEXT, unless that is null.  Return whether all its fields
   are known; the others stay as they are.  */
bool gomp_expand_affinity (struct gomp_text *text, const char *format,
                           size_t length, gomp_field_writer *put_value);

#pragma GCC visibility pop

#endif
