/* Task reductions.  The compiler lays out one thread's copies of all variables
   and combines them in the end; the runtime provides zeroed memory for every
   thread's, and finds a task its own.  */

#include <stdlib.h>
#include <string.h>

#include "task/reduction.h"
#include "base/error.h"
#include "base/memory.h"
#include "task/taskgroup.h"
#include "team/thread.h"

/* The words of the compiler's description.  */
enum
{
  VARIABLE_COUNT,
  SIZE_PER_THREAD,
  COPIES,         /* Their alignment, until the runtime stores the address.  */
  COPIES_END = 6, /* For the runtime's use.  */
  VARIABLES
};

struct __attribute__ ((may_alias)) variable
{
  uintptr_t original, offset, unused;
};

/* If COPIES is null, allocate them, and ROOM bytes more.  */
static void
set_copies (uintptr_t *reductions, void *copies, unsigned threads, size_t room)
{
  size_t size;
  if (__builtin_mul_overflow (reductions[SIZE_PER_THREAD], threads, &size)
      || size + room < size)
    gomp_fatal ("out of memory for a task reduction");
  if (!copies)
    copies = gomp_allocate_aligned (size + room, reductions[COPIES]);
  reductions[COPIES] = (uintptr_t)copies;
  reductions[COPIES_END] = (uintptr_t)copies + size;
}

/* Every task reads the description, which the compiler keeps on its creator's
   stack, in cache lines that change all the time.  */
uintptr_t *
gomp_allocate_reductions (uintptr_t *reductions, unsigned threads)
{
  size_t size = VARIABLES * sizeof *reductions
                + reductions[VARIABLE_COUNT] * sizeof (struct variable);
  set_copies (reductions, NULL, threads, CACHE_LINE + size);
  uintptr_t line = (reductions[COPIES_END] + CACHE_LINE - 1) & -CACHE_LINE;
  return memcpy ((void *)line, reductions, size);
}

void
gomp_skip_reductions (uintptr_t *reductions)
{
  reductions[COPIES] = 0;
}

void *
gomp_join_reductions (struct gomp_thread *self, uintptr_t *reductions,
                      void *copies, unsigned threads)
{
  set_copies (reductions, copies, threads, 0);
  struct gomp_taskgroup *group = gomp_begin_taskgroup (self);
  group->for_reductions = true;
  group->reductions = reductions;
  return (void *)reductions[COPIES];
}

EXPORT void
GOMP_taskgroup_reduction_register (uintptr_t *reductions)
{
  struct gomp_task *task = gomp_self ()->task;
  task->group->reductions
      = gomp_allocate_reductions (reductions, task->member->team->size);
}

EXPORT void
GOMP_taskgroup_reduction_unregister (uintptr_t *reductions)
{
  free ((void *)reductions[COPIES]);
}

/* If ADDRESS is a variable of REDUCTIONS, or any thread's copy of one, store
   its offset among a thread's copies and the original's address.  */
static bool
find_variable (const uintptr_t *reductions, uintptr_t address,
               uintptr_t *offset, void **original)
{
  const struct variable *variables = (const void *)&reductions[VARIABLES];
  bool is_copy
      = address >= reductions[COPIES] && address < reductions[COPIES_END];
  if (is_copy)
    *offset = (address - reductions[COPIES]) % reductions[SIZE_PER_THREAD];

  *original = NULL;
  for (size_t i = 0; i < reductions[VARIABLE_COUNT]; i++)
    if (is_copy ? variables[i].offset == *offset
                : variables[i].original == address)
      {
        *offset = variables[i].offset;
        *original = (void *)variables[i].original;
        return true;
      }
  return is_copy;
}

/* Replace the COUNT ADDRESSES by those of this thread's copies.  For the first
   ORIGINALS of them, append the address of the original.  */
EXPORT void
GOMP_task_reduction_remap (size_t count, size_t originals, void **addresses)
{
  const struct gomp_thread *self = gomp_self ();
  for (size_t i = 0; i < count; i++)
    {
      const struct gomp_taskgroup *group = self->task->group;
      uintptr_t offset = 0;
      void *original;
      while (group
             && !(group->reductions
                  && find_variable (group->reductions, (uintptr_t)addresses[i],
                                    &offset, &original)))
        group = group->outer;
      if (!group)
        gomp_fatal (
            "no task reduction matches the in_reduction variable at %p",
            addresses[i]);

      addresses[i] = (char *)group->reductions[COPIES]
                     + self->num * group->reductions[SIZE_PER_THREAD] + offset;
      if (i < originals)
        addresses[count + i] = original;
    }
}
