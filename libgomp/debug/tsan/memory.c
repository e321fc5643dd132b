/* Keeping the runtime's own use of memory out of ThreadSanitizer's reports. */

#include <errno.h>
#include <malloc.h>

#include "debug/tsan/memory.h"
#include "base/memory.h"
#include "debug/tsan/interface.h"

/* ThreadSanitizer checks what the C library's routines access, whoever calls
   them, and it cannot see the runtime's own locks.  So the variant has private
   versions, which also catch the calls that the compiler makes up.  What must
   be checked, because it is the program's memory, goes through memmove, malloc
   and free.  The barriers keep each loop from becoming a call of itself.  */

#define PRIVATE __attribute__ ((used, visibility ("hidden")))

PRIVATE void *
memcpy (void *to, const void *from, size_t size)
{
  for (size_t i = 0; i < size; i++, in_program_order ())
    ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

PRIVATE void *
memset (void *to, int byte, size_t size)
{
  for (size_t i = 0; i < size; i++, in_program_order ())
    ((unsigned char *)to)[i] = byte;
  return to;
}

PRIVATE int
memcmp (const void *a, const void *b, size_t size)
{
  int difference = 0;
  for (size_t i = 0; i < size && !difference; i++, in_program_order ())
    difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i];
  return difference;
}

/* Allocating would count as a write by whichever thread got there first.  */
PRIVATE int
posix_memalign (void **memory, size_t alignment, size_t size)
{
  AnnotateIgnoreWritesBegin (__FILE__, __LINE__);
  *memory = memalign (alignment, size);
  AnnotateIgnoreWritesEnd (__FILE__, __LINE__);
  return *memory ? 0 : ENOMEM;
}

/* A block of task data stays with the thread that ran the task, which is after
   all who used it.  It reaches another thread only through free, which wipes
   its history.  Always using malloc would be simpler, but that records a stack
   trace for good, and in a recursion each task has a new one.  */

enum
{
  SIZES = 12, /* From CACHE_LINE bytes, each twice the last.  */
  KEPT_BYTES = CACHE_LINE << SIZES /* Of each size.  */
};

struct shelf
{
  void **first; /* Each block starts with the next.  */
  size_t count;
};

static __thread struct shelf shelves[SIZES];

static unsigned
shelf_for (size_t size)
{
  return 58 - __builtin_clzll ((size - 1) | (CACHE_LINE - 1));
}

void *
gomp_take_task_data (size_t size)
{
  unsigned index = shelf_for (size);
  if (index >= SIZES)
    return gomp_allocate (size);
  struct shelf *shelf = &shelves[index];
  void **block = shelf->first;
  if (!block)
    return gomp_allocate ((size_t)CACHE_LINE << index);
  shelf->first = *block;
  shelf->count--;
  return block;
}

void
gomp_give_task_data (void *block, size_t size)
{
  unsigned index = shelf_for (size);
  if (index >= SIZES
      || shelves[index].count * CACHE_LINE << index >= KEPT_BYTES)
    {
      free (block);
      return;
    }
  struct shelf *shelf = &shelves[index];
  *(void **)block = shelf->first;
  shelf->first = block;
  shelf->count++;
}

void
gomp_drop_task_data (void)
{
  for (struct shelf *shelf = shelves; shelf < shelves + SIZES; shelf++)
    for (void **block; (block = shelf->first); shelf->count--)
      {
        shelf->first = *block;
        free (block);
      }
}
