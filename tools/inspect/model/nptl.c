/* The descriptor that glibc keeps for each thread.  */

#include "inspect/model/nptl.h"

#include <elf.h>

#include "inspect/model/snapshot.h"

/* A descriptor starts with a header, the two links of a list, and the thread
   id.  The header has had this size since before glibc 2.17.  */
static uint64_t
header_size (const struct inspect_target *target)
{
  return target->machine == EM_X86_64 ? 704 : 24 * target->pointer_size;
}

uint64_t
tid_address (const struct inspect_target *target, uint64_t pthread)
{
  return pthread + header_size (target) + 2 * (uint64_t)target->pointer_size;
}

bool
read_tid (struct inspect_target *target, uint64_t pthread, uint64_t *tid)
{
  return read_integer (target, tid_address (target, pthread), 4, tid);
}

bool
is_ended_thread (struct inspect_target *target, uint64_t pthread)
{
  uint64_t link = pthread + header_size (target), tid, next, back;
  return read_tid (target, pthread, &tid) && (tid == 0 || tid == UINT32_MAX)
         && read_pointer (target, link, &next) && next != link
         && read_pointer (target, next + target->pointer_size, &back)
         && back == link;
}

/* Read the 32-bit number at INDEX of what glibc exports to libthread_db as
   NAME.  */
static bool
read_exported (struct inspect_target *target, const char *name, uint64_t index,
               uint64_t *value)
{
  struct addresses found = find_symbol (target, name);
  return found.count
         && read_integer (target, found.items[0] + 4 * index, 4, value);
}

bool
thread_pointer_offset (struct inspect_target *target, uint64_t *offset)
{
  *offset = 0;
  /* PowerPC and RISC-V have a header in between, whose size varies.  */
  if (target->machine == EM_AARCH64)
    return read_exported (target, "_thread_db_sizeof_pthread", 0, offset);
  return target->machine == EM_X86_64 || target->machine == EM_386
         || target->machine == EM_S390;
}

struct addresses
list_pthreads (struct inspect_target *target)
{
  /* One list has the main thread and those on stacks of the program's own.  */
  static const char *const lists[]
      = { "_thread_db_rtld_global__dl_stack_user",
          "_thread_db_rtld_global__dl_stack_used" };
  /* A field is exported as its width, its count and its offset.  */
  enum
  {
    FIELD_OFFSET = 2
  };

  struct arena *arena = &target->state.arena;
  struct addresses pthreads = { 0 };
  struct addresses loader = find_symbol (target, "_rtld_global");
  struct map seen = { 0 };
  for (size_t i = 0; loader.count && i < LENGTH (lists); i++)
    {
      uint64_t offset;
      if (!read_exported (target, lists[i], FIELD_OFFSET, &offset))
        continue;
      uint64_t head = loader.items[0] + offset;
      for (uint64_t link = head; read_pointer (target, link, &link) && link
                                 && link != head && !map_get (&seen, link)
                                 && pthreads.count < MAX_THREADS;)
        {
          map_put (arena, &seen, link, target);
          PUSH (arena, pthreads, link - header_size (target));
        }
    }
  return pthreads;
}
