/* The tool's callbacks, and the memory that they provide.  */

#ifndef OMPD_TOOL_H
#define OMPD_TOOL_H

/* The library is compiled to hide every name but these.  */
#pragma GCC visibility push(default)
#include <gompd.h>
#pragma GCC visibility pop

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])
#define MIN(a, b) ((a) < (b) ? (a) : (b))

/* Return the result of CALL unless it is ompd_rc_ok.  */
#define TRY(call)                                                             \
  do                                                                          \
    {                                                                         \
      ompd_rc_t rc_ = (call);                                                 \
      if (rc_ != ompd_rc_ok)                                                  \
        return rc_;                                                           \
    }                                                                         \
  while (0)

/* Return CODE unless CONDITION holds.  */
#define REQUIRE(condition, code)                                              \
  do                                                                          \
    if (!(condition))                                                         \
      return (code);                                                          \
  while (0)

/* For what must hold of the target's data, unless that is damaged.  */
#define EXPECT(condition) REQUIRE (condition, ompd_rc_error)

/* Marks a pointer from allocate that is released at the end of its block.  */
#define SCOPED __attribute__ ((cleanup (release_variable)))

/* The library's only global.  All null until ompd_initialize.  */
extern ompd_callbacks_t tool;

/* What to report for the result RC of a callback: FAILURE, unless it worked or
   says that the context is stale.  */
ompd_rc_t callback_result (ompd_rc_t rc, ompd_rc_t failure);

/* These three store a new block in the pointer at RESULT.  */
ompd_rc_t allocate (size_t size, void *result);
ompd_rc_t duplicate (const void *data, size_t size, void *result);
ompd_rc_t duplicate_string (const char *text, const char **result);

/* The pointer at ARRAY leads to COUNT items of SIZE bytes, with room for
 *CAPACITY.  Make sure that there is room for one more.  */
ompd_rc_t make_room (void *array, size_t size, size_t count, size_t *capacity);

/* BLOCK may be null.  */
void release (void *block);
void release_variable (void *pointer_to_block);

#endif
