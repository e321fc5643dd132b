/* Building, reading and scanning text, the same way in every locale.  */

#ifndef GOMP_TEXT_H
#define GOMP_TEXT_H

#include "base.h"

/* Starts as zeros.  DATA is not terminated; release it with free.  */
struct gomp_text
{
  char *data;
  size_t length, capacity;
};

#pragma GCC visibility push(hidden)

/* Make TEXT longer by COUNT bytes, and return the first of them.  */
char *gomp_extend_text (struct gomp_text *text, size_t count);
void gomp_put_bytes (struct gomp_text *text, const char *bytes, size_t count);
void gomp_put (struct gomp_text *text, const char *string);
void gomp_put_number (struct gomp_text *text, uint64_t number);
void gomp_put_signed (struct gomp_text *text, int64_t number);

/* The scanners pass blanks and then one item at *CURSOR.  If the item is not
   there they return false, or -1, and leave *CURSOR alone.  */

bool gomp_scan_char (const char **cursor, char wanted);
/* A whole word, in either letter case.  */
bool gomp_scan_word (const char **cursor, const char *word);
/* One of COUNT WORDS, some of which may be null.  Return its index.  */
int gomp_scan_choice (const char **cursor, const char *const *words,
                      size_t count);
/* A decimal number from LEAST to MOST.  All too big are UINT64_MAX.  */
bool gomp_scan_number (const char **cursor, uint64_t least, uint64_t most,
                       uint64_t *number);
bool gomp_at_end (const char *cursor);

/* Read the start of the file at PATH into the string TEXT, of SIZE bytes.  It
   is empty on failure.  */
char *gomp_read_file (const char *path, char *text, size_t size);

#pragma GCC visibility pop

#define SCAN_CHOICE(cursor, words)                                            \
  gomp_scan_choice (cursor, words, COUNT_OF (words))

#endif
