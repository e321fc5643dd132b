/* Building a string in the tool's memory.  */

#ifndef OMPD_TEXT_H
#define OMPD_TEXT_H

#include "tool.h"

/* Starts as zeros.  After a failure, which finish_text reports, appending does
   nothing.  */
struct text
{
  char *bytes;
  size_t length, capacity;
  ompd_rc_t failure;
};

/* Marks a text that is released at the end of its block, unless finished.  */
#define SCOPED_TEXT __attribute__ ((cleanup (discard_text)))

/* Return where to put SIZE more bytes, or null.  */
char *extend_text (struct text *text, size_t size);
void append_string (struct text *text, const char *string);
void append_number (struct text *text, int64_t number);

/* Append NUMBER to a list with commas.  */
void append_item (struct text *text, int64_t number);

/* Hand the terminated string over to the tool.  */
ompd_rc_t finish_text (struct text *text, const char **result);
void discard_text (struct text *text);

#endif
