/* Calling the tool, and allocating through it.  */

#include <string.h>

#include "tool.h"

ompd_callbacks_t tool;

ompd_rc_t
callback_result (ompd_rc_t rc, ompd_rc_t failure)
{
  return rc == ompd_rc_ok || rc == ompd_rc_stale_handle ? rc : failure;
}

ompd_rc_t
allocate (size_t size, void *result)
{
  void *block = NULL;
  TRY (callback_result (tool.alloc_memory (size, &block), ompd_rc_nomem));
  /* Some tools report success whatever malloc returned.  */
  REQUIRE (block, ompd_rc_nomem);
  memcpy (result, &block, sizeof block);
  return ompd_rc_ok;
}

ompd_rc_t
duplicate (const void *data, size_t size, void *result)
{
  void *block;
  TRY (allocate (size, &block));
  memcpy (block, data, size);
  memcpy (result, &block, sizeof block);
  return ompd_rc_ok;
}

ompd_rc_t
duplicate_string (const char *text, const char **result)
{
  return duplicate (text, strlen (text) + 1, result);
}

ompd_rc_t
make_room (void *array, size_t size, size_t count, size_t *capacity)
{
  if (count < *capacity)
    return ompd_rc_ok;
  void *items, *larger;
  TRY (allocate ((2 * count + 16) * size, &larger));
  memcpy (&items, array, sizeof items);
  if (count != 0)
    memcpy (larger, items, count * size);
  release (items);
  memcpy (array, &larger, sizeof larger);
  *capacity = 2 * count + 16;
  return ompd_rc_ok;
}

void
release (void *block)
{
  if (block)
    tool.free_memory (block);
}

void
release_variable (void *pointer_to_block)
{
  void *block;
  memcpy (&block, pointer_to_block, sizeof block);
  release (block);
}
